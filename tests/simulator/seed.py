"""Running one seed or scenario, and judging it."""

import contextlib
import gc
import hashlib
import logging
import os
import signal
import tempfile
import time
import traceback
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import trio

from tests.simulator.cast import cast_for
from tests.simulator.dash import DASH
from tests.simulator.evidence import Evidence
from tests.simulator.judge import judge
from tests.simulator.run import Run
from tests.simulator.scenarios import SCENARIOS
from tests.simulator.visit import noting_frames
from tests.simulator.world import World
from tests.support.recordings import play
from ttycade.engine import catalog
from ttycade.replay.playback import load
from ttycade.replay.records import ReplayError
from ttycade.runtime.background import log

STEPS = 60
MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None


class Report(NamedTuple):
    tally: Counter
    digest: str
    """Of every byte that was sent to a terminal."""


class RunFailedError(AssertionError):
    pass


class CrashLog(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self._crashes = []

    def emit(self, record):
        self._crashes.append(record.exc_info[1] if record.exc_info else record.getMessage())

    def check(self):
        for crash in self._crashes:
            cause = crash if isinstance(crash, BaseException) else None
            raise AssertionError(f"crash: only logged: {_first_of(crash)!r}") from cause


def simulate(seed, steps=STEPS, *, real_seconds=30, trace=lambda line: None):
    world = World(seed)
    rerun = f"python -m tests.simulator {seed} 1 --steps {steps} --trace"
    cast, main = cast_for(world.chance), partial(Run.main, steps=steps)
    return _judged(f"seed {seed}", rerun, world, cast, main, real_seconds, trace)


def perform(name, *, real_seconds=30, trace=lambda line: None):
    """One of SCENARIOS."""
    scenario, rerun = SCENARIOS[name], f"python -m tests.simulator --scenario {name!r} --trace"
    world = World(0, latencies=(0.004,), hours_left=(11,))
    return _judged(name, rerun, world, scenario.cast(), scenario.main, real_seconds, trace)


def _judged(title, rerun, world, cast, main, real_seconds, trace):
    crashes, evidence, rerun = CrashLog(), Evidence(world.awake, world.awake_at), f"Rerun: {rerun}"
    try:
        with (
            tempfile.TemporaryDirectory(dir=MEMORY) as folder,
            world.installed(),
            patch.multiple(log, handlers=[crashes], propagate=False),
            noting_frames(),
            _watchdog(real_seconds),
        ):
            run = Run(world, cast, evidence, Path(folder), crashes.check, trace)
            stuck = trio.run(main, run, clock=world.clock)
            crashes.check()
            _verify_replays(evidence)
            faults = judge(evidence) + [stuck] * bool(stuck)
    except Exception as error:
        error = _first_of(error)
        raise RunFailedError(f"{title} failed: {error!r:.300}\n{rerun}") from error
    if faults:
        first_of_each = {fault.partition(":")[0]: fault for fault in reversed(faults)}
        lines = [f"{title} failed: {fault:.600}" for fault in reversed(first_of_each.values())]
        raise RunFailedError("\n".join([*lines, rerun]))
    output = b"".join(visit.terminal.output for visit in evidence.visits)
    return Report(+evidence.tally, hashlib.sha256(output).hexdigest())


def attempt(seed, steps, trace):
    """The tally, the failure if any, and the CPU time."""
    began, tally, failure = time.process_time(), Counter(), None
    try:
        tally = simulate(seed, steps, trace=print if trace else lambda line: None).tally
    except RunFailedError as error:
        failure = traceback.format_exc() if trace else str(error)
    gc.collect()
    gc.freeze()  # what is left is modules and caches
    return tally, failure, time.process_time() - began


def _verify_replays(evidence):
    for file in evidence.files:
        if file.path.exists():
            try:
                with catalog.including(DASH):
                    play(load(file.path))
            except ReplayError as error:
                raise AssertionError(f"replay: {file.id}: {error}") from None
            evidence.tally["replays verified"] += 1
        header, seats = file.header, len(file.accounts)
        company = "solo" if seats == 1 else "two" if seats == 2 else "many"
        evidence.tally[f"{'finished' if file.finished else 'left'} {header['game']} {company}"] += 1
        evidence.tally[f"mode {header['game']} {header['options']['mode']}"] += 1
        evidence.tally["games with a bot"] += any(header["bots"])
        evidence.tally["games of more than two"] += seats > 2
        evidence.tally["games of teams"] += bool(str(header["options"].get("team", "")).strip("0,"))
        evidence.tally["games of two who signed in"] += any(
            sum(bool(file.accounts[seat]) for seat in each) > 1
            for each in header.get("keyboards") or ()
        )
        evidence.tally["daily games"] += bool(header["daily"])


def _first_of(error):
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


@contextlib.contextmanager
def _watchdog(seconds):
    """A loop that never waits, or a wait that cannot be cancelled, stops the mock clock too."""

    def bark(*_):
        raise AssertionError(f"hang: still running after {seconds} real seconds")

    before = signal.signal(signal.SIGALRM, bark)
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
