"""What a room plays: the game, its options, the seats and their handicaps."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ttycade.engine import catalog
from ttycade.engine.bots import name_of
from ttycade.engine.options import Option, Setup, Value, default_for, in_words
from ttycade.engine.resolve import mode_named, player_counts, resolve
from ttycade.engine.spec import GameSpec, Mode
from ttycade.engine.teams import TEAM, Teams, line_up_text
from ttycade.rooms.series import USUAL_LENGTH, length_text


def match_sizes(spec: GameSpec, mode: Mode) -> list[int]:
    """The numbers of seats that a match of this mode may have."""
    return [count for count in player_counts(spec, mode) if count > 1]


def _is_worth_saying(option: Option, value: Value, seats: int) -> bool:
    """Whether it is unusual, or one of the choices that tell a mode's usual games apart."""
    tells_apart = option.name == "difficulty" or (bool(option.leaderboards) and value != "off")
    return tells_apart or value != default_for(option, seats)


class RoomSetup(NamedTuple):
    game: str
    options: Mapping[str, str]
    """Those that were chosen, with "mode". All but the teams are the same for every seat."""
    seats: int = 2
    first_to: int = USUAL_LENGTH
    bot: str | None = None
    """The level of the bots in the seats that nobody takes. With None, those stay empty."""
    handicaps: Mapping[tuple[int, str], str] = {}
    """By seat and option."""
    people: int = 1
    """How many share the keyboard, in a room that is not on a host. Bots take the other seats."""

    @classmethod
    def of(cls, spec: GameSpec, played: Setup, first_to: int) -> "RoomSetup":
        """The set-up that leads to more games like this one."""
        options, handicaps = {"mode": played.mode}, dict[tuple[int, str], str]()
        for option in mode_named(spec, played.mode).options:
            name = option.name
            if option.handicap and "," in played.text(name):
                handicaps |= {(at, name): played.text(name, at) for at in range(played.players)}
            elif not option.personal:
                options[name] = played.text(name)
        return cls(spec.id, options, played.players, first_to, handicaps=handicaps)

    @property
    def spec(self) -> GameSpec:
        return catalog.find(self.game)

    @property
    def mode(self) -> Mode:
        return mode_named(self.spec, self.options["mode"])

    @property
    def sizes(self) -> list[int]:
        return match_sizes(self.spec, self.mode)

    @property
    def title(self) -> str:
        return f"{self.spec.title} {self.mode.name}"

    @property
    def teams(self) -> tuple[int, ...]:
        if TEAM not in self.mode.options:
            return (int(self.mode.cooperative),) * self.seats
        numbers = self.value(TEAM.name).split(",")
        return tuple(int(numbers[seat % len(numbers)]) for seat in range(self.seats))

    def with_teams(self, teams: Teams) -> "RoomSetup":
        options = {name: value for name, value in self.options.items() if name != TEAM.name}
        chosen = {TEAM.name: ",".join(map(str, teams))} if any(teams) else {}
        return self._replace(options=options | chosen) if TEAM in self.mode.options else self

    @property
    def handicap_options(self) -> list[Option]:
        return [option for option in self.mode.options if option.handicap and option.menu]

    def value(self, name: str, seat: int | None = None) -> str:
        """For a seat, with its handicap."""
        if seat is not None and (seat, name) in self.handicaps:
            return self.handicaps[seat, name]
        option = next(option for option in self.mode.options if option.name == name)
        return self.options.get(name, str(default_for(option, self.seats)))

    def with_handicap(self, seat: int, name: str, value: str) -> "RoomSetup":
        others = {key: each for key, each in self.handicaps.items() if key != (seat, name)}
        own = {} if value == self.value(name) else {(seat, name): value}
        return self._replace(handicaps=others | own)

    def without_handicaps(self, seat: int) -> "RoomSetup":
        return self._replace(handicaps={k: v for k, v in self.handicaps.items() if k[0] != seat})

    def options_for(self, seats: Sequence[int]) -> dict[str, str]:
        """The options of a match between those in these seats."""
        names = sorted({name for _, name in self.handicaps})
        by_seat = {name: ",".join(self.value(name, seat) for seat in seats) for name in names}
        return {**self.with_teams([self.teams[seat] for seat in seats]).options, **by_seat}

    def team_text(self, seat: int) -> str:
        return f"Team {self.teams[seat]}" if self.teams[seat] and not self.mode.cooperative else ""

    def handicap_text(self, seat: int) -> str:
        own = sorted(self.handicaps.items())
        return ", ".join(self._term(name, value) for (at, name), value in own if at == seat)

    def _term(self, name: str, value: Value) -> str:
        option = next(option for option in self.mode.options if option.name == name)
        return f"{name.replace('_', ' ')} {in_words(option, value)}"

    def terms(self) -> str:
        """The series, and whatever else a player would not assume of this mode, in words."""
        values = resolve(self.spec, 0, self.seats, self.options).options
        words = [
            self._term(option.name, values[option.name])
            for option in self.mode.options
            if not option.personal
            and option != TEAM
            and _is_worth_saying(option, values[option.name], self.seats)
        ]
        if any(self.teams) and not self.mode.cooperative:
            words.insert(0, f"seats {line_up_text(self.teams)}")
        words += [f"{name_of(self.bot).lower()} in free seats"] if self.bot else []
        return ", ".join([length_text(self.first_to), *words])
