"""One game inside somebody else's trio program: `ttycade.play`."""

import contextlib
import os
import signal
from pathlib import Path
from typing import Any

import trio

from ttycade import ranking
from ttycade.config.settings import Settings
from ttycade.engine import bots
from ttycade.engine.options import Setup
from ttycade.engine.resolve import keyboard_seats, mode_named, resolve
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError, leaves
from ttycade.files import Appender
from ttycade.gameplay.gameplay import Gameplay
from ttycade.gameplay.pause_menu import MenuOffers
from ttycade.gameplay.preferences import Preferences, local_jukebox
from ttycade.gameplay.results import Results
from ttycade.match.match import Match
from ttycade.replay.recorder import Recorder, check_destination
from ttycade.replay.records import Header
from ttycade.runtime.local import caught_signals, run_in_terminal
from ttycade.runtime.session import Session
from ttycade.runtime.ticker import Ticker
from ttycade.runtime.workers import Workers
from ttycade.terminal.local import local_profile

RESULTS_SECONDS = 3.0


async def play(
    spec: GameSpec, seed: int | None, players: int, options: object, record: Path | None
) -> dict[str, Any]:
    seed = int.from_bytes(os.urandom(ranking.SHORT_SEED_BYTES)) if seed is None else seed
    header = header_for(spec, resolve(spec, seed, players, options))
    Simulation(spec, header.setup)  # the game may refuse an option
    if record:
        check_destination(record)
    local_profile()  # with no terminal, the file is not touched
    file = Appender(record or Path(os.devnull))
    with contextlib.closing(file), contextlib.closing(Workers()) as workers:
        match = Match(Recorder.start(header, spec, file.write))
        if file.error:
            raise UserError(f"{record}: it cannot be written ({file.error}): check the path")

        async def program(session: Session) -> None:
            with local_jukebox() as jukebox:
                preferences = Preferences(session, Settings(), jukebox)
                ticker = Ticker(match, workers)
                gameplay = Gameplay(session, preferences, ticker, range(header.bots.count(None)))
                async with ticker.running():
                    await gameplay.run(MenuOffers(), lambda: file.error)
                if match.over:
                    with trio.move_on_after(RESULTS_SECONDS):
                        await session.show(Results(match, gameplay.seats, gameplay.view, None))

        try:
            with caught_signals() as signals:
                ended_by = await run_in_terminal(program, signals)
        except ExceptionGroup as group:
            raise leaves(group)[0] from None  # the caller started no tasks of its own
    if ended_by:  # the terminal is back, so the program can now meet it as it usually would
        signal.raise_signal(ended_by)
    return match.simulation.result()


def header_for(spec: GameSpec, setup: Setup, bot: str | None = None) -> Header:
    """Bots take the seats beyond the keyboard. `bot` plays alone, or takes all but the first."""
    header, seats = Header.new(spec, setup, unranked=ranking.NOT_KEPT), setup.players
    people = min(seats, keyboard_seats(spec, mode_named(spec, setup.mode)))
    people, level = (min(1, seats - 1), bot) if bot else (people, bots.FILLING_LEVEL)
    if people < seats and not spec.bot:
        raise UserError(f"{spec.id} has no bot to take the other seats: ask for fewer players")
    names = [bots.name_in_seat(level, at, seats) for at in range(people, seats)]
    return header._replace(
        names=(*header.names[:people], *names),
        bots=(*header.bots[:people], *[level] * len(names)),
    )
