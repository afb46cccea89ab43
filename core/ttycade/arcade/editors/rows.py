"""The rows of the set-up editor. A game's menu, a room and a challenge each show some of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ttycade.engine import bots, catalog
from ttycade.engine.options import Option, default_for, in_words
from ttycade.engine.resolve import keyboard_seats, player_counts
from ttycade.engine.spec import BOT_LEVELS, GameSpec, Mode
from ttycade.engine.teams import TEAM, Teams, line_up_text
from ttycade.rooms.room_setup import RoomSetup, match_sizes
from ttycade.rooms.series import LENGTHS, length_text
from ttycade.widgets.choices import Item, Pick, cycled

NUMBERS = ("none", "one", "two", "three", "four", "five")
OTHER_LINE_UPS = {4: ((1, 2, 1, 2), (1, 2, 2, 1)), 6: ((1, 2, 1, 2, 1, 2), (1, 1, 2, 2, 3, 3))}
BOT_SPEEDS = (None, 0.3, 0.5, *(quarters / 4 for quarters in range(3, 13)), 4, 5)


@dataclass(frozen=True)
class Row:
    """One thing in a set-up that ← and → change."""

    id: str | Option | tuple[int, Option]
    label: str
    about: str
    values: Sequence[Any]
    value: Any
    change: Callable[[RoomSetup, Any], RoomSetup]
    """Gives the set-up with another of the values."""
    text: Callable[[Any], str] = str

    @property
    def item(self) -> Item:
        option = self.id[1] if isinstance(self.id, tuple) else self.id
        text = self.text(self.value)
        text = in_words(option, text) if isinstance(option, Option) else text
        return Item(self.id, self.label, text, self.about, adjustable=True)


def picked(rows: Sequence[Row], pick: Pick) -> tuple[Row, Any]:
    """The row that was changed in a menu, and its new value."""
    row = next(row for row in rows if row.id == pick.id)
    return row, cycled(row.values, row.value, pick.step)


def mode_row(setup: RoomSetup, modes: Sequence[Mode]) -> Row:
    names = [mode.name for mode in modes]
    return Row("mode", "Mode", setup.mode.about, names, setup.mode.name, _with_mode)


def game_row(setup: RoomSetup) -> Row:
    return Row("game", "Game", "", match_games(), setup.spec, _with_game, lambda spec: spec.title)


def series_row(setup: RoomSetup, about: str = "A draw scores for nobody") -> Row:
    return Row("series", "Series", about, LENGTHS, setup.first_to, _with_length, length_text)


def option_rows(setup: RoomSetup) -> Iterator[Row]:
    """Handicaps have their own screen, but some of them also matter to one player alone."""
    for option in setup.mode.options:
        values = menu_values(option)
        matters_alone = option.versus_default is not None or option.ranked or option.leaderboards
        if values and (matters_alone or not option.handicap):
            default = str(default_for(option, setup.seats))
            values = values if default in values else [default, *values]
            change = partial(_with_option, option=option)
            yield Row(option, *_words(option), values, setup.value(option.name), change)


def handicap_rows(setup: RoomSetup, seat: int, name: str) -> Iterator[Row]:
    for option in setup.handicap_options:
        (label, about), value = _words(option), setup.value(option.name, seat)
        label = f"{name}: {label.lower()}"
        change = partial(_with_handicap, seat=seat, option=option)
        yield Row((seat, option), label, about, menu_values(option), value, change)


def team_rows(setup: RoomSetup) -> Iterator[Row]:
    if TEAM not in setup.mode.options or (seats := setup.seats) < 3:
        return
    splits = sorted(range(1, seats), key=lambda first: (abs(seats - 2 * first), -first))
    line_ups = [(0,) * seats, *((1,) * first + (2,) * (seats - first) for first in splits)]
    line_ups[2:2] = OTHER_LINE_UPS.get(seats, ())
    values = list(dict.fromkeys([*line_ups, setup.teams]))
    about = "By seat. People take the first seats"
    yield Row("teams", "Teams", about, values, setup.teams, RoomSetup.with_teams, _teams_text)


def room_seat_rows(setup: RoomSetup) -> Iterator[Row]:
    """How many seats a room on a host has, and what becomes of the free ones."""
    yield Row(
        "seats", "Seats", "More people than that queue", setup.sizes, setup.seats, _with_seats
    )
    yield from team_rows(setup)
    if setup.spec.bot:
        about, levels = "A bot gives its seat to a person", (None, *BOT_LEVELS)
        yield Row("bot", "Free seats", about, levels, _level(setup), _with_bot, _free_seats_text)
    yield from _speed_rows(setup, f"In {setup.spec.bot_speed}")


def keyboard_seat_rows(setup: RoomSetup) -> Iterator[Row]:
    """Who plays at one keyboard: only the rows that its mode leaves a choice in."""
    spec, people, words = setup.spec, setup.people, NUMBERS.__getitem__
    line_ups = keyboard_line_ups(setup)
    if len(numbers := list(line_ups)) > 1:
        about = "Two share this keyboard" if people > 1 else "How many play at this keyboard"
        yield Row("players", "Players", about, numbers, people, with_people, words)
    if any(numbers := line_ups.get(people, [])):
        about = "Bots take further seats"
        yield Row("bots", "Bots", about, numbers, setup.seats - people, _with_bots, words)
    yield from team_rows(setup)
    if level := _level(setup):
        yield Row("bot level", "Bot level", "How well the bots play", BOT_LEVELS, level, _with_bot)
    yield from _speed_rows(setup, f"In {spec.bot_speed}. The usual speed goes by the level")
    if setup.seats > 1:
        yield series_row(setup, "How many wins decide it")


def keyboard_line_ups(setup: RoomSetup) -> dict[int, list[int]]:
    """For each number of people at one keyboard, the numbers of bots that can play with them.

    It is empty for a mode that needs more people than that, each at a screen of their own.
    """
    spec, line_ups = setup.spec, dict[int, list[int]]()
    for people in range(1, keyboard_seats(spec, setup.mode) + 1):
        for seats in player_counts(spec, setup.mode):
            if seats == people or (seats > people and spec.bot):
                line_ups.setdefault(people, []).append(seats - people)
    return line_ups


def menu_values(option: Option) -> list[str]:
    values: Sequence[object] = option.menu
    if not values and is_shared_by_modes(option) and not isinstance(option.accepts, str):
        values = option.accepts
    elif not values and option.leaderboards:
        values = option.default, *option.leaderboards
    return [str(value) for value in values]


def is_shared_by_modes(option: Option) -> bool:
    """A difficulty or a level. Any other option means something else in each mode."""
    return option.ranked or option.name == "difficulty"


def match_games() -> list[GameSpec]:
    return [spec for spec in catalog.games() if match_modes(spec)]


def match_modes(spec: GameSpec) -> list[Mode]:
    return [mode for mode in spec.modes if 2 in match_sizes(spec, mode)]


def with_people(setup: RoomSetup, people: int) -> RoomSetup:
    """And with as few bots as they need."""
    return _with_bots(setup._replace(people=people), keyboard_line_ups(setup).get(people, [0])[0])


def _with_bots(setup: RoomSetup, count: int) -> RoomSetup:
    level = bots.FILLING_LEVEL if count else None
    return _with_bot(_with_seats(setup, setup.people + count), level)


def _with_bot(setup: RoomSetup, level: str | None) -> RoomSetup:
    return setup._replace(bot=level)


def _with_length(setup: RoomSetup, first_to: int) -> RoomSetup:
    return setup._replace(first_to=first_to)


def _with_option(setup: RoomSetup, value: str, option: Option) -> RoomSetup:
    return setup._replace(options={**setup.options, option.name: value})


def _with_handicap(setup: RoomSetup, value: str, seat: int, option: Option) -> RoomSetup:
    return setup.with_handicap(seat, option.name, value)


def _with_seats(setup: RoomSetup, seats: int) -> RoomSetup:
    kept = {key: value for key, value in setup.handicaps.items() if key[0] < seats}
    return setup.with_teams(())._replace(seats=seats, handicaps=kept)


def _with_game(setup: RoomSetup, spec: GameSpec) -> RoomSetup:
    level = setup.bot if spec.id == setup.game else _level(setup)  # a speed belongs to its game
    return _with_mode(
        _with_bot(setup, level if spec.bot else None), match_modes(spec)[0].name, spec
    )


def _with_mode(setup: RoomSetup, mode: str, spec: GameSpec | None = None) -> RoomSetup:
    """Options and handicaps belong to a mode, so they start afresh."""
    new = setup._replace(game=spec.id if spec else setup.game, options={"mode": mode}, handicaps={})
    # A room that had as many seats as its mode allows goes on having that.
    keeps_seats = setup.seats in new.sizes and setup.seats != max(setup.sizes, default=1)
    return new if keeps_seats else new._replace(seats=max(new.sizes, default=1))


def _speed_rows(setup: RoomSetup, about: str) -> Iterator[Row]:
    if setup.bot and setup.spec.bot_speed:
        level, speed = bots.level_and_speed(setup.bot)

        def change(setup: RoomSetup, speed: float | None) -> RoomSetup:
            return _with_bot(setup, bots.with_speed(level, speed) if speed else level)

        yield Row("bot speed", "Bot speed", about, BOT_SPEEDS, speed, change, _speed_text)


def _level(setup: RoomSetup) -> str | None:
    return setup.bot and bots.level_and_speed(setup.bot)[0]


def _words(option: Option) -> tuple[str, str]:
    return option.name.replace("_", " ").capitalize(), option.about[:1].upper() + option.about[1:]


def _teams_text(teams: Teams) -> str:
    return line_up_text(teams) if any(teams) else "none"


def _speed_text(speed: float | None) -> str:
    return f"{speed:g}" if speed else "usual"


def _free_seats_text(level: str | None) -> str:
    return f"{level} bots" if level else "stay empty"
