import random
from dataclasses import replace
from itertools import pairwise

import pytest

from tests.support.recordings import GAMES, mashed, packed, play, record
from ttycade import Moment, Outcome, simulate
from ttycade.engine import catalog
from ttycade.replay import playback, timeline
from ttycade.replay.codec import decode
from ttycade.replay.records import ReplayError
from ttycade.replay.resuming import Place
from ttycade.replay.timeline import Timeline
from ttycade.runtime import replay_jobs


def survey(replay):
    return timeline.survey(replay, catalog.find(replay.header.game))


def straight_to(replay, inputs, ms):
    seed, players, options, _ = replay.header.setup
    game, inputs = replay.header.game, replay.inputs(0, inputs)
    result = simulate(game, seed=seed, players=players, options=options, inputs=inputs, until_ms=ms)
    return result["hash"]


@pytest.fixture(autouse=True)
def many_snapshots(monkeypatch):
    monkeypatch.setattr(timeline, "LEAST_SPACING_MS", 900)
    monkeypatch.setattr(timeline, "LEAST_SPACING_INPUTS", 7)


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize("game", GAMES)
def test_any_route_to_an_instant_gives_the_same_state(game, players):
    replay, rng = decode(mashed(game, players=players)), random.Random(game)
    line = Timeline(survey(replay))
    for _ in range(80):
        if rng.random() < 0.5:
            line.step(rng.choice((-1, 1)))
        else:
            ms = rng.choice((rng.randrange(-500, line.end_ms + 500), rng.choice(replay.times)))
            line.seek(ms)
            assert line.now_ms == max(0, min(ms, line.end_ms))
            assert line.inputs == sum(at <= line.now_ms for at in replay.times)
        assert line.simulation.hash() == straight_to(replay, line.inputs, line.now_ms)


@pytest.mark.parametrize("game", GAMES)
def test_stepping_back_retraces_stepping_forward(game):
    line, seen = Timeline(survey(decode(mashed(game)))), []
    for count in range(len(line.replay.times) + 1):
        assert line.inputs == count
        seen.append(line.simulation.hash())
        line.step(1)
    assert line.at_end
    for expected in reversed(seen[:-1]):
        line.step(-1)
        assert line.simulation.hash() == expected


def test_a_forfeit_is_seen_only_at_the_end():
    line = Timeline(survey(decode(mashed("2048", players=2) + packed([5, "forfeit", "0"]))))
    for ms, outcome in (
        (line.end_ms, Outcome(1)),
        (line.end_ms - 1, None),
        (line.end_ms, Outcome(1)),
    ):
        line.seek(ms)
        assert line.simulation.outcome == outcome


def test_highlights_are_found():
    board = "/".join(["#########."] * 4 + [".#########"])
    data = record("tetris", [(300, 0, "hard")], board=board, queue="I", place="1,9,6")
    assert [moment.at_ms for moment in survey(decode(data)).highlights] == [300]


def test_a_long_replay_has_a_bounded_number_of_snapshots(monkeypatch):
    monkeypatch.setattr(timeline, "SNAPSHOTS", 8)
    assert len(survey(decode(mashed("2048", 2000))).snapshots) <= 2 * 8 + 2


@pytest.mark.parametrize("game", GAMES)
def test_a_branch_starts_at_its_place_and_leaves_the_original(game, tmp_path):
    (path := tmp_path / "a.replay").write_bytes(data := mashed(game))
    line = Timeline(survey(decode(data)))
    for _ in range(30):
        branch = replay_jobs.from_place(
            path, Place(line.now_ms, line.inputs), {"unranked": "taken"}
        )
        copy = decode(branch.data)
        assert play(copy).hash() == line.simulation.hash()
        assert (copy.status, copy.unranked()) == ("unfinished", "taken")
        assert copy.header.id != line.replay.header.id
        line.step(1)
    assert path.read_bytes() == data


def test_resuming_knows_the_held_keys_and_where_a_tear_begins(tmp_path):
    data = record(
        "tetris", [(0, 0, "left", "press"), (1, 0, "soft", "press"), (2, 0, "soft", "release")]
    )
    (path := tmp_path / "a.replay").write_bytes(data + b"\x93\x05")
    resumption = replay_jobs.from_end(path)
    assert (resumption.held, resumption.size) == ({(0, "left")}, len(data))


def test_a_finished_game_cannot_be_resumed(tmp_path):
    (path := tmp_path / "a.replay").write_bytes(record("snake", until_ms=60_000))
    with pytest.raises(ReplayError, match="game is over"):
        replay_jobs.from_end(path)


def test_a_burst_of_seeks_is_simulated_once(monkeypatch):
    line, played = Timeline(survey(decode(mashed("2048", 200)))), []
    apply_inputs = timeline.apply_inputs
    monkeypatch.setattr(
        timeline, "apply_inputs", lambda *a: played.append(a[3] - a[2]) or apply_inputs(*a)
    )
    for _ in range(64):
        line.seek(line.end_ms * 9 // 10)
        line.step(-1)
    assert line.simulation.hash() == straight_to(line.replay, line.inputs, line.now_ms)
    assert len(played) == 1 and played[0] <= timeline.LEAST_SPACING_INPUTS


def test_a_flood_of_marks_is_not_sent_to_the_viewer():
    pauses = packed([1, "pause"], [0, "resume", "2030-01-01T00:00:00+00:00"]) * 5000
    assert len(survey(decode(record("2048") + pauses)).replay.marks) <= timeline.MAX_CLOCK_MARKS + 1


def test_faults_are_collected():
    spec = replace(
        catalog.find("2048"), fault=lambda game: Moment(game.facts()[0]["moves"], "step")
    )
    replay = decode(mashed("2048", 9))
    line = Timeline(timeline.survey(replay, spec))
    assert line.faults[-1].at_ms == playback.play(replay, spec).facts()[0]["moves"] > 0
    assert all(one != next_one for one, next_one in pairwise(line.faults))
