"""What the home screen costs in a large, old arcade, and how often an idle host of one wakes.

The rows are written directly. The player who is measured has played every daily.
"""

import contextlib
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import trio
import trio.testing

from tests.support.hosting import Host
from tests.support.in_memory import open_arcade
from ttycade import contests
from ttycade.arcade.menus import score_index
from ttycade.arcade.menus.home_news import HomeNews
from ttycade.contests import DAY
from ttycade.engine import catalog
from ttycade.ranking import Leaderboard
from ttycade.store import contest_files, news
from ttycade.store.database import Database
from ttycade.store.index import attempts
from ttycade.store.notice_board import KEPT_LINES
from ttycade.store.paths import Paths

BOARD = Leaderboard("tetris", "marathon", "", "score")
PLAYERS, GAMES, DAYS = 10_000, 100_000, 365
DAILY_PLAYERS, CHALLENGES_A_DAY = 30, 20
IDLE_SECONDS = 10


def measure() -> dict[str, str]:
    with tempfile.TemporaryDirectory() as temporary:
        empty, young, old = folders = [Path(temporary, name) for name in ("empty", "young", "old")]
        for folder in folders:
            folder.mkdir()
        times = []
        for folder, share in ((young, 10), (old, 1)):
            with contextlib.closing(Database(Paths.under(folder / "home"))) as database:
                database.write(_fill, PLAYERS // share, GAMES // share, DAYS // share)
            clock = trio.testing.MockClock(autojump_threshold=0)
            times.append(trio.run(_times, folder / "home", clock=clock))
        figures = {
            label: f"{ms:.1f} ms ({times[0][label]:.1f} ms with a tenth of the history)"
            for label, ms in times[1].items()
        }
        wakes = f"{_wakes(old):.1f} a second ({_wakes(empty):.1f} with an empty data folder)"
        return figures | {"Wake-ups of an idle host with open contests": wakes}


async def _times(home):
    """The median of five, in CPU time, so that a busy machine does not count."""
    times = {}

    async def program(user):
        cases = {
            "The home screen's queries, and making its lines": HomeNews(user).read,
            "The leaderboards' index": lambda: score_index._rows(user),
        }
        for label, read in cases.items():
            runs = []
            for _ in range(5):
                started = time.process_time()
                await read()
                runs.append(1000 * (time.process_time() - started))
            times[label] = sorted(runs)[2]

    async with open_arcade(home, hosted=True) as arcade:
        await (await arcade.enter("p0", program)).gone.wait()
    return times


def _wakes(folder):
    """Of all its threads, as Linux counts them."""

    def count():
        tasks = Path(f"/proc/{host.process.pid}/task").glob("*/status")
        lines = (line for task in tasks for line in task.read_text().splitlines())
        return sum(int(line.split()[1]) for line in lines if line.startswith("voluntary"))

    with Host(folder) as host:
        time.sleep(15)  # until its idle threads have ended
        before = count()
        time.sleep(IDLE_SECONDS)
        return (count() - before) / IDLE_SECONDS


def _fill(sql, players, games, days):
    dice, now = random.Random(0), time.time()
    sql.execute("PRAGMA cache_size = -200000")
    accounts = [f"p{number}" for number in range(players)]
    for account in accounts:
        sql.put("players", account, account, "local", None, False, account, False, None)
        sql.put("last_seen", account, now - dice.random() * days * DAY)
    for number in range(games):
        replay, account = f"tetris-{number}", dice.choice(accounts)
        played, score = now - days * DAY * (1 - number / games), dice.randrange(10**6)
        kind = BOARD.game, BOARD.mode, "", "", 1, "finished", None
        sql.put("games", replay, account, account, *kind, score, 5, 9000, played, 900, False)
        sql.put("scores", replay, BOARD.key, account, score, played)
    for day in range(days, -1, -1):
        for contest, entrants in _contests_of(now - day * DAY, accounts, dice):
            closed = contest.closes <= now
            contest_files.put_rows(sql, replace(contest, settled=closed))
            for account in entrants if closed else entrants[1:]:
                attempts.begin(sql, contest.id, account, replay := f"{contest.id}-{account}")
                row = replay, contest.leaderboard.key, account, dice.randrange(1000), contest.opens
                sql.put("attempt_scores", *row)
            if closed:
                about, two = (
                    (contest.id, f"{contest.kind} closed", "One beat another"),
                    entrants[:2],
                )
                news.post(sql, *about, accounts=two, at=contest.closes)
    sql.execute("UPDATE contest_attempts SET state = 'over'")
    for number in range(KEPT_LINES):
        sql.put(
            "notice_board", None, dice.choice(accounts), now - KEPT_LINES + number, "word " * 20
        )


def _contests_of(moment, accounts, dice):
    """A day's, each with those who play it. The measured player is in one of its challenges."""
    day, specs = contests.day_of(moment), catalog.games()
    for spec in specs:
        yield contests.daily(spec, day), [accounts[0], *dice.sample(accounts[1:], DAILY_PLAYERS)]
    for number in range(CHALLENGES_A_DAY):
        pair = dice.sample(accounts[1:], 2) if number else [accounts[0], dice.choice(accounts[1:])]
        when = moment, moment + contests.CHALLENGE_DAYS * DAY
        challenge = contests.new(f"challenge-{day}-{number}", "challenge", specs[0], {}, *when)
        yield replace(challenge, entrants=tuple(reversed(pair))), pair
