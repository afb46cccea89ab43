"""Asking before a look at a game's future costs it its rank."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from ttycade.runtime.session import Session
from ttycade.store.records import WouldUnrankError
from ttycade.store.store import Store
from ttycade.widgets.dialog import confirm
from ttycade.widgets.page import sentence

T = TypeVar("T")


async def asking_first(
    session: Session, store: Store, call: Callable[[], Awaitable[T]]
) -> T | None:
    """The result of the call, or None if it would unrank a game that the player keeps ranked."""
    try:
        return await call()
    except WouldUnrankError as error:
        question, replay, account = sentence(error), error.replay, error.account
    if not await confirm(
        session, "Unrank it?", question, "Unrank it", "Keep it ranked", safe=False
    ):
        return None
    await store.games.unrank(replay, account)
    return await call()
