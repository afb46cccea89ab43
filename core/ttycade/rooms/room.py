"""A room's own rules. It has no clock, task or screen, and serves a keyboard and a host alike.

- Members are known by id. Each brings up to two entrants, or none and only watches.
- Entrants take the free seats in the order of asking. The rest queue. Bots give way to people.
- A match can start when the seats suit the mode, and everybody in them is ready.
- Being ready is agreeing to the set-up as it was shown, so a change withdraws it.
- A team belongs to its seats, and keeps its wins while one of them stays taken.
- Nobody changes seats during a match. Those who leave lose their seats when it ends.
- When a series has a winner, or after each win of an endless one, the losers give their seats to
  those in the queue, from the last place up.
"""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ttycade.accounts import account_of
from ttycade.config.settings import Settings
from ttycade.engine.bots import name_in_seat
from ttycade.engine.options import Value
from ttycade.engine.resolve import keyboard_seats
from ttycade.engine.teams import side_of, sides, winners_by
from ttycade.errors import UserError
from ttycade.graphics.text import printable, width, without_shaping
from ttycade.rooms.room_setup import RoomSetup
from ttycade.rooms.series import Series

NAME_COLUMNS, NAME_CHARACTERS = 20, 100
MAX_STANDINGS = 100  # names; those who played longest ago are forgotten


def checked_room_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text[: NAME_CHARACTERS + 1]).split())
    name = without_shaping(name)
    if printable(name) != name or (name and not account_of(name)):
        raise UserError("a room's name cannot hold control or invisible characters: choose another")
    if len(text) > NAME_CHARACTERS or not 1 <= width(name) <= NAME_COLUMNS:
        raise UserError(f"a room's name is 1 to {NAME_COLUMNS} columns wide: choose another")
    return name


@dataclass(eq=False)
class Entrant:
    """A person or a bot, in a seat or waiting for one."""

    name: str
    account: str | None = None
    member: int | None = None
    bot: str | None = None
    personal: Mapping[str, Value] = field(default_factory=dict)
    """Their own values of the game's personal options."""
    is_second: bool = False
    """They play at somebody else's keyboard."""
    settings: Settings | None = None
    """A second player's own, once they have signed in."""


def bot_entrant(level: str, seat: int, seats: int) -> Entrant:
    return Entrant(name_in_seat(level, seat, seats), bot=level)


class Totals(NamedTuple):
    """The series and games that one name has won, and the games played, in this room."""

    series: int = 0
    wins: int = 0
    played: int = 0


class Room:
    def __init__(self, name: str, setup: RoomSetup) -> None:
        self.name, self.setup = name, setup
        self.version = 0
        """It goes up with each change to the set-up."""
        self.members: list[int] = []
        self.seats: list[Entrant | None] = [None] * setup.seats
        self.queue: list[Entrant] = []
        self.ready: set[Entrant] = set()
        self.series = Series.new(setup.first_to, setup.seats)
        self.standings: dict[str, Totals] = {}
        self.playing = False
        self._leaving: set[Entrant] = set()
        self._fill_seats()

    @property
    def taken(self) -> dict[int, Entrant]:
        """By seat."""
        return {seat: entrant for seat, entrant in enumerate(self.seats) if entrant}

    @property
    def people(self) -> list[Entrant]:
        """Those who have seats and are not bots."""
        return [entrant for entrant in self.seats if entrant and not entrant.bot]

    @property
    def unready(self) -> list[Entrant]:
        return [entrant for entrant in self.people if entrant not in self.ready]

    @property
    def has_enough_players(self) -> bool:
        has_rivals = len(sides(self.setup.teams, self.taken)) > 1 or self.setup.mode.cooperative
        return bool(self.people) and len(self.taken) in self.setup.sizes and has_rivals

    @property
    def can_start(self) -> bool:
        return not self.playing and not self.unready and self.has_enough_players

    @property
    def match_series(self) -> Series:
        """Without the empty seats, as a match counts its own."""
        return self.series._replace(wins=tuple(self.series.wins[seat] for seat in self.taken))

    def leaders(self) -> list[tuple[str, Totals]]:
        """The standings, by series won and then by games won."""
        return sorted(self.standings.items(), key=lambda row: (-row[1].series, -row[1].wins))

    def entrants_of(self, member: int) -> list[Entrant]:
        everybody = (*self.people, *self.queue)
        return [e for e in everybody if e.member == member and e not in self._leaving]

    def seated(self, member: int) -> list[Entrant]:
        return [entrant for entrant in self.entrants_of(member) if entrant in self.seats]

    def leave(self, member: int) -> None:
        self.members.remove(member)
        for entrant in self.entrants_of(member):
            self.stand(entrant)

    def sit(self, entrant: Entrant) -> None:
        """Ask for a seat."""
        assert entrant.member is not None
        for other in (*self.people, *self.queue):
            if entrant.account and other.account == entrant.account and other not in self._leaving:
                raise UserError(f"{entrant.name} already plays here, so you can only watch")
        if len(self.entrants_of(entrant.member)) >= self._keyboard_seats:
            raise UserError(f"no more people can share a keyboard in {self.setup.title}")
        self.queue.append(entrant)
        self._fill_seats()

    def stand(self, entrant: Entrant) -> None:
        """Give up a seat, or a place in the queue."""
        if entrant in self.queue:
            self.queue.remove(entrant)
        elif self.playing:
            self._leaving.add(entrant)
        elif entrant in self.seats:
            self._vacate(self.seats.index(entrant))
            self._fill_seats()

    def replace_member(self, old: int, new: int) -> None:
        """For somebody who is back with another id."""
        self.members[self.members.index(old)] = new
        for entrant in self.entrants_of(old):
            entrant.member = new

    def set_ready(self, entrant: Entrant, version: int) -> bool:
        """Says whether it counted: only in a seat, and for the set-up that they were shown."""
        if counts := version == self.version and entrant in self.seats and not self.playing:
            self.ready.add(entrant)
        return counts

    def change(self, setup: RoomSetup) -> None:
        """Another game, mode, length, number of seats or line-up of teams begins a new series."""
        if self.playing:
            raise UserError("a game has begun: change the set-up after it")
        old, self.setup = self.setup, setup
        if setup == old:
            return
        self._withdraw_agreement()
        if (setup.title, setup.teams, setup.first_to) != (old.title, old.teams, old.first_to):
            self.series = Series.new(setup.first_to, setup.seats)
        if setup.bot != old.bot:
            self.seats = [entrant if entrant in self.people else None for entrant in self.seats]
        self.queue[:0] = [
            entrant for entrant in self.people if entrant in self.seats[setup.seats :]
        ]
        self.seats = (self.seats + [None] * setup.seats)[: setup.seats]
        for member in self.members:
            mine = sorted(self.entrants_of(member), key=lambda entrant: entrant.is_second)
            for extra in mine[self._keyboard_seats :]:
                self.stand(extra)
        self._fill_seats()

    def begin(self) -> None:
        """Start a match. Its seats are those that are taken here, in order."""
        self.playing = True
        self.ready.clear()

    def end(self, places: Sequence[int] | None) -> None:
        """`places` are by the match's seats, from 1. None is for a match that does not count."""
        self.playing, taken = False, self.taken
        losers = self._score(dict(zip(taken, places, strict=True))) if places else []
        for seat, entrant in taken.items():
            if entrant in self._leaving:
                self._vacate(seat)
        self._leaving.clear()
        self._fill_seats()
        staying = [seat for seat in losers if self.seats[seat] is taken[seat]]
        for seat in staying[: len(self.queue)]:
            self._vacate(seat)
            self.queue.append(taken[seat])
        self._fill_seats()

    @property
    def _keyboard_seats(self) -> int:
        return keyboard_seats(self.setup.spec, self.setup.mode)

    def _score(self, places: Mapping[int, int]) -> list[int]:
        """Add a match to the series and standings. Returns the seats to give up, worst first."""
        teams = self.setup.teams
        first = winners_by([places.get(seat) for seat in range(len(self.seats))], teams)
        winners = side_of(teams, first[0]) if first else ()  # with the team's empty seats
        series = self.series = self.series.after(winners)
        for seat, entrant in self.taken.items():
            old = self.standings.pop(entrant.name, Totals())
            self.standings[entrant.name] = Totals(
                old.series + (seat in series.winners), old.wins + (seat in winners), old.played + 1
            )
        self.standings = dict(list(self.standings.items())[-MAX_STANDINGS:])
        if series.winners:
            self.series = Series.new(series.first_to, len(self.seats))
        elif series.first_to or not winners:
            return []
        return sorted(
            (seat for seat in places if seat not in winners), key=lambda seat: -places[seat]
        )

    def _vacate(self, seat: int) -> None:
        entrant, self.seats[seat] = self.seats[seat], None
        self.ready -= {entrant}
        self._drop_wins(seat)
        if len(self.taken) < 2 and self.series.first_to:  # a newcomer does not start behind
            self.series = Series.new(self.series.first_to, len(self.seats))
        if self.setup.handicap_text(seat):
            self.setup = self.setup.without_handicaps(seat)
            self._withdraw_agreement()

    def _drop_wins(self, seat: int) -> None:
        side = side_of(self.setup.teams, seat)
        if not any(self.seats[other] for other in side if other != seat):
            self.series = self.series.without(side)

    def _fill_seats(self) -> None:
        while self.queue and not self.playing and len(self.people) < len(self.seats):
            seat = next(at for at, entrant in enumerate(self.seats) if entrant not in self.people)
            self.seats[seat] = self.queue.pop(0)
            self._drop_wins(seat)
        if (level := self.setup.bot) and not self.playing:
            count = len(self.seats)
            self.seats = [e or bot_entrant(level, at, count) for at, e in enumerate(self.seats)]

    def _withdraw_agreement(self) -> None:
        self.version += 1
        self.ready.clear()
