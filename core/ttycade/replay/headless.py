"""Recording a game from a script, a bot, or both."""

from collections.abc import Iterable, Mapping

from ttycade.engine import bots
from ttycade.engine.game import Forfeit, Input
from ttycade.engine.options import Setup
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import BrokenGameError
from ttycade.replay.recorder import Recorder, Write
from ttycade.replay.records import SIMULATED, Header


def play_script(
    spec: GameSpec,
    setup: Setup,
    inputs: Iterable[Input | Forfeit],
    until_ms: int | None,
    bot: str | Mapping[int, str] | None,
    write: Write,
) -> Simulation:
    """`bot` has levels by seat. One level plays alone, or in every seat but the first."""
    header = Header.new(spec, setup, unranked=SIMULATED)
    seats = range(setup.players)
    levels = dict.fromkeys(seats[1:] or seats, bot) if isinstance(bot, str) else bot or {}
    names = tuple(
        bots.name_of(levels[seat]) if seat in levels else header.names[seat] for seat in seats
    )
    header = header._replace(names=names, bots=tuple(map(levels.get, seats)))
    recorder = Recorder.start(header, spec, write)
    try:
        bots.play_with_script(recorder, recorder.simulation, levels, inputs, until_ms)
    except BrokenGameError:
        recorder.mark("quit")  # so that the replay runs on to a timer that crashed
        raise
    recorder.checkpoint()
    return recorder.simulation
