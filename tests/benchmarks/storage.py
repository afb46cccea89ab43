"""How long each screen waits for the database, with all the games on one leaderboard.

One player has them all, or else each player has twenty.
"""

import contextlib
import random
import tempfile
import time
from itertools import product
from pathlib import Path
from unittest.mock import Mock

from ttycade.ranking import Leaderboard
from ttycade.store import library, scores
from ttycade.store.database import Database
from ttycade.store.index import matches, rows
from ttycade.store.paths import Paths
from ttycade.store.records import Entry
from ttycade.store.results import MatchResult, Result, Seat

BOARD = Leaderboard("tetris", "marathon", "", "score")
FEW, MANY = 10_000, 100_000
MATCHES, RIVALS = 30_000, 200


def measure() -> dict[str, str]:
    few, many = _times(FEW), _times(MANY)
    return {
        f"Storage, {MANY:,} games: {label}": f"{ms:.1f} ms ({ms / few[label]:.1f} times {FEW:,})"
        for label, ms in many.items()
    } | {f"Ratings, {MATCHES:,} matches: {label}": f"{ms:.1f} ms" for label, ms in _ratings()}


def _ratings():
    """Duels among RIVALS players of one game."""
    dice = random.Random(0)

    def add(sql, number, played):
        pair = enumerate(dice.sample(range(RIVALS), 2), 1)
        seats = [Seat(f"player {each}", "", place) for place, each in pair]
        matches.replace(sql, f"match-{number}", MatchResult("tetris", played, None, True, seats))

    def cpu_ms(change):
        started = time.process_time()
        database.write(change)
        while database.read(matches.next_uncounted):
            database.write(matches.count)
        return 1000 * (time.process_time() - started)

    with (
        tempfile.TemporaryDirectory() as home,
        contextlib.closing(database := Database(Paths.under(Path(home)))),
    ):
        database.write(lambda sql: [add(sql, number, number) for number in range(MATCHES)])
        yield "counting them all", cpu_ms(lambda sql: None)
        yield "a new result", cpu_ms(lambda sql: add(sql, "new", MATCHES))
        yield (
            "a result that is 100 matches late",
            cpu_ms(lambda sql: add(sql, "late", MATCHES - 100.5)),
        )


def _times(games):
    """Each is the worst of its cases, and of the three folders."""
    times = {}
    for status, players in (("finished", 1), ("unfinished", 1), ("finished", games // 20)):
        with (
            tempfile.TemporaryDirectory() as home,
            contextlib.closing(Database(Paths.under(Path(home)))) as database,
        ):
            database.write(_fill, games, status, players)
            for label, query, *arguments in _cases(games):
                ms = min(_ms(database, query, arguments) for _ in range(3))
                times[label] = max(ms, times.get(label, 0))
    return times


def _cases(games):
    for offset in (0, games - 100):
        yield "open a board", _open_board, None, offset
        yield "open a personal board", _open_board, "ann", offset
    yield "open a board of each player's best", _standings, BOARD, None, 100, 0, True
    yield "statistics", _statistics
    yield "statistics of a figure", _history, BOARD, "ann", 200, "Score"
    for order, which, game in product(library.ORDERS, library.FILTERS, (None, "tetris", "snake")):
        yield f"replay list by {order}, {which}", _page, which, order, "ann", game, 200, 0
    for order in library.ORDERS:
        yield "replay list, last page", _page, "all", order, "ann", None, 200, games - 200
    for game in (None, "snake"):
        yield "Continue", library._list, library.UNFINISHED, "date", "ann", game, 20, 0
    yield "the placing of the worst score", scores.placing, BOARD, "worst"
    for quota in (1, 1 << 60):
        yield "the quota check", library.evict, "ann", quota


_scores = scores.Scores(Mock(), Mock(), {})
_standings, _history = _scores.standings.within, _scores.history.within


def _page(sql, which, *request):
    return library._list(sql, f"WHERE {library.FILTERS[which]}", *request)


def _open_board(sql, account, offset):
    return scores._in_use(sql), _standings(sql, BOARD, account, 100, offset)


def _statistics(sql):
    own = [each for each in scores._in_use(sql) if scores._top(sql, each, "ann", 1)]
    return own, _history(sql, BOARD, "ann", 200)


def _ms(database, query, arguments):
    """In CPU time, so that a busy machine does not count. Nothing is in SQLite's own cache."""
    database.close()
    started = time.process_time()
    database.read(query, *arguments)
    return 1000 * (time.process_time() - started)


def _fill(sql, games, status, players):
    dice = random.Random(0)
    sql.execute("PRAGMA cache_size = -200000")
    for number in range(games):
        replay = f"tetris-{20300101 + number // 100}-{dice.getrandbits(40):010x}"
        replay, score = (replay, dice.randrange(1, 10**6)) if number else ("worst", 0)
        account = f"player {number % players}" if number % players else "ann"
        played, kind = 2e9 + number, (BOARD.game, BOARD.mode, "", "", 1, status, None)
        entry = Entry(replay, account, "Ann", *kind, score, 5, dice.randrange(10**6), played, 900)
        rows.put(sql, replay, Result([entry], {BOARD: score} if status == "finished" else {}))
