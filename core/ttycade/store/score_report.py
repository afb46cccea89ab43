"""Rows of a leaderboard as the `scores` command prints them."""

import json
import textwrap
from datetime import datetime

from ttycade.graphics.text import duration, padded
from ttycade.ranking import Leaderboard
from ttycade.store.clock import iso_time
from ttycade.store.records import ScorePage


def as_json(leaderboard: Leaderboard, page: ScorePage, offset: int) -> str:
    """Items of an array, without its brackets."""
    names = "game", "mode", "difficulty", "ranking", "daily"
    rows = (
        {
            **{name: getattr(leaderboard, name) for name in names},
            **({"rules": leaderboard.rules} if leaderboard.rules else {}),
            "rank": rank,
            **score._asdict(),
            "played": iso_time(score.played),
            "records": page.records,
            "average": round(page.average, 2),
        }
        for rank, score in enumerate(page.scores, offset + 1)
    )
    return textwrap.indent(",\n".join(json.dumps(row, indent=2) for row in rows), "  ")


def as_text(leaderboard: Leaderboard, page: ScorePage, offset: int) -> str:
    totals = f"records {page.records}, average {leaderboard.text(page.average)}"
    heading = f"{leaderboard.game} {leaderboard.title} ({totals})"
    lines = [] if offset else [f"{heading}, dates in {datetime.now().astimezone():%Z}"]
    for rank, score in enumerate(page.scores, offset + 1):
        second = duration(score.ms) if leaderboard.ranking == "score" else f"score {score.score}"
        level = "" if score.level is None else f"level {score.level}"
        lines.append(
            f"{rank:3} {padded(score.name, 16)} {leaderboard.text(score.value):>9} {second:>12} "
            f"{level:8} {datetime.fromtimestamp(score.played):%Y-%m-%d} {score.replay}"
        )
    return "".join(f"{line}\n" for line in lines)
