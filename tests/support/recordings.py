"""Replays made for a test, and the command line run on them."""

import os
import random
import subprocess

import msgpack

from tests.support.programs import TTYCADE, strict
from ttycade.engine import catalog
from ttycade.engine.game import EDGES, Input
from ttycade.engine.resolve import resolve
from ttycade.replay import playback
from ttycade.replay.headless import play_script

GAMES = ("tetris", "snake", "2048")


def record(game, inputs=(), *, seed=1, players=1, until_ms=None, bot=None, **options):
    """The bytes of a replay."""
    spec, data = catalog.find(game), bytearray()
    setup = resolve(spec, seed, players, options)
    play_script(spec, setup, [Input(*row) for row in inputs], until_ms, bot, data.extend)
    return bytes(data)


def mashed(game, count=60, *, players=1, seed=1):
    """A replay of random keys, some held and some in the same millisecond, and a wait after."""
    rng, ms, inputs = random.Random(seed), 0, []
    actions = list(catalog.find(game).actions)
    for _ in range(count):
        ms += rng.choice((0, 1, 40, 150, 700))
        inputs.append((ms, rng.randrange(players), rng.choice(actions), rng.choice(EDGES)))
    options = {"snake": {"wrap": "on"}, "2048": {"undo": "on"}}.get(game, {})
    return record(game, inputs, seed=seed, players=players, until_ms=ms + 900, **options)


def objects_of(data):
    unpacker = msgpack.Unpacker()
    unpacker.feed(data)
    return list(unpacker)


def packed(*objects):
    return b"".join(map(msgpack.packb, objects))


def with_header(data, **changes):
    header, *records = objects_of(data)
    return packed(header | changes, *records)


def ttycade(*arguments, stdin=b"", env=None, **options):
    """Run the real command, with no terminal. Its output comes back as text."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    command, env = [*TTYCADE, *map(str, arguments)], strict(os.environ | (env or {}))
    done = subprocess.run(command, input=stdin, env=env, timeout=120, **options)
    done.stdout, done.stderr = (done.stdout or b"").decode(), done.stderr.decode()
    return done


def play(replay, **options):
    return playback.play(replay, catalog.for_replay(replay.header.game), **options)
