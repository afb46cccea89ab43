"""The earlier names of what is in leaderboards.py, until the arcade has moved to the Store."""

from ttycade.ranking import Leaderboard
from ttycade.ranking import leaderboards_for as boards_for
from ttycade.store.leaderboards import history, in_use, placing, played_by, standings, top
from ttycade.store.records import Score, Standings

__all__ = [
    "Leaderboard",
    "Score",
    "Standings",
    "boards_for",
    "history",
    "in_use",
    "placing",
    "played_by",
    "standings",
    "top",
]
