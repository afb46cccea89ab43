"""Recording a game from a script, a bot, or both."""

from collections import deque
from collections.abc import Iterable

from ttycade.engine import bots
from ttycade.engine.game import Input
from ttycade.engine.options import Setup
from ttycade.engine.simulation import MAX_GAME_MS, Simulation
from ttycade.engine.spec import GameSpec
from ttycade.replay.recorder import Recorder, Write
from ttycade.replay.records import SIMULATED, Header


def play_script(
    spec: GameSpec,
    setup: Setup,
    inputs: Iterable[Input],
    until_ms: int | None,
    bot: str | None,
    write: Write,
) -> Simulation:
    """Time runs to `until_ms`; else to the last input or, with a bot, to the end of the game.

    The bot plays alone, or in every seat but the first.
    """
    header = Header.new(spec, setup, unranked=SIMULATED)
    seats = range(setup.players)
    levels = dict.fromkeys(seats[1:] or seats, bot) if bot else {}
    names = tuple(
        bots.name_of(levels[seat]) if seat in levels else header.names[seat] for seat in seats
    )
    header = header._replace(names=names, bots=tuple(map(levels.get, seats)))
    recorder = Recorder.start(header, spec, write)
    end_ms = MAX_GAME_MS if until_ms is None else until_ms
    script = deque(sorted((item for item in inputs if item.ms <= end_ms), key=lambda item: item.ms))
    for step in bots.steps_of_all(recorder.simulation, levels):
        ms = step if isinstance(step, int) else step.ms
        while script and script[0].ms <= ms:
            recorder.apply(*script.popleft())
        if ms > end_ms:
            break
        if isinstance(step, int):
            recorder.advance(ms)
        else:
            recorder.apply(*step)
    for item in script:
        recorder.apply(*item)
    recorder.advance(until_ms or 0)
    recorder.checkpoint()
    return recorder.simulation
