"""A room on a host, where people come and go: who may enter, its chat, and its match in play."""

from typing import NamedTuple

from ttycade.errors import UserError
from ttycade.match.messages import Disconnect, Resume
from ttycade.match.pause_policy import GRACE_SECONDS
from ttycade.replay.records import EVERYBODY, Header
from ttycade.rooms.chat import new_chat
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.members import Member, Who
from ttycade.rooms.room import Entrant, Room
from ttycade.rooms.room_setup import RoomSetup

PATIENCE_SECONDS = 60
KEPT_SECONDS = 300  # for which the place of somebody who has dropped is kept
MAX_AUDIENCE = 256  # accounts in a replay's header


class Absence(NamedTuple):
    """A member whose link has dropped. They keep their place in the room."""

    member: Member
    room: "HostedRoom"
    since: float

    @property
    def entrants(self) -> list[Entrant]:
        return self.room.entrants_of(self.member.id)

    @property
    def is_in_match(self) -> bool:
        return bool(self.room.game and self.room.game.seats_left_to(self.entrants))


class HostedRoom(Room):
    def __init__(self, name: str, setup: RoomSetup, *, by_invitation: bool = False) -> None:
        super().__init__(name, setup)
        self.by_invitation = by_invitation
        self.admitted: list[Who] = []
        """Those who may come back without another invitation. The latest to enter is last."""
        self.away: dict[int, Absence] = {}
        """By member id. They are still among `members`."""
        self.chat = new_chat()
        self.news_key: str | None = None
        """Of the news that somebody waits here, once that has been posted."""
        self.game: LiveGame | None = None
        self.unfinished: Header | None = None
        """A saved match to go on with first. It takes every account that played in it."""
        self._unready_since: dict[Entrant, float] = {}

    @property
    def present(self) -> list[int]:
        return [member for member in self.members if member not in self.away]

    @property
    def audience(self) -> tuple[str, ...] | str:
        """Who may see the replay of a match that begins now."""
        accounts = [who for who in self.admitted if isinstance(who, str)]
        return tuple(sorted(accounts[-MAX_AUDIENCE:])) if self.by_invitation else EVERYBODY

    @property
    def has_enough_players(self) -> bool:
        if self.unfinished is None:
            return super().has_enough_players
        present = {entrant.account for entrant in self.people}
        return bool(present) and present >= set(self.unfinished.accounts) - {None}

    @property
    def awaits_invited(self) -> bool:
        """Whether those who are here are ready, and lack only those whom they invite."""
        pair = len(self.seats) == 2 and len(self.taken) == 1 and bool(self.ready)
        return pair or self.unfinished is not None

    def admit(self, who: Who) -> None:
        if self.by_invitation:
            self.admitted = [*(each for each in self.admitted if each != who), who]

    def switch_entry(self, inside: list[Who]) -> None:
        """From open to private, or back. A match stays as public or private as it began."""
        if self.playing or self.unfinished:
            raise UserError("a game has begun: change who may enter after it")
        if self.by_invitation:
            self.chat.clear()
        self.by_invitation = not self.by_invitation
        self.admitted = list(dict.fromkeys(inside)) if self.by_invitation else []

    def sit(self, entrant: Entrant) -> None:
        if not self.unfinished:
            super().sit(entrant)
            return
        accounts = self.unfinished.accounts
        if not entrant.account or entrant.account not in accounts:
            raise UserError("the seats are for those who began this game, so you can only watch")
        if self.seats[seat := accounts.index(entrant.account)]:
            raise UserError(f"{entrant.name} already plays here, so you can only watch")
        for other in self.entrants_of(entrant.member or 0):
            if self.seats.index(other) not in self.unfinished.beside(seat):  # it may be rated
                raise UserError(f"{entrant.name} began this game at another keyboard")
        self.seats[seat] = entrant

    def change(self, setup: RoomSetup) -> None:
        if setup != self.setup:
            super().change(setup)
            self.unfinished = None

    def disconnect_absent(self) -> None:
        """From its match. Whoever is not here can neither pause it nor play."""
        assert self.game
        for seat, entrant in enumerate(self.game.entrants):
            if not entrant.bot and entrant.member not in self.present:
                self.game.ticker.send(Disconnect(seat))
                self.game.ticker.send(Resume(seat))

    def note_time(self, now: float) -> None:
        """Call it after every change."""
        waited_for = () if self.playing else self.unready
        self._unready_since = {e: self._unready_since.get(e, now) for e in waited_for}

    def overdue(self, now: float) -> list[Entrant]:
        """Those who have kept the room waiting for so long that others may take their seats."""
        gone = [member for member, away in self.away.items() if now - away.since >= GRACE_SECONDS]
        waits = self._unready_since.items()
        return [e for e, since in waits if e.member in gone or now - since >= PATIENCE_SECONDS]
