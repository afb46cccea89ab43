import msgpack
import pytest

from tests.support.recordings import GAMES, mashed, objects_of, packed, play, record, with_header
from ttycade import Outcome, simulate
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import MAX_GAME_MS
from ttycade.errors import UserError
from ttycade.replay import codec, playback, recorder
from ttycade.replay.playback import load
from ttycade.replay.records import MAX_FILE_BYTES, Header, ReplayError

MOVES = [(10, 0, "left", "press"), (400, 0, "left", "release"), (400, 0, "hard", "tap")]


def played(data):
    return play(codec.decode(data))


def finished():
    return record("tetris", [(ms, 0, "hard") for ms in range(0, 20_000, 700)])


def test_a_header_comes_back_as_it_was_written():
    spec = catalog.find("tetris")
    setup = resolve(spec, 2**64 - 1, 2, {"das": "90,120"})
    people = {"names": ("Zoë", "蛇"), "accounts": ("zoe", None), "bots": (None, "easy")}
    header = Header.new(
        spec, setup, unranked="why", contest=f"daily-{spec.id}-2031-02-03", **people
    )
    assert codec.decode(codec.encode_header(header)).header == header


def test_inputs_come_back_as_they_were_written():
    assert [item.row() for item in codec.decode(record("tetris", MOVES)).inputs()] == MOVES


def test_any_msgpack_library_can_read_it():
    header, *records = objects_of(record("tetris", MOVES))
    assert (header["format"], header["version"]) == ("ttycade-replay", 1)
    assert records[:3] == [[10, 0, 1, 1], [390, 0, 1, 2], [0, 0, 7]]


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize("game", GAMES)
def test_playing_a_replay_is_simulating_its_inputs(game, players):
    replay = codec.decode(mashed(game, players=players))
    seed, _, options, _ = replay.header.setup
    inputs, end_ms = replay.inputs(), replay.end_ms
    assert play(replay).result() == simulate(
        game, seed=seed, players=players, options=options, inputs=inputs, until_ms=end_ms
    )


@pytest.mark.parametrize("game", GAMES)
def test_reporting_progress_changes_nothing(game, monkeypatch):
    monkeypatch.setattr(playback, "PROGRESS_EVERY_MS", 1)
    replay, seen = codec.decode(mashed(game, players=2)), []
    assert play(replay, progress=seen.append).result() == play(replay).result()
    assert seen == [ms / replay.end_ms for ms in range(replay.end_ms)]


@pytest.mark.parametrize("tail", [b"", b"\0" * 4096], ids=["cut", "zero-filled"])
def test_cut_at_any_byte_it_plays_its_prefix_or_fails_clearly(tail):
    data = finished()
    whole = codec.decode(data)
    header_size = len(codec.encode_header(whole.header))
    ends = {len(packed(*objects_of(data)[:count])) for count in range(1, 99)}
    for size in range(header_size):
        with pytest.raises(ReplayError, match=r"empty|not a ttycade replay|cut short"):
            codec.decode(data[:size] + tail)
    for size in range(header_size, len(data)):
        replay = codec.decode(data[:size] + tail)
        inputs = list(replay.inputs())
        assert inputs == list(whole.inputs(0, len(inputs)))
        assert replay.whole_bytes == max(end for end in ends if end <= size)
        assert replay.status == ("unfinished" if size in ends and not tail else "torn")
        expected = simulate("tetris", seed=1, inputs=inputs, until_ms=replay.end_ms)
        assert play(replay).hash() == expected["hash"]
    assert codec.decode(data + tail).status == "finished"


def test_no_changed_byte_passes_as_another_finished_game():
    data = finished()
    truth, refused = played(data).hash(), 0
    for at in range(len(data)):
        try:
            replay = codec.decode(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
            assert play(replay).hash() == truth or replay.status != "finished"
        except UserError:
            refused += 1
    assert refused > len(data) // 2


@pytest.mark.parametrize(
    "bad",
    [7, "x", [], [1], [-1, 0, 1], [1.5, 0, 1], [1, 1, 1], [1, 0, 99], [1, 0, 1, 3], [1, 0, {}]],
    ids=repr,
)
def test_a_bad_record_is_named_by_its_place(bad):
    data = record("tetris", MOVES)
    with pytest.raises(ReplayError, match=f"damaged: a bad record at byte {len(data)}$"):
        codec.decode(data + packed(bad))


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ([[0, "check", "00000000"]], "differs from its record"),
        ([[0, "end", "0"]], "differs from its record"),
        ([[0, "forfeit", "0"]], "differs from its record"),
        ([[0, "resume", "yesterday"]], "bad record"),
        ([[0, "end", "0"], [0, 0, 1]], "follows the end"),
        ([[MAX_GAME_MS, "pause"]], "limit of 24 hours"),
        ([[2**64 - 1, 0, 1]], "limit of 24 hours"),
    ],
)
def test_marks_must_hold(records, cause):
    with pytest.raises(ReplayError, match=cause):
        played(record("tetris", MOVES) + packed(*records))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 4, "players": "anything"}, r"newer ttycade \(format version 4\): upgrade"),
        ({"rules": 99}, r"newer snake \(rules version 99\): upgrade"),
        ({"format": "other"}, "not a ttycade replay"),
        ({"version": "1"}, "header's version"),
        ({"id": "../../x"}, "header's id"),
        ({"players": 10**9}, "header's players"),
        ({"names": ["a", "b"]}, "header's names"),
        ({"started": "0001-01-01T00:00:00+23:00"}, "header's started"),
        ({"seed": -1}, "damaged, or from another version .*: the seed"),
        ({"actions": ["fly"] * 20}, "the action 'fly', which this version of .* does not have"),
        ({"actions": ["fly"]}, "the action 'fly'"),
        ({"options": {"mode": "solo", "size": "99999x99999"}}, "option size .* 100x60"),
    ],
)
def test_a_bad_header_is_named(changes, cause):
    with pytest.raises(ReplayError, match=cause):
        played(with_header(record("snake"), **changes))


@pytest.mark.parametrize(
    "claim", [b"\xdd\xff\xff\xff\xff", b"\xdf\xff\xff\xff\xff", b"\x91" * 9999]
)
def test_an_enormous_container_is_refused(claim):
    with pytest.raises(ReplayError, match="damaged"):
        codec.decode(record("snake") + claim + b"\1")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (path := tmp_path / "sparse").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(ReplayError, match="limit of 64 MiB"):
        load(path)


def test_what_a_later_version_adds_is_skipped_but_its_time_counts():
    data = record("tetris", MOVES)
    later = with_header(data, weather="fine") + packed(
        [600, "emote", {"a": [1]}, msgpack.ExtType(1, b"x")], [0, "pause", "", "more"]
    )
    assert played(later).hash() == played(record("tetris", MOVES, until_ms=1000)).hash()


def test_a_game_ends_at_the_limit_of_time():
    simulation = played(record("2048", until_ms=2 * MAX_GAME_MS))
    assert (simulation.now_ms, simulation.outcome) == (MAX_GAME_MS, Outcome())


def test_a_game_ends_at_the_limit_of_size(monkeypatch):
    monkeypatch.setattr(recorder, "MAX_FILE_BYTES", 2000)
    data = record("2048", [(ms, 0, "left") for ms in range(2000)])
    assert len(data) <= 2000
    assert codec.decode(data).status == "finished"
    assert played(data).outcome is not None


def test_marks_cannot_take_a_file_past_the_limit(monkeypatch):
    monkeypatch.setattr(recorder, "MAX_FILE_BYTES", 2000)
    spec, data = catalog.find("2048"), bytearray()
    writer = recorder.Recorder.start(Header.new(spec, resolve(spec)), spec, data.extend)
    for _ in range(500):
        writer.mark("pause")
        writer.mark("resume", "2030-01-01T00:00:00+00:00")
    writer.mark("unranked", "a hint")
    writer.advance(1)
    assert len(data) <= 2000
    replay = codec.decode(bytes(data))
    assert (replay.status, replay.unranked()) == ("finished", "a hint")
    assert playback.play(replay, spec).outcome is not None


def test_a_game_that_is_not_installed_is_named():
    with pytest.raises(UserError, match=r"needs the game 'pong'.* not installed"):
        play(codec.decode(with_header(record("2048"), game="pong")))
