"""GIFs, pages and clips."""

import json
import sys

import pytest
from PIL import Image, ImageChops, ImageSequence

from tests.support.data_folders import Folder, run
from tests.support.programs import ROOT
from tests.support.recordings import mashed, record
from ttycade.errors import UserError
from ttycade.export import gif

BATTLE = ROOT / "replays" / "tetris" / "battle-handicaps.replay"


def frames(path):
    with Image.open(path) as image:
        return [(f.convert("RGB"), f.info["duration"]) for f in ImageSequence.Iterator(image)]


def ink(image):
    """Its pixels, without the paper around them."""
    paper = Image.new("RGB", image.size, image.getpixel((0, 0)))
    return image.crop(ImageChops.difference(image, paper).getbbox()).tobytes()


def test_a_gif_lasts_as_long_as_its_clip_and_its_changes_add_up(tmp_path):
    run("export", BATTLE, "--from", 9000, "--to", 12_000, "-o", tmp_path / "long.gif")
    run("export", BATTLE, "--from", 12_000, "--to", 12_001, "-o", tmp_path / "next.gif")
    long, (following, *_) = frames(tmp_path / "long.gif"), frames(tmp_path / "next.gif")
    assert len(long) > 10 and min(ms for _, ms in long) >= 20
    assert 3000 <= sum(ms for _, ms in long) <= 3040
    assert ink(long[-1][0]) == ink(following[0]) != ink(long[0][0])


def test_a_piece_is_solid_squares_in_its_colour(tmp_path):
    (game := tmp_path / "o.replay").write_bytes(record("tetris", queue="OIIIII", until_ms=100))
    run("export", game, "-o", tmp_path / "o.gif")
    image, _ = frames(tmp_path / "o.gif")[0]
    yellow = Image.new("L", image.size)
    yellow.putdata([255 * (pixel == (255, 215, 0)) for pixel in image.get_flattened_data()])
    assert yellow.crop(yellow.getbbox()).tobytes() == b"\xff" * 40 * 40


def test_a_machine_with_no_font_gets_letters_too(monkeypatch):
    monkeypatch.setattr(gif, "_installed_font", lambda: None)
    letters = [gif._letter(glyph, 10, 0) for glyph in "Wi·"]
    assert all(each.size == (10, 20) and each.getbbox() for each in letters)


def test_without_pillow_the_error_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    with pytest.raises(UserError, match=r"Pillow.*ttycade\[gif\]"):
        run("export", BATTLE, "-o", tmp_path / "a.gif")
    assert not list(tmp_path.iterdir())


def test_a_cast_is_cut_and_gives_the_cursor_back(tmp_path):
    run("export", BATTLE, "--from", 9000, "--to", 11_000, "-o", tmp_path / "a.cast")
    _, first, *_, last = map(json.loads, (tmp_path / "a.cast").read_text().splitlines())
    assert (first[0], last[0]) == (0, 2)
    assert "0:09" in first[2] and "\x1b[?25h" in last[2]


@pytest.mark.parametrize("suffix", ["gif", "html", "cast"])
@pytest.mark.parametrize("data", [record("snake"), mashed("2048", 5)], ids=["empty", "short"])
def test_a_clip_stops_at_the_games_end(tmp_path, suffix, data):
    (game := tmp_path / "a.replay").write_bytes(data)
    run("export", game, "-o", whole := tmp_path / f"whole.{suffix}")
    run("export", game, "--from", 0, "--to", 10**9, "-o", clip := tmp_path / f"clip.{suffix}")
    assert clip.read_bytes() == whole.read_bytes()


def test_a_bad_clip_is_refused(tmp_path):
    assert "later than" in run("export", BATTLE, "--from", 5, "--to", 5, "-o", tmp_path / "a.gif")
    assert "use --at" in run("export", BATTLE, "--to", 5, "-o", tmp_path / "a.svg")
    with pytest.raises(UserError, match="use an earlier --from"):
        run("export", BATTLE, "--from", 10**8, "-o", tmp_path / "a.html")
    assert not list(tmp_path.iterdir())


def test_a_ranked_game_that_is_still_open_is_not_exported(home, tmp_path):
    replay = (folder := Folder(home)).play("ann", end=None)
    folder.database.close()
    with pytest.raises(UserError, match="hidden until it ends"):
        run("export", replay, "-o", tmp_path / "a.html")
