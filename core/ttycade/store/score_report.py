"""The leaderboards as text or JSON, for the command line and for SSH."""

import contextlib
import json
from datetime import UTC, datetime

from ttycade.graphics.text import duration, padded
from ttycade.store import boards, indexing
from ttycade.store.database import Database, Sql
from ttycade.store.paths import Paths


def report_from(paths: Paths, game: str | None, as_json: bool, limit: int) -> str:
    """For a worker process, which needs a connection of its own."""
    with contextlib.closing(Database(paths)) as database:
        database.refill = lambda: indexing.catch_up(database)
        return database.read(report, game, as_json, limit)


def report(sql: Sql, game: str | None, as_json: bool, limit: int) -> str:
    tables = [
        (board, boards.standings(sql, board, None, limit)) for board in boards.in_use(sql, game)
    ]
    if as_json:
        rows = [
            {
                **board._asdict(),
                "rank": rank,
                **score._asdict(),
                "played": datetime.fromtimestamp(score.played, UTC).isoformat(timespec="seconds"),
                "records": standings.records,
                "average": round(standings.average, 2),
            }
            for board, standings in tables
            for rank, score in enumerate(standings.scores, 1)
        ]
        return json.dumps(rows, indent=2)
    lines = []
    for board, standings in tables:
        average = board.text(standings.average)
        lines += [
            "",
            f"{board.game} {board.title} (records {standings.records}, average {average})",
        ]
        for rank, score in enumerate(standings.scores, 1):
            second = duration(score.ms) if board.ranking == "score" else f"score {score.score}"
            level = "" if score.level is None else f"level {score.level}"
            lines.append(
                f"{rank:3} {padded(score.name, 16)} {board.text(score.value):>9} {second:>12} "
                f"{level:8} {datetime.fromtimestamp(score.played):%Y-%m-%d} {score.replay}"
            )
    return "\n".join(lines[1:]) or "No scores yet."
