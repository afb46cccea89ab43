"""Verifying, seeking and the size of replays."""

import random
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import ttycade
from tests.support.programs import TTYCADE
from ttycade.engine import bots, catalog
from ttycade.engine.resolve import resolve
from ttycade.replay.codec import decode
from ttycade.replay.playback import play
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header
from ttycade.replay.timeline import Timeline, survey

PIECE_MS = 500
TETRIS, TWENTY48 = catalog.find("tetris"), catalog.find("2048")


def recording(game, options, seed=1):
    spec, data = catalog.find(game), bytearray()
    return Recorder.start(
        Header.new(spec, resolve(spec, seed, 1, options)), spec, data.extend
    ), data


def tetris(minutes):
    """A bot's placements, at two pieces a second."""
    recorder, data = recording("tetris", {"mode": "sprint", "goal": 0})
    for start_ms in range(0, round(minutes * 60_000), PIECE_MS):
        actions = [action for _, action in bots.think(recorder.simulation, 0, "normal") if action]
        for number, action in enumerate(actions, 1):
            recorder.apply(start_ms + number * PIECE_MS // len(actions), 0, action)
    assert recorder.simulation.game.facts()[0]["pieces"] == minutes * 120
    return bytes(data)


def twenty48(seed):
    """A whole game on the usual board, at four moves a second, none of them blocked."""
    (recorder, data), chance = recording("2048", {}, seed), random.Random(seed)
    simulation = recorder.simulation
    while simulation.outcome is None:
        moves = simulation.game.facts()[0]["moves"]
        for action in (*chance.sample(("left", "down"), 2), "right", "up"):
            trial = type(simulation)(simulation.spec, simulation.setup, simulation.snapshot())
            trial.apply(0, 0, action)
            if trial.game.facts()[0]["moves"] > moves:
                recorder.apply(simulation.now_ms + 250, 0, action)
                break
    return bytes(data)


def timed(call, rounds=3):
    """The least CPU time, with that of any command that it runs."""

    def now():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    def once():
        start = now()
        call()
        return now() - start

    return min(once() for _ in range(rounds))


def seek(timeline, chance):
    timeline.seek(chance.randrange(timeline.end_ms))
    return timeline.simulation


def thousand_steps():
    run = ttycade.start("tetris")
    for step in range(1000):
        run.apply(("left", "cw", "right")[step % 3])
        run.advance(16)


def measure():
    hour, tenth = tetris(60), tetris(6)
    inputs = len(decode(hour).times)
    whole, part = (timed(lambda data=data: play(decode(data), TETRIS)) for data in (hour, tenth))
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "hour.replay").write_bytes(hour)
        command = timed(
            lambda: subprocess.run([*TTYCADE, "verify", path], check=True, capture_output=True)
        )
    games = [twenty48(seed) for seed in range(200)]
    moves = sum(len(decode(data).times) for data in games)
    sliding = timed(lambda: [play(decode(data), TWENTY48) for data in games])
    surveyed, chance = survey(decode(hour), TETRIS), random.Random(1)
    timeline = Timeline(surveyed)
    seeks = [timed(lambda: seek(timeline, chance), 1) for _ in range(500)]
    held = sum(len(snapshot.state) for snapshot in surveyed.snapshots)
    return {
        "1,000 steps of a Tetris Run": f"{timed(thousand_steps):.3f} s",
        "verify an hour of Tetris": f"{whole:.2f} s; the whole command {command:.2f} s ({inputs} inputs)",
        "ten times the length takes": f"{whole / part:.1f} times as long",
        "bytes an input": f"{len(hour) / inputs:.1f}",
        "verify 2048": f"{moves / sliding:,.0f} moves a second ({moves} moves in {len(games)} games)",
        "seek in that hour": f"worst of {len(seeks)} {max(seeks) * 1e3:.1f} ms; snapshots {held / 1e6:.1f} MB",
    }
