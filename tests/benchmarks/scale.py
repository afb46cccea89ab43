"""What screens and commands cost at a usual size and at ten times it, in CPU time and memory.

The arcade's rows are written directly. The player who is measured has played every daily.
"""

import contextlib
import random
import subprocess
import sys
import tempfile
import time
import tracemalloc
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import Mock, patch

import trio
import trio.testing

from tests.benchmarks.replays import tetris
from tests.support.data_folders import Folder
from tests.support.hosting import Host
from tests.support.in_memory import MemoryTerminal, open_arcade
from ttycade import contests
from ttycade.arcade.contests import dailies, lists, members, points, standings
from ttycade.arcade.menus import score_index
from ttycade.arcade.menus.home_news import HomeNews
from ttycade.arcade.online import lobby
from ttycade.contests import DAY
from ttycade.engine import catalog
from ttycade.ranking import Leaderboard
from ttycade.remote.commands import parse
from ttycade.store import clock, contest_files, name_index, news
from ttycade.store.database import Database
from ttycade.store.index import attempts
from ttycade.store.notice_board import KEPT_LINES
from ttycade.store.paths import Paths

BOARD = Leaderboard("tetris", "marathon", "", "score")
SIZES = {"usual": (100, 30), "members": (1000, 30), "history": (100, 300)}  # members, days
# Late in the last month: its season is nearly full, and the site has it by the real clock too.
NOW = contests.start_of(contests.month_after(time.strftime("%Y-%m"), -1) + "-28") + DAY / 2
GAMES, CLIP_MINUTES, IDLE_SECONDS = 200, 0.5, 10
# A command, and then its CPU time and its peak memory. A child's rusage has its parent's peak.
MEASURED = """
import atexit, os, pathlib, runpy, sys
def report():
    peak = pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    print(sum(os.times()[:4]), peak, file=sys.stderr)
atexit.register(report)
runpy.run_module("ttycade", run_name="__main__")
"""


def measure() -> dict[str, str]:
    figures = {}
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        for name, size in SIZES.items():
            home = root / name / "home"
            with patch.object(clock, "now", Mock(return_value=NOW)):
                with contextlib.closing(Database(Paths.under(home))) as database:
                    database.write(_fill, *size)
                mock_clock = trio.testing.MockClock(autojump_threshold=0)
                found = trio.run(_screens, home, size[0], clock=mock_clock)
            found["site"] = _command(home, "site", home / "site")
            for label, figure in found.items():
                figures.setdefault(label, []).append(f"{name} {figure}")
        for times in (1, 10):
            folder = Folder(home := root / str(times))
            for number in range(GAMES * times):
                folder.record(f"p{number % (10 * times)}", moves=100, seed=number)
            (replay := home / "game.replay").write_bytes(tetris(CLIP_MINUTES * times))
            commands = {"admin rebuild": ("admin", "rebuild")}
            for kind in ("gif", "html", "cast"):
                commands[f"export {kind}"] = "export", replay, "-o", home / f"game.{kind}"
            for label, command in commands.items():
                figures.setdefault(label, []).append(f"x{times} {_command(home, *command)}")
        _command(root / "usual" / "home", "admin", "cup", "Cup", "--round", "2048")
        (empty := root / "empty").mkdir()
        figures["Wake-ups a second of an idle host"] = [
            f"with an open cup {_wakes(root / 'usual'):.1f}",
            f"with an empty data folder {_wakes(empty):.1f}",
        ]
    return {label: "; ".join(parts) for label, parts in figures.items()}


def _command(home, *arguments):
    argv = sys.executable, "-P", "-c", MEASURED, *arguments
    done = subprocess.run(argv, env={"TTYCADE_HOME": str(home)}, capture_output=True, check=True)
    seconds, peak_kb = map(float, done.stderr.split()[-2:])
    return f"{seconds:.1f} s, {peak_kb / 1024:.0f} MB"


class LongestStep(trio.abc.Instrument):
    """Calls to the database are made in line here, so this is the longest that others wait."""

    seconds = 0.0

    def before_task_step(self, task):
        self._began = time.process_time()

    def after_task_step(self, task):
        self.seconds = max(self.seconds, time.process_time() - getattr(self, "_began", 1e9))


class Unread(MemoryTerminal):
    def write(self, data):
        pass


async def _screens(home, member_count):
    """Each is run until it waits for a key. A fifth of the members are on, some in rooms."""
    figures = {}

    async def cost(case):
        trio.lowlevel.add_instrument(steps := LongestStep())
        began = time.process_time()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(case)
            await trio.testing.wait_all_tasks_blocked()
            nursery.cancel_scope.cancel()
        trio.lowlevel.remove_instrument(steps)
        return 1000 * (time.process_time() - began), 1000 * steps.seconds

    async def printed(user, line):
        command, parameters = parse(line)
        async for _ in command.output()(user.store, user.account, **parameters):
            pass

    async def wait(user):
        if int(user.account[1:]) % 4 == 1:
            lobby.enter_named_room(user, user.name)
        await trio.sleep_forever()

    async def program(user):
        store = user.store
        for label, case in {
            "home screen": HomeNews(user).read,
            "leaderboards": partial(score_index._rows, user),
            "members": partial(members.show, user),
            "lobby": partial(lobby.show, user),
            "checking a name": partial(store.players.require_free, "newcomer"),
            "dailies, with the streak": partial(dailies.show, user),
            "one daily": partial(standings.show, user, (await store.contests.dailies())[0]),
            "challenges and cups": partial(lists.show, user),
            "season": partial(points.show_season, user),
            **{line: partial(printed, user, line) for line in ("contests", "news", "replays")},
        }.items():
            ms, longest = min([await cost(case) for _ in range(3)])
            tracemalloc.start()
            await cost(case)
            peak_kb = tracemalloc.get_traced_memory()[1] / 1024
            tracemalloc.stop()
            figures[label] = f"{ms:.1f} ms ({longest:.1f} at once), {peak_kb:.0f} KB"
        clock.now.return_value += 60 * DAY
        ms, longest = await cost(store.contests.settle)
        assert not await store.contests._has_closed()
        figures["settling after 60 days"] = f"{ms:.1f} ms ({longest:.1f} at once)"

    async with open_arcade(home, hosted=True) as arcade:
        for number in range(1, member_count // 5):
            await arcade.enter(f"p{number}", wait, terminal=Unread(), address=str(number))
        await (await arcade.enter("p0", program, terminal=Unread())).gone.wait()
    return figures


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


def _fill(sql, players, days):
    """Each member plays a game a day, and the measured player eleven."""
    dice, now, games = random.Random(0), NOW, (players + 10) * days
    sql.execute("PRAGMA cache_size = -200000")
    accounts = [f"p{number}" for number in range(players)]
    for account in accounts:
        sql.put("players", account, account, "local", None, False, account, False, None)
        sql.put("last_seen", account, now - dice.random() * days * DAY)
    name_index.update(sql)
    for number in range(games):
        replay = f"tetris-{number}"
        account = accounts[max(0, number % (players + 10) - 10)]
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
    """A day's, each with those who play it. A third play each daily, and a tenth send a challenge.

    The measured player is in one of those.
    """
    day, specs = contests.day_of(moment), catalog.games()
    for spec in specs:
        yield (
            contests.daily(spec, day),
            [accounts[0], *dice.sample(accounts[1:], len(accounts) // 3)],
        )
    for number in range(len(accounts) // 10):
        pair = dice.sample(accounts[1:], 2) if number else [accounts[0], dice.choice(accounts[1:])]
        when = moment, moment + contests.CHALLENGE_DAYS * DAY
        challenge = contests.new(f"challenge-{day}-{number}", "challenge", specs[0], {}, *when)
        yield replace(challenge, entrants=tuple(reversed(pair))), pair
