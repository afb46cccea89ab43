"""Stepping a game, and reading a replay, from a program."""

import copy
import json
import random
import subprocess
import sys

import pytest

import ttycade
from tests.engine.test_check_game import Dice, spec_of
from tests.support.programs import ROOT
from tests.support.recordings import GAMES

REPLAYS = sorted((ROOT / "replays").rglob("*.replay"))


def step(run, rng, count, actions=("left", "right")):
    inputs = []
    for _ in range(count):
        run.advance(rng.choice((0, 20, 300)))
        inputs.append((run.now_ms, 0, rng.choice(actions), rng.choice(("tap", "press", "release"))))
        run.apply(inputs[-1][2], edge=inputs[-1][3])
    return inputs


@pytest.mark.parametrize("game", GAMES)
def test_stepping_simulating_and_the_saved_replay_agree(game, tmp_path):
    run = ttycade.start(game, seed=5)
    inputs = step(run, random.Random(1), 60)
    run.advance(700)
    assert run.result() == ttycade.simulate(game, seed=5, inputs=inputs, until_ms=run.now_ms)
    assert run.facts() == run.result()["seats"]
    run.save(tmp_path / "a.replay")
    assert ttycade.read_replay(str(tmp_path / "a.replay")).result() == run.result()


@pytest.mark.parametrize("copied", [ttycade.Run.copy, copy.copy, copy.deepcopy])
def test_a_copy_has_its_own_future_and_its_own_replay(copied, tmp_path):
    run = ttycade.start("tetris")
    run.apply("hard")
    twin, before = copied(run), run.result()
    twin.apply("hard")
    twin.advance(6000)
    assert run.result() == before != twin.result()
    for each, inputs in ((run, 1), (twin, 2)):
        each.save(tmp_path / "a.replay")
        replay = ttycade.read_replay(tmp_path / "a.replay")
        assert (replay.result(), len(replay.inputs)) == (each.result(), inputs)


@pytest.mark.parametrize("path", REPLAYS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_replay_ends_as_recorded(path):
    replay, wanted = ttycade.read_replay(path), json.loads(path.with_suffix(".json").read_text())
    result = replay.result()
    assert all(result[name] == wanted[name] for name in wanted.keys() & result.keys())
    assert [list(item) for item in json.loads(json.dumps(replay.inputs))] == wanted["inputs"]
    assert replay.at(result["ms"] + 1).result() == result


@pytest.mark.parametrize("early_ms", [0, 1])
def test_a_run_from_a_replay_can_be_played_on_and_saved(early_ms, tmp_path):
    replay = ttycade.read_replay(ROOT / "replays/tetris/classic-race-forfeit.replay")
    run = replay.at(replay.result()["ms"] - early_ms)
    run.apply("hard", 1)
    assert run.over == (not early_ms)
    run.save(tmp_path / "a.replay")
    assert ttycade.read_replay(tmp_path / "a.replay").result() == run.result()


def test_a_game_that_is_not_installed_is_read_with_its_spec(tmp_path):
    run = ttycade.start(spec := spec_of(Dice), players=2)
    run.apply("roll", 1)
    run.save(path := tmp_path / "a.replay")
    assert ttycade.read_replay(path, game=spec).result() == run.result()
    with pytest.raises(ValueError, match="needs the game 'dice'"):
        ttycade.read_replay(path)
    with pytest.raises(ValueError, match="of 'dice', not of snake"):
        ttycade.read_replay(path, game="snake")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda run: run.apply("jump"), "no action"),
        (lambda run: run.apply("left", 1), "no seat"),
        (lambda run: run.apply("left", edge="down"), "no edge"),
        (lambda run: run.advance(-1), "a time"),
        (lambda run: run.advance(0.5), "a time"),
        (lambda run: run.figures(-1), "no seat"),
        (lambda run: run.save(None), "a path"),
        (lambda run: run.save(__file__), "not replaced"),
        (lambda _: ttycade.start("pong"), "not installed"),
        (lambda _: ttycade.start("snake", seed=-1), "the seed"),
        (lambda _: ttycade.read_replay("nowhere"), "no such file"),
        (lambda _: ttycade.read_replay(REPLAYS[0]).at(-1), "a time"),
        (lambda _: ttycade.main(), "one game or more"),
        (lambda _: ttycade.main("snake", name="../x"), "the name"),
        (lambda _: ttycade.main("snake", argv="games"), "argv"),
    ],
)
def test_bad_arguments(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(ttycade.start("tetris"))


def test_stepping_loads_no_event_loop_terminal_or_command_line():
    program = "import sys, ttycade; ttycade.start('tetris').apply('hard'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"trio", "blessed", "click", "cloudpickle", "sqlite3"} & set(loaded)
