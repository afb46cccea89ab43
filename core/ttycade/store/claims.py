"""The earlier names of what is in leases.py, until the arcade has moved to the Store."""

from ttycade.store.leases import ReplayLease as Claim
from ttycade.store.leases import mark_all_pending, mark_pending, pending
from ttycade.store.records import InUseError

__all__ = ["Claim", "InUseError", "mark_all_pending", "mark_pending", "pending"]
