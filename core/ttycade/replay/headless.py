"""Recording a game from a script, a bot, or both."""

from collections.abc import Iterable, Mapping

from ttycade.engine import bots
from ttycade.engine.game import Input
from ttycade.engine.options import Setup
from ttycade.engine.simulation import MAX_GAME_MS, Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import BrokenGameError
from ttycade.replay.recorder import Recorder, Write
from ttycade.replay.records import SIMULATED, Forfeit, Header


def play_script(
    spec: GameSpec,
    setup: Setup,
    inputs: Iterable[Input | Forfeit],
    until_ms: int | None,
    bot: str | Mapping[int, str] | None,
    write: Write,
) -> Simulation:
    """Time runs to `until_ms`; else to the last input or, with a bot, to the end of the game.

    `bot` has levels by seat. One level plays alone, or in every seat but the first.
    """
    header = Header.new(spec, setup, unranked=SIMULATED)
    seats = range(setup.players)
    levels = dict.fromkeys(seats[1:] or seats, bot) if isinstance(bot, str) else bot or {}
    names = tuple(
        bots.name_of(levels[seat]) if seat in levels else header.names[seat] for seat in seats
    )
    header = header._replace(names=names, bots=tuple(map(levels.get, seats)))
    recorder = Recorder.start(header, spec, write)
    end_ms = MAX_GAME_MS if until_ms is None else until_ms
    try:
        for step in bots.steps_with_script(recorder.simulation, levels, inputs, end_ms):
            _play(recorder, step)
        recorder.advance(until_ms or 0)
    except BrokenGameError:
        recorder.mark("quit")  # so that the replay runs on to a timer that crashed
        raise
    recorder.checkpoint()
    return recorder.simulation


def _play(recorder: Recorder, step: Input | Forfeit | int) -> None:
    if isinstance(step, Input):
        recorder.apply(*step)
    elif isinstance(step, Forfeit):
        recorder.advance(step.ms)
        recorder.forfeit(step.seat)
    else:
        recorder.advance(step)
