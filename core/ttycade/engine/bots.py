"""Bots are ordinary seats: they look at the game and send ordinary inputs.

A level may carry a speed, as "best@1.5", so that both are stored and sent as one word.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import merge
from typing import Any

from ttycade.engine import catalog
from ttycade.engine.game import Forfeit, Input
from ttycade.engine.generator import Generator
from ttycade.engine.inputs import checked_items, checked_value
from ttycade.engine.options import Setup
from ttycade.engine.simulation import MAX_GAME_MS, Simulation, play_step
from ttycade.engine.spec import BOT_LEVELS, Bot, GameSpec
from ttycade.errors import BrokenGameError, UserError, blaming, place_of, quoted

IDLE_MS = 100  # before a bot with nothing to do is asked again
SPEEDS = (0.3, 5.0)
FILLING_LEVEL = "normal"  # for seats beyond the keyboard, if no level was asked for

Step = tuple[Any, ...]
"""`(wait_ms, action)`, or `(wait_ms, action, value)`."""


def bot_of(spec: GameSpec) -> Bot:
    if spec.bot is None:
        raise UserError(f"{spec.id} has no bot: play it without one")
    return spec.bot


def with_speed(level: str, speed: float) -> str:
    return f"{level}@{speed:g}"


def level_and_speed(level: str) -> tuple[str, float | None]:
    name, at, speed = level.partition("@")
    if not at:
        return name, None
    try:
        if SPEEDS[0] <= float(speed) <= SPEEDS[1]:
            return name, float(speed)
    except ValueError:
        pass
    raise UserError(f"a bot's speed cannot be {quoted(speed)}: use {SPEEDS[0]} to {SPEEDS[1]:g}")


def checked_levels(spec: GameSpec, players: int, bots: object) -> dict[int, str]:
    """From a list that has a level or None for each seat to the levels by seat."""
    if len(given := checked_items("bots", bots)) != players:
        raise UserError(f"there are {len(given)} bots for {players} seats: give one for each")
    levels = {seat: level for seat, level in enumerate(given) if level is not None}
    for level in levels.values():
        if not isinstance(level, str) or level_and_speed(level)[0] not in BOT_LEVELS:
            raise UserError(f"there is no bot {quoted(level)}: use {', '.join(BOT_LEVELS)}")
        bot_of(spec)
    return levels


def name_of(level: str) -> str:
    name, speed = level_and_speed(level)
    return f"{name.capitalize()} bot" + ("" if speed is None else f" {speed:g}")


def name_in_seat(level: str, seat: int, seats: int) -> str:
    """Several bots are told apart by their seats."""
    return name_of(level) if seats <= 2 else f"Bot {seat + 1}"


def think(simulation: Simulation, seat: int, level: str) -> list[Step]:
    """A plan that depends only on the state of the game, and that always takes some time."""
    spec, now_ms = simulation.spec, simulation.now_ms
    generator = Generator(simulation.setup.seed, f"bot {seat} {now_ms}")
    bot, (level, speed) = bot_of(spec), level_and_speed(level)
    keywords = {"speed": speed} if speed and spec.bot_speed else {}
    with blaming(spec.id):
        steps = bot(simulation.game, seat, level, now_ms, generator, **keywords)
        if isinstance(steps, str) or not isinstance(steps, Iterable):
            raise _bad_plan(spec, f"gave {quoted(steps)}: return a list of (wait_ms, action)")
        plan = [_checked_step(spec, step) for step in steps]
    if not any(step[0] for step in plan):
        plan.append((1 if plan else IDLE_MS, None))
    return plan


def think_from(
    game: str | GameSpec, setup: Setup, snapshot: bytes, seat: int, level: str
) -> list[Step]:
    """`think`, with arguments that can be sent to another process."""
    return think(Simulation(catalog.find(game), setup, snapshot), seat, level)


def steps(simulation: Simulation, seat: int, level: str) -> Iterator[Input | int]:
    """A bot's inputs, and the times it waits for. Play each before taking the next."""
    while simulation.outcome is None:
        at_ms = simulation.now_ms
        for wait_ms, action, *value in think(simulation, seat, level):
            at_ms += wait_ms
            yield at_ms if action is None else Input(at_ms, seat, action, "tap", *value)


def steps_of_all(simulation: Simulation, levels: Mapping[int, str]) -> Iterator[Input | int]:
    """The steps of the bots in these seats, in the order of time.

    The seed decides who goes first within one millisecond, so that no seat is favoured.
    """
    seats = Generator(simulation.setup.seed, "order of bots").shuffled(list(levels))
    each = (steps(simulation, seat, levels[seat]) for seat in seats)
    return iter(merge(*each, key=_ms_of))


def play_with_script(
    game: Any,
    simulation: Simulation,
    levels: Mapping[int, str],
    script: Iterable[Input | Forfeit],
    until_ms: int | None,
) -> None:
    """Play the bots' steps and a script's on `game`, which is the simulation or its Recorder.

    Time runs to `until_ms`; else to the last input or, with a bot, to the end of the game. In a
    tie, the script is first.
    """
    end_ms = MAX_GAME_MS if until_ms is None else until_ms
    waiting = deque(sorted((item for item in script if item.ms <= end_ms), key=_ms_of))
    for step in steps_of_all(simulation, levels):
        while waiting and waiting[0].ms <= _ms_of(step):
            play_step(game, waiting.popleft())
        if _ms_of(step) > end_ms:
            break
        play_step(game, step)
    for item in waiting:
        play_step(game, item)
    game.advance(until_ms or 0)


def _ms_of(step: Input | Forfeit | int) -> int:
    return step if isinstance(step, int) else step.ms


def _checked_step(spec: GameSpec, step: object) -> Step:
    try:
        if isinstance(step, str) or not isinstance(step, Sequence) or len(step) not in (2, 3):
            raise UserError("a plan is a list of (wait_ms, action)")
        wait_ms, action, value = (*step, None)[:3]
        if not isinstance(wait_ms, int) or wait_ms < 0:
            raise UserError("wait for whole milliseconds, from 0")
        if action not in (None, *spec.actions):
            raise UserError(f"use {', '.join(spec.actions)} or None")
        value = None if action is None else checked_value(spec, action, value)
    except UserError as error:
        raise _bad_plan(spec, f"has the bad step {quoted(step)}: {error}") from None
    return (wait_ms, action) if value is None else (wait_ms, action, value)


def _bad_plan(spec: GameSpec, cause: str) -> BrokenGameError:
    return BrokenGameError(f"{spec.id}: {place_of(spec.bot) or spec.place('bot')}its bot {cause}")
