"""Every replay under replays/ is a test. To add one, put its expected result beside it:

    ttycade inspect NAME.replay --json > NAME.json

These files are never made again: a game that was once recorded must always play the same.
"""

import json

import pytest

from tests.support.programs import ROOT
from tests.support.recordings import GAMES, play, ttycade
from ttycade.engine import catalog
from ttycade.engine.resolve import player_counts
from ttycade.replay import describing, script
from ttycade.replay.headless import play_script
from ttycade.replay.playback import load

FOLDER = ROOT / "replays"
REPLAYS = sorted(FOLDER.rglob("*.replay"))
each_replay = pytest.mark.parametrize("path", REPLAYS, ids=lambda p: f"{p.parent.name}/{p.stem}")


@each_replay
def test_it_comes_out_as_expected(path):
    expected = path.with_suffix(".json")
    assert expected.exists(), f"run: ttycade inspect {path} --json > {expected}"
    replay, wanted = load(path), json.loads(expected.read_bytes())
    result = describing.as_json(replay, play(replay))
    assert "hash" in wanted
    assert {name: result.get(name) for name in wanted} == wanted  # later versions may say more


@each_replay
def test_its_script_gives_the_same_hash(path):
    simulation = play(replay := load(path))
    spec, setup = simulation.spec, simulation.setup
    text = "\n".join(script.lines(replay, simulation.now_ms))
    inputs, until_ms = script.parse(text.encode(), spec, setup.players)
    assert play_script(spec, setup, inputs, until_ms, None, len).hash() == simulation.hash()


def test_no_expected_result_has_lost_its_replay():
    assert {path.with_suffix(".replay") for path in FOLDER.rglob("*.json")} <= set(REPLAYS)


def test_every_mode_is_recorded_alone_for_two_and_for_more():
    headers = [load(path).header for path in REPLAYS]
    recorded = {
        (header.game, header.setup.mode, min(3, header.setup.players)) for header in headers
    }
    for spec in map(catalog.find, GAMES):
        for mode in spec.modes:
            assert {(spec.id, mode.name, min(3, n)) for n in player_counts(spec, mode)} <= recorded


@pytest.mark.parametrize("seed", ["0", "12345"])
def test_pythons_hash_seed_makes_no_difference(seed):
    done = ttycade("verify", FOLDER, env={"PYTHONHASHSEED": seed})
    assert (done.returncode, done.stdout.count(": ok, ")) == (0, len(REPLAYS))
