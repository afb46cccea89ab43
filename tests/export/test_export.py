import json
import xml.etree.ElementTree as ET

import pytest

from tests.support.programs import TTYCADE, need
from tests.support.real_pty import Pty
from tests.support.recordings import GAMES, mashed, record, ttycade, with_header


def exported(folder, data, name, *options):
    (folder / "game.replay").write_bytes(data)
    done = ttycade("export", folder / "game.replay", "-o", folder / name, *options)
    assert (done.returncode, done.stderr) == (0, "")
    return folder / name


def looks(terminal):
    """Every cell as it appears: the ink of a blank does not."""
    cells = (terminal.screen.buffer[y][x] for y in range(24) for x in range(80))
    return [cell.bg if cell.data == " " and not cell.reverse else cell for cell in cells]


def texts(picture):
    return [node.text for node in ET.parse(picture).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize(("game", "players"), [("tetris", 2), ("snake", 1), ("2048", 1)])
def test_asciinema_ends_on_the_viewers_last_frame(game, players, tmp_path, home, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    data = with_header(mashed(game, 30, players=players), started="2026-03-04T05:06:07+00:00")
    cast = exported(tmp_path, data, "game.cast")
    cast.write_text(cast.read_text().replace("UTC", "   "))  # the viewer's clock needs no label
    header, *events = map(json.loads, cast.read_text().splitlines())
    assert (header["version"], header["width"], header["height"]) == (2, 80, 24)
    times = [event[0] for event in events]
    assert len(times) > 10
    assert times == sorted(times)
    with (
        Pty([need("asciinema"), "play", "--speed", "1000", cast], home) as player,
        Pty([*TTYCADE, "replay", tmp_path / "game.replay"], home) as viewer,
    ):
        assert player.wait() == 0
        viewer.expect("Score")
        viewer.send("end")
        viewer.expect(" End ")
        viewer.until(lambda: viewer.text() == player.text())
        viewer.until(lambda: looks(viewer) == looks(player))


@pytest.mark.parametrize("game", GAMES)
def test_a_still_is_valid_xml(game, tmp_path):
    picture = exported(tmp_path, mashed(game), "game.SVG")
    assert {"Score", "Player 1"} <= set(texts(picture))


def test_an_exported_clock_says_its_zone(tmp_path):
    data = with_header(record("snake", until_ms=500), started="2026-03-04T05:06:07+09:00")
    assert "20:06:07 UTC" in " ".join(texts(exported(tmp_path, data, "game.svg")))


def test_a_still_shows_the_instant_asked_for(tmp_path):
    data = record("2048", [(500, 0, "left")], until_ms=2000, board="64,64,0/0,0,0/0,0,0")
    assert "128" not in texts(exported(tmp_path, data, "before.svg", "--at", 499))
    assert "128" in texts(exported(tmp_path, data, "end.svg"))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("</text><g>", "</text><g>"),
        ("&amp;\"']]>", "&amp;\"']]>"),
        ("a\x1b[2J\0b", "a?[2J?b"),
        ("a\uffffb\ufffe", "a?b?"),
        ("蛇 é", "蛇 é"),
    ],
)
def test_names_stay_text(name, shown, tmp_path):
    data = with_header(record("tetris"), names=[name])
    assert shown in texts(exported(tmp_path, data, "game.svg"))


@pytest.mark.parametrize(
    ("game", "mode"), [("tetris", "marathon"), ("snake", "solo"), ("2048", "standard")]
)
def test_a_still_has_every_seat_and_draws_blocks_as_shapes(game, mode, tmp_path):
    picture = exported(tmp_path, record(game, players=6, mode=mode, until_ms=500), "six.svg")
    shown = " ".join(texts(picture))
    assert all(f"Player {number}" in shown for number in range(1, 7))
    assert not any("▀" <= glyph <= "▟" and glyph not in "░▒▓" for glyph in shown)
