"""`play --watch`: a saved file is put back at the same instant."""

import sys

import trio

from tests.support.in_memory import MemoryTerminal
from tests.support.manual import DOCS, code_blocks
from ttycade.config.settings import Settings
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.gameplay.reloading import Reloader
from ttycade.runtime.session import Session
from ttycade.testing import Terminal

GAME = """\
from ttycade import Board, GameSpec, SideBySide
from .prices import WORTH

class Till(Board):
    tick_ms, seconds = 1000, 0
    def apply(self, now_ms, action, edge):
        self.score += WORTH
        self.over = self.score > 100
    def tick(self, now_ms):
        self.seconds += 1
    def facts(self):
        return {"score": self.score}

SPEC = GameSpec(
    id="till", title="Till", actions={"add": "add"}, keys={"add": "a"}, size=lambda till: (30, 9),
    create=lambda setup: SideBySide([Till()]),
    draw=lambda till, canvas, view: canvas.text(0, 0, f"Score {till.score} at {till.seconds}."),
)
"""


async def test_a_save_replays_the_inputs_under_the_new_code(tmp_path, autojump_clock, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.chdir(tmp_path)
    (game := tmp_path / "till.py").write_text(GAME)
    (prices := tmp_path / "prices.py").write_text("WORTH = 1")
    terminal = MemoryTerminal()

    def load(seed):
        return (spec := catalog.reloaded(str(game))), resolve(spec, seed)

    async def shows(*texts, after=0.1):
        await trio.sleep(after)
        screen = "\n".join(terminal.emulator.screen.display)
        assert all(text in screen for text in texts), screen

    reloader = Reloader(game, load, Settings(), seed=1, bot=None, record=None)
    session = Session(terminal)
    with catalog.selected(catalog.selection()):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(session.run, lambda: reloader.run(session))
            await shows("Score 0 at 0.")
            terminal.send("a", "a")
            await shows("Score 2 at 5.", after=5)
            prices.write_text("WORTH = 10")
            await shows("Score 20 at 5.")
            prices.write_text("\nWORTH = (")
            await shows("prices.py:2: SyntaxError")
            await trio.sleep(60)
            prices.write_text("WORTH = None")
            await shows("till.py:7, in apply: TypeError")
            prices.write_text("WORTH = 200")
            await shows("Play again?")
            prices.write_text("WORTH = 3")
            await shows("Score 6 at 5.")
            terminal.send("a", "p")
            await shows("Paused")
            game.write_text(GAME.replace("Score", "Takings"))
            await shows("Paused", after=10)
            terminal.send("p")
            await shows("Takings 9 at 5.")
            terminal.send("r")
            await shows("Takings 0 at 0.")
            terminal.send("q")


def test_the_guide_opens_with_a_real_time_game_of_thirty_lines(tmp_path):
    source = code_blocks(DOCS / "writing-a-game.md", "python")[0]
    assert len(source.splitlines()) <= 30
    (path := tmp_path / "catch.py").write_text(source)
    terminal = Terminal(catalog.from_file(path))
    terminal.advance(1500)
    assert "Score 1" in terminal.text()
    terminal.advance(1500)
    assert "Play again?" in terminal.text()
