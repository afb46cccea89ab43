"""An author's slip is blamed on their own line, in plain words: in play, and in `check_game`."""

import re

import pytest

from ttycade import simulate
from ttycade.engine import catalog
from ttycade.testing import Terminal, check_game

GAME = """\
import datetime, random, time
from ttycade import *
START = time.time()
class Sky(Board):
    tick_ms = 100
    def __init__(self, setup):
        self.random = Generator(setup.seed)
        self.x = 0
    def apply(self, now_ms, action, edge):
        self.x += 1
    def tick(self, now_ms):
        self.score += 1
        self.won = self.over = self.score == 200
    def facts(self):
        return {"score": self.score, "won": self.won}
    # more
class Field(Game):
    def __init__(self, setup): pass
    def apply(self, now_ms, seat, action, edge): pass
    def facts(self): return [{"score": 0}]
    def outcome(self): return None
def draw(sky, canvas, view):
    pass
def size(sky):
    return 20, 10
def bot(game, seat, level, now_ms, generator):
    return [(500, "left")]
SPEC = GameSpec(
    id="sky",
    title="Sky",
    create=lambda setup: SideBySide([Sky(setup)]),
    draw=draw,
    size=size,
    actions={"left": "move"},
    keys={"left": "a"},
    bot=bot,
    # field
)
"""
CREATE = "create=lambda setup: SideBySide([Sky(setup)])"
ON_A_FIELD = {CREATE: "create=Field"}
GRID = "Grid(canvas, 2, 2, view.theme)"


def drawing(line, words):
    return {"view):\n    pass": f"view):\n    {line}"}, line, words


def rule(line, words):
    return {"self.x += 1": line}, line, words


def method(line, words):
    return {"# more": line}, line, words


def field(line, words):
    return {"# field": f"{line},"}, line, words


def swap(old, new, words, blamed=None, also=()):
    return {old: new, **dict(also)}, blamed or new, words


IN_PLAY_TOO = [
    drawing('canvas.text(5 / 2, 0, "a")', "x must be a whole number, not 2.5: divide with //"),
    drawing('canvas.text(0, 1.5, "a")', "y must be a whole number"),
    drawing('canvas.text("a", 0, 0)', "x must be a whole number, not 'a'"),
    drawing("canvas.text(0, 0, sky.score)", "text must be a string, not 0: use str"),
    drawing('canvas.text(0, 0, ["a"])', "text must be a string"),
    drawing('canvas.text(0, 0, view.theme.block("red"))', "put * before"),
    drawing('canvas.text(0, 0, "a", "red")', "must be a Style, not 'red'"),
    drawing('canvas.text(0, 0, "a", Style("red"))', "colours are None, or 0 to 255"),
    drawing('canvas.text(0, 0, "a", Style((255, 0, 0)))', "colours are None, or 0 to 255"),
    drawing('canvas.text(0, 0, "a", view.theme.ink("pink"))', "no colour 'pink': use red"),
    drawing("canvas.fill(0, 0, 5 / 2, 1)", "width must be a whole number"),
    drawing("canvas.frame(0, 0, 4, 4, view.theme)", "must be a Style"),
    drawing("canvas.centred(5 / 2, 1)", "must be a whole number"),
    drawing('canvas.table([("Score", 3)], view.theme)', "text must be a string, not 3"),
    drawing('canvas.table({"Score": "3"}, view.theme)', "row is (label, value)"),
    drawing("canvas.stamp(0, 0, 2, 2, print, [1])", "use tuples"),
    drawing(f"{GRID}.draw([[0, 1], [1, 0]], lambda *_: None)", "rows cannot hold a list"),
    drawing(f'{GRID}.draw(["ab"], lambda *_: "#")', "look must return (text, style)"),
    drawing(f"{GRID}.put(0, 0, 7)", "text must be a string, not 7"),
    drawing(f'{GRID}.put(0.5, 0, "a")', "must be a whole number"),
    rule("self.random.below(5 / 2)", "below takes a whole number"),
    rule("self.random.choice([])", "nothing to choose from"),
    rule("self.y += 1", "no attribute 'y'"),
    swap("Generator(setup.seed)", "Generator(setup)", "takes setup.seed"),
    swap("self.x = 0", 'setup.number("speed")', "no option 'speed'"),
    swap("tick_ms = 100", "tick_ms = 1000 / 60", "use whole milliseconds"),
    swap("def tick(self, now_ms)", "def tick(self)", "tick must take (self, now_ms)"),
    swap("now_ms, action, edge)", "action)", "apply must take (self, now_ms, action, edge)"),
    swap('"score": self.score', '"points": 1', "an int score", "def facts(self):\n"),
    swap('"won": self.won', '"seen": {1}', "but seen is {1}", "def facts(self):\n"),
    swap("self.x = 0", "self.moment = 5", "cannot be 5: rename", "def __init__(self, setup):\n"),
    method("def due_ms(self): return self.x + 1000 / 60", "use whole milliseconds"),
    method("def due_ms(self): return 100", "stuck at 100"),
    method('def figures(self, now_ms): return [("a", "b")]', "figures() gives a dict"),
    method("def figures(self): return {}", "figures must take (self, now_ms)"),
    method("def figures(self, now_ms): return {'a': 1 // (not self.won)}", "by zero"),
    method('def moment(self): return "score"', "bad Moment"),
    method("def milestone(self): return True", "a headline or None"),
    swap("self): return None", "self): return False", "None until the end", also=ON_A_FIELD),
    swap("self): return None", "self): return Outcome(1)", "count from 0", also=ON_A_FIELD),
    swap('return [{"score": 0}]', 'return {"score": 0}', "a list", also=ON_A_FIELD),
    swap("def outcome(self): return None", "", "lacks outcome", "create=", also=ON_A_FIELD),
    swap(CREATE, "create=Sky", "create must return a Game"),
    swap(CREATE, "create=lambda setup: SideBySide(Sky(setup))", "takes a list"),
    swap(CREATE, "create=lambda setup: SideBySide([Sky])", "not their class"),
    swap("def draw(sky, canvas, view)", "def draw(canvas)", "(pane, canvas, view)", "draw=draw"),
    swap("size=size", "size=(20, 10)", "size must be a function"),
    swap("return 20, 10", "return 41 / 2, 10", "in whole numbers", "def size"),
    swap('{"left": "move"}', '["left"]', "names and labels", "actions="),
    swap('keys={"left": "a"}', 'keys={"left": ["a"]}', "with spaces between"),
    swap('keys={"left": "a"}', 'keys={"left": "arrowleft"}', "no key 'arrowleft'"),
    swap('keys={"left": "a"}', 'keys={"a": "left"}', "'a', which is not an action"),
    swap('id="sky"', 'id="My Sky"', "small letters"),
    swap('[(500, "left")]', '["left"]', "a list of (wait_ms, action)", "def bot"),
    swap('[(500, "left")]', '[(0.5, "left")]', "whole milliseconds", "def bot"),
    swap('[(500, "left")]', "None", "return a list", "def bot"),
    swap("# field", 'clicks={"left": "left"},', "edge, value=None)", "def apply"),
    swap(
        "def outcome",
        "def panes(self): return self\n    def outcome",
        "a list",
        "def panes",
        ON_A_FIELD,
    ),
    field('held=("left")', 'like ["left"]'),
    field('held=["lft"]', "'lft', which is not an action"),
    field('versus_keys={"left": "a"}', "a list of two maps"),
    field('modes=Mode("a")', "a list of modes"),
    field('modes=[Mode("a", players=2)]', "players cannot be 2: use a list"),
    field('modes=[Mode("a", players=[2])]', "need versus_keys"),
    field('modes=[Mode("a", rankings=("score"))]', 'like ["score"]'),
    field('modes=[Mode("a", "", Option("n", 1, range(3)))]', "a list of Options"),
    field('modes=[Mode("a", "", [Option("n", 1, (1, 2))])]', "a tuple of words"),
    field('modes=[Mode("a", "", [Option("n", 3, range(3))])]', "its default is refused"),
]
IN_CHECKS = [
    swap('"won": self.won', '"age": int(time.time() - START)', "read the clock"),
    rule("datetime.datetime.now()", "read the clock"),
    rule("random.choice([1, 2])", "use Generator"),
    swap('"won": self.won', '"x": 0.5', "but x is 0.5", "def facts(self):\n"),
    swap("self.x = 0", "self.x, self.f = 0, lambda: 0", "self.f does not", "def __init__"),
    swap("view):\n    pass", "view):\n    canvas.text(99, 99, 'a')", "leaves a canvas", "def draw"),
    swap("self.score += 1", "self.score += 1 + 0 // (199 - self.score)", "ZeroDivisionError"),
    field('modes=[Mode("a", rankings=["coins"])]', "'coins' names no integer fact"),
]


def check(path):
    check_game(catalog.from_file(path), seeds=1, inputs=20)


def play(path):
    terminal = Terminal(spec := catalog.from_file(path))
    terminal.text()
    terminal.press("a")
    terminal.advance(20_000)
    terminal.text()
    simulate(spec, bots=["best"], until_ms=1000)


def written(tmp_path, changes):
    source = GAME
    for old, new in changes.items():
        source = source.replace(old, new, 1)
    (path := tmp_path / "sky.py").write_text(source)
    return path, source


@pytest.mark.parametrize(
    ("way", "changes", "blamed", "words"),
    [(play, *slip) for slip in IN_PLAY_TOO] + [(check, *slip) for slip in IN_PLAY_TOO + IN_CHECKS],
)
def test_a_slip_is_blamed_on_its_line(way, changes, blamed, words, tmp_path):
    path, source = written(tmp_path, changes)
    line = source[: source.index(blamed)].count("\n") + 1
    with pytest.raises(Exception, match=re.escape(words)) as raised:
        way(path)
    # A program gets the game's own error, so then the line is in the traceback.
    lines = [entry.lineno + 1 for entry in raised.traceback if entry.path == path]
    assert re.search(rf"sky\.py:{line}\b", str(raised.value)) or lines[-1:] == [line]


def test_the_game_without_a_slip_plays(tmp_path):
    play(written(tmp_path, {})[0])


@pytest.mark.parametrize(
    ("ending", "missed"),
    [("self.over = False", "the end"), ("self.over = self.score == 200", "a win")],
)
def test_the_check_says_what_it_could_not_reach(ending, missed, tmp_path, monkeypatch):
    monkeypatch.setattr("ttycade.testing.check_in_other_processes", lambda *_: None)
    path, _ = written(tmp_path, {"self.won = self.over = self.score == 200": ending})
    with pytest.warns(UserWarning, match=f"could not reach {missed} of sky"):
        check_game(catalog.from_file(path), seeds=1, inputs=5)
