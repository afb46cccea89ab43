"""What makes a game quick to write: the beat, turns, bots in tests, folders and new rules."""

import json
import runpy
import sys
from dataclasses import dataclass, replace

import pytest

import ttycade
from ttycade import Board, Game, GameSpec, Grid, Mode, Option, Outcome, SideBySide, ranking
from ttycade.cli.app import run as command
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.testing import Terminal, screen_text


class Beats(Board):
    tick_ms = 50

    def __init__(self):
        self.times = []

    def apply(self, now_ms, action, edge):
        self.tick_ms = 20

    def tick(self, now_ms):
        self.times.append(now_ms)

    def fire(self):
        raise AssertionError("a gun, and no timer")

    def facts(self):
        return {"score": 0, "times": self.times}


class OwnTimers(Beats):
    def due_ms(self):
        return super().due_ms()

    def fire(self, now_ms):
        raise AssertionError("it has no timer")


@dataclass
class Marks(Game):
    seats: list

    def apply(self, now_ms, seat, action, edge, value=None):
        self.seats.append([seat, value])

    def facts(self):
        return [{"score": 0, "seats": self.seats}] * 2

    def outcome(self):
        return Outcome(places=(1, 1)) if len(self.seats) == 4 else None


class Turns(Marks):
    def turn(self):
        return len(self.seats) % 2


class Steers(Marks):
    def turn(self, way):
        raise AssertionError("it is the game's own")


class Counts(Marks):
    turn = 1


def draw(pane, canvas, view):
    Grid(canvas, 3, 3, view.theme, clickable=True).put(2, 1, "@")


SOLO = GameSpec(
    id="beats",
    title="Beats",
    create=lambda setup: SideBySide([Beats()]),
    draw=draw,
    size=lambda pane: (20, 10),
    actions={"mark": "mark", "say": "say"},
    keys={"mark": "f1"},
)
DUEL = replace(
    SOLO,
    create=lambda setup: Turns([]),
    versus_keys=[{"mark": "f3"}, {"mark": "f4"}],
    clicks={"mark": "left"},
    text_action="say",
    modes=[Mode("alone", players=[1]), Mode("together", players=[2], cooperative=True)],
)


@pytest.fixture(autouse=True)
def own_catalog(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    with catalog.selected(catalog.selection()):
        yield


def test_the_beat_is_steady_and_may_change():
    result = ttycade.simulate(SOLO, inputs=[(110, 0, "mark")], until_ms=160)
    assert result["seats"][0]["times"] == [50, 100, 120, 140, 160]


def test_a_game_with_timers_of_its_own_gets_no_beat():
    spec = replace(SOLO, create=lambda setup: SideBySide([OwnTimers()]))
    assert ttycade.simulate(spec, until_ms=160)["seats"][0]["times"] == []


@pytest.mark.parametrize(("game", "second"), [(Turns, 1), (Steers, 0), (Counts, 0)])
def test_clicks_and_lines_go_to_the_seat_whose_turn_it_is(game, second):
    terminal = Terminal(replace(DUEL, create=lambda setup: game([])), players=2)
    for _ in range(2):
        terminal.click(*terminal.find("@"))
    terminal.type("Hi there\nyo\n")
    played = [[0, [2, 1]], [second, [2, 1]], [0, "Hi there"], [second, "yo"]]
    assert terminal.result()["seats"][0]["seats"] == played
    assert "win!" in terminal.text() and "A draw" not in terminal.text()


def test_a_terminal_plays_keys_as_a_script_does():
    terminal = Terminal("tetris", seed=3)
    terminal.hold("left")
    terminal.advance(5000)
    terminal.release("left")
    terminal.press("p", "space")
    inputs = [(0, 0, "left", "press"), (5000, 0, "left", "release"), (5000, 0, "hard")]
    assert terminal.result() == ttycade.simulate("tetris", seed=3, inputs=inputs)


def test_a_run_is_drawn_as_it_stands():
    (run := ttycade.start("2048", seed=2)).apply("left")
    assert screen_text(run) == screen_text("2048", seed=2, inputs=[(0, 0, "left")])
    assert screen_text(run) != screen_text("2048", seed=2)


def test_the_number_of_players_chooses_a_mode_or_names_it():
    assert resolve(DUEL, players=2).mode == "together"
    with pytest.raises(ValueError, match="or the mode together"):
        resolve(DUEL, players=2, options={"mode": "alone"})


def test_bots_play_the_same_from_python_and_the_command(capsys):
    assert command(["sim", "snake", "--bots", "easy,best", "--seed", "4", "--until", "3000"]) == 0
    result = ttycade.simulate("snake", seed=4, players=2, bots=["easy", "best"], until_ms=3000)
    assert json.loads(capsys.readouterr().out) == result
    assert result != ttycade.simulate("snake", seed=4, players=2, until_ms=3000)
    for bots in (["best"], ["best", "clever"], "best"):
        with pytest.raises(ValueError, match="bot"):
            ttycade.simulate("snake", players=2, bots=bots)


@pytest.mark.filterwarnings("error")
def test_a_new_game_passes_its_own_tests_and_is_never_replaced(tmp_path, capsys):
    assert command(["new", "star-fall"]) == 0
    sys.path.append(str(tmp_path / "star-fall"))
    tests = runpy.run_path("star-fall/test_star_fall.py")
    assert len([test() for name, test in tests.items() if name.startswith("test_")]) == 3
    assert command(["sim", "star-fall", "--until", "60000"]) == 0
    assert '"over": true' in capsys.readouterr().out
    assert command(["new", "star-fall"]) == command(["new", "tetris"]) == 1


@pytest.mark.parametrize("word", ["./pack", "pack/", "pack/__init__.py", "pack/game.py"])
def test_a_package_is_played_with_its_relative_imports(word, tmp_path):
    assert command(["new", "made"]) == 0
    (folder := tmp_path / "pack").mkdir()
    (tmp_path / "made" / "made.py").rename(folder / "rules.py")
    (folder / "game.py").write_text("from .rules import SPEC")
    (folder / "__init__.py").write_text("from .game import SPEC")
    assert catalog.from_command_line(word).id == "made"
    assert not (folder / "__pycache__").exists()


def test_new_rules_have_new_leaderboards_only_if_the_game_asks():
    def leaderboard(version, **changes):
        spec = replace(SOLO, rules_version=4, **changes)
        return ranking.leaderboards_for(spec, resolve(spec)._replace(rules_version=version))[0]

    first, old, new, newer = (leaderboard(n, new_leaderboards=[3]) for n in (1, 2, 3, 4))
    assert first == old == leaderboard(4) != new == newer
    assert (old.key, old.title) == ("beats\tstandard\t\tscore\t", "standard")
    assert new.title == "standard, rules 3"
    for each in (new, new._replace(inverted=True, daily="2030-01-01")):
        assert ranking.Leaderboard.from_key(each.key, "") == each


def test_an_old_replay_says_what_the_game_has_lost():
    def spec(name, *options):
        return replace(SOLO, modes=[Mode(name, options=options)])

    ttycade.start(spec("calm", Option("wind", 1, range(3)))).save("a.replay")
    replay = ttycade.read_replay("a.replay", game=spec("calm", Option("wind", 2, range(3))))
    assert replay.result()["options"]["wind"] == 1
    for changed, lost in [(spec("calm"), "option 'wind'"), (spec("quiet"), "mode 'calm'")]:
        with pytest.raises(ValueError, match=f"recorded with the {lost}, which this version"):
            ttycade.read_replay("a.replay", game=changed)
