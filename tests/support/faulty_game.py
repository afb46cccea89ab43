"""Installing a game for the processes that a test starts."""

FAULTY = """
from dataclasses import replace

from ttycade import Game
from ttycade_games.twenty48 import SPEC as MODEL


class Faulty(Game):
    moves = 0

    def apply(self, now_ms, seat, action, edge):
        self.moves += 1 // (action != "down")

    def facts(self):
        return [{"score": self.moves, "moves": self.moves}]

    def outcome(self):
        return None


SPEC = replace(
    MODEL,
    id="faulty",
    create=lambda setup: Faulty(),
    draw=lambda game, canvas, view: canvas.text(0, 5, f"Score {game.moves}"),
    size=lambda game: (40, 10),
)
"""


def install_faulty_game(folder):
    """A game that crashes on the down arrow. Returns the environment that finds it."""
    (info := folder / "faulty-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[ttycade.games]\nfaulty = faulty:SPEC\n")
    (folder / "faulty.py").write_text(FAULTY)
    return {"PYTHONPATH": str(folder)}
