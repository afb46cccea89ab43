"""The invitations that wait for an answer. One to play now is one to a new room for two."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import trio

from ttycade.errors import UserError
from ttycade.limiter import CountLimit
from ttycade.rooms.chat import RATE_SECONDS
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.members import Member, Members, Notice, Who, share_of


@dataclass(frozen=True)
class Invitation:
    by: Member
    to: Who
    to_name: str
    room: HostedRoom


class Invitations(list[Invitation]):
    def __init__(
        self, members: Members, limits: Mapping[str, int], changed: Callable[[HostedRoom], None]
    ) -> None:
        self._members, self._limits, self._changed = members, limits, changed
        self._rate = CountLimit[object](RATE_SECONDS)

    def shown_to(self, member: Member) -> list[Invitation]:
        """Those from somebody whom they block are never shown, and so never answered."""
        return [
            each
            for each in self
            if each.to == member.who
            and member.id not in each.room.members
            and each.by.who not in member.blocked
        ]

    def require_allowed(self, by: Member, to: Who) -> None:
        most, share = self._limits["max_invitations"], share_of(self._limits, "max_invitations")
        if sum(each.by.counted_as == by.counted_as for each in self) >= most:
            raise UserError(f"you have your most unanswered invitations, {most}: wait for answers")
        if any(len(self.shown_to(other)) >= most for other in self._members.sessions_of(to)):
            raise UserError(f"they have their most unanswered invitations, {most}: try later")
        if sum(each.by.shares_with(by) and each.to == to for each in self) >= share:
            raise UserError(f"they have {share} invitations from you or your address: try later")
        if not self._rate.allows(by.counted_as, trio.current_time(), most):
            raise UserError(f"the limit is {most} invitations in {RATE_SECONDS} s: wait a moment")

    def send(self, invitation: Invitation, to_what: str) -> None:
        """Call `require_allowed` first."""
        self.append(invitation)
        text = f"{invitation.by.name} invites you to {to_what}: see Lobby"
        for invited in self._members.sessions_of(invitation.to):
            if invitation in self.shown_to(invited):
                invited.post(Notice(text, urgent=True))
        self._changed(invitation.room)

    def decline(self, invitation: Invitation) -> None:
        if invitation in self:
            self.remove(invitation)
            text = f"{invitation.to_name} is not playing: try somebody else"
            invitation.by.post(Notice(text, urgent=True))
            self._changed(invitation.room)

    def withdraw(self, by: Member) -> None:
        for invitation in [each for each in self if each.by is by]:
            self.remove(invitation)
            for invited in self._members.sessions_of(invitation.to):
                if by.who not in invited.blocked:
                    invited.post(Notice(f"{by.name} is no longer waiting for you"))
