"""What a player last chose in a game's menu. Each row's value is one of their notes."""

import re
from collections.abc import Iterable, Sequence

from ttycade.arcade.editors import rows
from ttycade.arcade.editors.rows import Row
from ttycade.arcade.user import User
from ttycade.engine.options import Option
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.ranking import Leaderboard
from ttycade.rooms.room_setup import RoomSetup
from ttycade.store.records import checked_name
from ttycade.widgets.prompt import Prompt

SECOND_PLAYER = "second player"


def keyboard_setup(user: User, spec: GameSpec) -> RoomSetup:
    """A note that does not suit the chosen mode is passed over, and kept for one that it suits."""
    # Version 1 kept the bot in the same note as the players.
    if old := re.fullmatch(r"against the (\w+) bot", user.notes.get(f"{spec.id} players", "")):
        for name, value in (("players", "one"), ("bots", "one"), ("bot level", old[1])):
            user.remember(f"{spec.id} {name}", value)
    setup = RoomSetup(spec.id, {"mode": spec.modes[0].name})
    setup = _as_noted(user, setup, [rows.mode_row(setup, spec.modes)])
    setup = rows.with_people(setup, min(rows.keyboard_line_ups(setup), default=1))
    # Each limits the next.
    for name in ("players", "bots", "teams", "bot level", "bot speed", "series"):
        setup = _as_noted(user, setup, [r for r in rows.keyboard_seat_rows(setup) if r.id == name])
    return _as_noted(user, setup, rows.option_rows(setup))


def room_setup(user: User) -> RoomSetup:
    """For a new room on a host: the game that they last chose, with as many seats as it takes."""
    if not (specs := rows.match_games()):
        raise UserError("no game here is for more than one player")
    spec = last_game(user, specs)
    modes = rows.match_modes(spec)
    setup = RoomSetup(spec.id, {"mode": modes[0].name})
    setup = _as_noted(user, setup, [rows.mode_row(setup, modes), rows.series_row(setup)])
    setup = setup._replace(seats=max(setup.sizes))
    return _as_noted(user, setup, rows.option_rows(setup))


def last_game(user: User, among: Sequence[GameSpec]) -> GameSpec:
    """Or else the first."""
    return next((spec for spec in among if spec.id == user.notes.get("game")), among[0])


def remember(user: User, setup: RoomSetup, row: Row, value: object) -> None:
    user.remember(_note(setup, row), row.text(value))


def second_name(user: User) -> str:
    return user.notes.get(SECOND_PLAYER, "Player 2")


async def ask_second_name(user: User) -> str | None:
    text = await user.show(Prompt("Second player", ["Name"], typed=second_name(user)))
    return checked_name(text) if text else None


def nearest_leaderboard(user: User, among: list[Leaderboard]) -> Leaderboard:
    """The leaderboard that best fits the game and mode that the player last chose."""
    game = user.notes.get("game")
    mode = user.notes.get(f"{game} mode")
    return max(
        among,
        key=lambda each: (
            each.game == game,
            each.mode == mode,
            each.mode.startswith(f"{mode}-"),
            each.is_by_score_or_time,
            each.rules,
        ),
    )


def _as_noted(user: User, setup: RoomSetup, shown: Iterable[Row]) -> RoomSetup:
    for row in list(shown):
        noted = user.notes.get(_note(setup, row))
        setup = row.change(setup, next((v for v in row.values if row.text(v) == noted), row.value))
    return setup


def _note(setup: RoomSetup, row: Row) -> str:
    if not isinstance(option := row.id, Option):
        return f"{setup.game} {row.id}"
    if rows.is_shared_by_modes(option):
        return f"{setup.game} {option.name}"
    kind = "versus" if option.versus_default is not None and setup.seats > 1 else "option"
    return f"{setup.game} {setup.mode.name} {kind} {option.name}"
