"""A room on a host, where people come and go: who may enter, its chat, and its match in play."""

from ttycade.replay.records import Header
from ttycade.rooms.chat import new_chat
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.members import Who
from ttycade.rooms.room import Entrant, Room
from ttycade.rooms.room_setup import RoomSetup

PATIENCE_SECONDS = 60


class HostedRoom(Room):
    def __init__(self, name: str, setup: RoomSetup, *, by_invitation: bool = False) -> None:
        super().__init__(name, setup)
        self.by_invitation = by_invitation
        self.admitted: set[Who] = set()
        """Those who may come back without another invitation."""
        self.chat = new_chat()
        self.game: LiveGame | None = None
        self.unfinished: Header | None = None
        """A saved match to go on with first. It takes every account that played in it."""
        self._unready_since: dict[Entrant, float] = {}

    @property
    def has_enough_players(self) -> bool:
        if self.unfinished is None:
            return super().has_enough_players
        present = {entrant.account for entrant in self.people}
        return bool(present) and present >= set(self.unfinished.accounts) - {None}

    @property
    def is_challenge(self) -> bool:
        """Whether those who are here are ready, and lack only those whom they invite."""
        pair = len(self.seats) == 2 and len(self.taken) == 1 and bool(self.ready)
        return pair or self.unfinished is not None

    def sit(self, entrant: Entrant) -> None:
        accounts = self.unfinished.accounts if self.unfinished and entrant.account else ()
        if entrant.account in accounts and not self.seats[accounts.index(entrant.account)]:
            self.seats[accounts.index(entrant.account)] = entrant
        else:
            super().sit(entrant)

    def change(self, setup: RoomSetup) -> None:
        if setup != self.setup:
            super().change(setup)
            self.unfinished = None

    def note_time(self, now: float) -> None:
        """Call it after every change."""
        waited_for = () if self.playing else self.unready
        self._unready_since = {e: self._unready_since.get(e, now) for e in waited_for}

    def overdue(self, now: float) -> list[Entrant]:
        """Those who have kept the room waiting for so long that others may take their seats."""
        return [e for e, since in self._unready_since.items() if now - since >= PATIENCE_SECONDS]
