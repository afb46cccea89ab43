"""Every failure is one line on stderr: status 1, or 2 with the usage."""

import os
from pathlib import Path

import pytest

from tests.support.recordings import packed, record, ttycade, with_header
from ttycade.replay.records import MAX_FILE_BYTES

BAD_FILES = {
    "missing": "no such file",
    "empty": "it is empty",
    "notes": "not a ttycade replay",
    "damaged": "damaged",
    "long": "24 hours",
    "newer": "newer ttycade",
    "pong": "needs the game 'pong'",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    good = record("2048", [(5, 0, "left")])
    contents = {
        "good": good,
        "pair": record("2048", players=2),
        "over": record("snake", until_ms=60_000),
        "empty": b"",
        "notes": b"0 0 left\nshopping\n",
        "damaged": good + packed([0, "check", "x"]),
        "long": good + packed([10**12, "pause"]),
        "newer": with_header(good, version=4),
        "pong": with_header(good, game="pong"),
    }
    for name, data in contents.items():
        Path(name).write_bytes(data)
    Path("folder").mkdir()
    yield
    assert {name: Path(name).read_bytes() for name in contents} == contents


def fails(command, cause, **options):
    done = ttycade(*command.split(), **options)
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    assert line.startswith("ttycade: ")
    assert cause in line
    return line


@pytest.mark.parametrize(("name", "cause"), BAD_FILES.items())
def test_a_bad_file_is_named_with_its_cause(name, cause):
    assert fails(f"inspect {name}", cause).startswith(f"ttycade: {name}: ")


@pytest.mark.parametrize(
    "command", ["verify", "replay", "resume", "export -o out.svg", "play 2048 --race"]
)
def test_every_reader_refuses_a_bad_file_before_it_needs_a_terminal(command):
    fails(f"{command} damaged", "damaged: it is damaged")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("sim pong", "not installed: there are tetris, snake, 2048"),
        ("scores pong", "not installed"),
        ("sim tetris --mode zen", "use marathon, sprint"),
        ("sim tetris --set level=99", "use 1 to 15"),
        ("sim tetris --set speed=1", "no option 'speed'"),
        ("sim tetris --seed -1", "the seed cannot be -1"),
        ("sim snake --mode duel --players 1", "use 2"),
        ("sim 2048 --inputs missing", "missing: no such file"),
        ("sim 2048 --inputs folder", "folder: it cannot be read"),
        ("sim 2048 --inputs notes", "notes: line 2: "),
        ("sim 2048 --inputs good", "it is a replay, not a script"),
        ("sim 2048 --record notes", "not replaced"),
        ("sim 2048 --record folder", "cannot be written there"),
        ("sim 2048 --record /dev/full", "No space left"),
        ("play 2048 --record nowhere/game", "folder that exists"),
        ("play 2048 --daily --seed 1", "daily game"),
        ("play 2048 --race good --seed 1", "ghost's seed"),
        ("play 2048 --race good --record good", "it is the ghost"),
        ("play 2048 --race good --mode endless", "its ghost has mode=standard"),
        ("play 2048 --race pair", "not of a solo game of 2048"),
        ("play snake --race good", "not of a solo game of snake"),
        ("resume over", "that game is over"),
        ("inspect folder", "Is a directory"),
        (f"inspect {'x' * 300}", "name too long"),
        ("verify folder", "no .replay file"),
        ("export good -o nowhere/out.svg", "cannot be written"),
        *((command, "needs a terminal") for command in ("", "play 2048", "replay good", "keys")),
    ],
    ids=lambda text: text[:40],
)
def test_failures(command, cause):
    fails(command, cause)


@pytest.mark.parametrize(
    "command",
    [
        "dance",
        "play",
        "verify",
        "sim 2048 --set size",
        "sim 2048 --until -1",
        "sim 2048 --bot genius",
        "inspect good --json --script",
        "export good -o out.mp4",
        "export good -o out.cast --at 5",
    ],
)
def test_wrong_usage(command):
    done = ttycade(*command.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("Usage: ttycade")


@pytest.mark.parametrize("command", ["sim 2048 --inputs -", "inspect /dev/stdin"])
def test_a_pipe_is_read_only_up_to_the_limit(command):
    fails(command, "limit of 64 MiB", stdin=b"#" * (MAX_FILE_BYTES + 1))


def test_a_full_disk_under_the_output():
    with open("/dev/full", "wb") as full:
        fails("inspect good", "No space left", stdout=full)


def test_a_reader_that_has_gone_is_not_worth_a_message():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        assert ttycade("inspect", "good", stdout=pipe).stderr == ""


def test_a_files_name_cannot_write_to_the_terminal():
    assert "\x1b" not in fails("inspect \x1b]0;title\a", "no such file")
