"""The manual's example games, and through them clicks, text and secrets."""

import json
from dataclasses import replace

import pytest

import ttycade
from tests.support.programs import ROOT
from tests.support.recordings import objects_of, packed, record
from tests.support.recordings import ttycade as command
from ttycade.engine import catalog, keymaps
from ttycade.engine.layout import clicked, draw_game
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade.graphics.canvas import has_clickable
from ttycade.replay.codec import decode
from ttycade.replay.playback import play
from ttycade.replay.records import ReplayError
from ttycade.testing import check_game, screen_text

FILES = sorted((ROOT / "docs" / "examples").glob("*.py"))
CYCLES, MINES, WORDS = map(catalog.from_file, FILES)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_it_is_short_and_sound(path):
    assert len(path.read_text().splitlines()) <= 120
    check_game(catalog.from_file(path), seeds=1, inputs=30)


def test_minesweeper_is_won_by_clicks_and_replays(tmp_path):
    run = ttycade.start(MINES, seed=3)
    for cell in [(x, y) for y in range(10) for x in range(12)]:
        (attempt := run.copy()).apply("open", value=cell)
        if "*" not in "".join(attempt.facts()[0]["rows"]):
            run = attempt
    assert run.over and run.facts()[0]["won"]
    run.save(tmp_path / "a")
    replay = ttycade.read_replay(tmp_path / "a", game=MINES)
    assert replay.inputs[0] == (0, 0, "open", "tap", (0, 0))
    assert ttycade.simulate(MINES, seed=3, inputs=replay.inputs) == replay.result() == run.result()


@pytest.mark.parametrize("size", [(43, 12), (80, 24), (200, 55)])
def test_a_click_finds_the_same_cell_at_any_size(size):
    simulation = Simulation(MINES, resolve(MINES))
    simulation.apply(0, 0, "flag", "tap", (7, 3))
    simulation.apply(0, 0, "left")
    draw_game(MINES, simulation.game, canvas := ttycade.Canvas(*size), ttycade.View(viewers=(0,)))
    [(x, y)] = [(line.index("F"), y) for y, line in enumerate(canvas.lines()) if "F" in line]
    assert clicked(MINES, canvas, x, y, "right") == (0, "flag", (7, 3))
    assert clicked(MINES, canvas, x, y, "middle") is clicked(MINES, canvas, 0, 0, "left") is None
    draw_game(MINES, simulation.game, watched := ttycade.Canvas(*size), ttycade.View())
    assert not has_clickable(watched)


def test_four_light_cycles_get_places():
    done = command("sim", FILES[0], "--players", "4", "--bot", "best")
    result = json.loads(done.stdout)
    assert result["over"] and result["places"][0] == 4 and min(result["places"]) == 1


SECRETS = [(0, 0, "word", "tap", "frog"), (0, 1, "word", "tap", "Moon")]


@pytest.mark.parametrize(("viewers", "seen"), [([0], ["frog"]), ([1], ["moon"]), ([], [])])
def test_a_secret_is_seen_only_from_its_seat(viewers, seen):
    screen = screen_text(WORDS, players=2, inputs=SECRETS, viewers=viewers)
    assert [word for word in ("frog", "moon") if word in screen] == seen


def test_a_viewer_gets_key_hints_and_a_screen_of_their_own_if_the_mode_asks():
    assert "WASD" in screen_text(CYCLES, players=3, viewers=[0, 1])
    assert "WASD" not in screen_text(CYCLES, players=3, viewers=[2])
    with pytest.raises(ValueError, match="cannot share a screen"):
        screen_text(WORDS, players=2, viewers=[0, 1])


def test_text_survives_a_replay_and_its_script(tmp_path):
    odd = (1, 0, "word", "tap", 'Zoë 蛇 # = "x", ½')
    inputs = [*SECRETS, odd, (2, 0, "word", "tap", "moon"), (3, 1, "word", "tap", "cake")]
    (path := tmp_path / "a").write_bytes(record(WORDS, inputs, players=2))
    lines = command("inspect", path, "--game", FILES[2], "--script").stdout
    done = command("sim", FILES[2], "--inputs", "-", "--record", path, stdin=lines.encode())
    assert json.loads(done.stdout)["winner"] == 0
    assert ttycade.read_replay(path, game=WORDS).inputs == inputs


def test_a_replay_that_ends_in_cell_zero_is_whole():
    header, click, _ = objects_of(record(MINES, [(5, 0, "flag", "tap", (0, 0))]))[:3]
    assert (header["version"], header["values"], click) == (2, True, [5, 0, [0, 0], 6])
    assert decode(packed(header, click)).status == "unfinished"


@pytest.mark.parametrize("value", ["text", (1,), (-1, 0), (4096, 0), (True, 0), 7], ids=repr)
def test_a_bad_cell_is_refused(value):
    with pytest.raises(ValueError, match="takes a cell"):
        ttycade.start(MINES).apply("open", value=value)
    with pytest.raises(ReplayError, match="damaged"):
        play(decode(record(MINES) + packed([0, 0, value, 5])), MINES)


@pytest.mark.parametrize(
    "value", [None, "", "x" * 201, "a\nb", "\x1b[2J", "\ud800", (1, 1)], ids=ascii
)
def test_bad_text_is_refused(value):
    with pytest.raises(ValueError, match="1 to 200 characters"):
        ttycade.start(WORDS, players=2).apply("word", value=value)


def test_the_hints_name_the_button_of_an_action_with_no_key():
    by_mouse = replace(MINES, keys={})
    text = screen_text(by_mouse, viewers=(0,))
    assert "open       Click" in text and "flag Right-click" in text
    no_flags = replace(by_mouse, unused_actions=lambda setup: ["flag"])
    assert "Right-click" not in screen_text(no_flags, viewers=(0,))
    layout = keymaps.default_layouts(MINES)["solo"]
    assert keymaps.control_labels(MINES, layout, "flag") == ["F", "Right-click"]
