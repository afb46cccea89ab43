"""kill -9 at random moments of the real program, again and again on one data folder."""

import contextlib
import random
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from tests.benchmarks.kill_judge import RIVAL, SETTINGS, TEAMS, Judge
from tests.support.data_folders import Folder, attempt, finished
from tests.support.hosting import press_until
from tests.support.real_pty import PATIENCE, Pty
from ttycade.config import editing
from ttycade.contests import CHALLENGE_DAYS, DAY, HOUR
from ttycade.engine import catalog
from ttycade.store import clock, leases

ARROWS = ("left", "up", "right", "down")
END = ("p", "up", "enter")
TEAM = {"team": "1,1,2,2"}
# The real command, but contests open and close by a clock that is so many seconds ahead.
PROGRAM = """
import runpy, time
from ttycade.store import clock
clock.now = lambda: time.time() + {}
runpy.run_module("ttycade", run_name="__main__")
"""


def measure(rounds: int = 200) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as home:
        counts = run(Path(home), rounds)
    return {f"kill -9: {label}": str(count) for label, count in sorted(counts.items())}


def run(home, rounds, seed=0):
    """Raises AssertionError, with a note of the round, at the first loss."""
    player = Player(home)
    with patch.object(clock, "now", lambda: time.time() + player.ahead):
        for number in range(rounds):
            doing = list(ROUNDS)[number % len(ROUNDS)]
            try:
                with contextlib.closing(player.folder.database):
                    player.play(doing, random.Random(f"{seed} {number}"), number == rounds - 1)
            except AssertionError as error:
                error.add_note(f"seed {seed}, round {number}, {doing}")
                raise
    return player.counts


class Player:
    def __init__(self, home):
        self.folder, self.counts = Folder(home), Counter()
        self.judge, self.paths = Judge(self.folder), self.folder.paths
        self.ahead = (HOUR - time.time()) % DAY  # so that no day ends by itself
        self.paths.config.write_text(SETTINGS)
        self.folder.players.create(RIVAL, "key")
        self.folder.database.close()

    def play(self, doing, dice, is_last):
        self.dice, judge, drafts = dice, self.judge, self.judge.drafts()
        ROUNDS[doing](self)
        judge.check_processes()
        judge.read_replays()
        judge.check_settings()
        self.counts.update(["rounds", f"rounds while {doing}"])
        self.counts["kills that left a game unindexed"] += bool(leases.pending(self.paths))
        self.counts["kills that left a draft"] += bool(judge.drafts() - drafts)
        if dice.random() < 0.3 or is_last:  # otherwise the next start must recover
            for label, count in judge.check_index().items():
                self.counts[f"{label}, all listed"] = count
        if is_last:  # the next write of its kind takes a draft away
            editing.save(self.paths.config, RIVAL, {("theme",): "light"})
            self.folder.ask(
                lambda store: store.contests.open_cup("Cup", [(catalog.find("2048"), {})])
            )
            assert not judge.drafts(), f"{judge.drafts()} left behind"

    def solo(self, last_keys):
        games = self.judge.games
        replay = next((each for each in reversed(games) if self._is_solo(each)), None)
        resumes = replay and not games[replay].outcome and self.judge.fact(replay, "moves") < 30
        replay = replay if resumes and self.dice.random() < 0.5 else None
        with self._started(*["resume", replay] if replay else ["play", "2048"]) as terminal:
            self._move_and_kill(terminal, replay, last_keys, drawn_early=not replay)

    def _is_solo(self, replay):
        return (header := self.judge.headers[replay]).game == "2048" and not header.contest

    def begin_attempt(self):
        """It is killed as it writes the contest or the replay, or else at its first moves."""
        command = self.dice.choice((["play", "2048", "--daily"], ["challenge", RIVAL, "2048"]))
        with self._started(*command) as terminal:
            if self.dice.random() < 0.6:
                self._kill_as_it_writes(terminal, self.paths.contests, self.paths.replays)
            else:
                self._move_and_kill(terminal, None, ARROWS)

    def go_on_with_attempt(self):
        """Whatever the last kill left, the attempt goes on from its last move, or is refused."""
        judge, (contest, *_) = self.judge, self._open_contests()
        own = (h.id for h in judge.headers.values() if h.contest == contest)
        replay = next(own, None)
        with self._started("contest", contest) as terminal:
            self._move_and_kill(terminal, replay, self.dice.choice((ARROWS, (*END, "y"))))
        if replay and judge.games[replay].outcome:
            with self._started("contest", contest) as terminal:
                assert terminal.expect("Moves|watch|side by side")[0] != "Moves", "a second go"

    def _open_contests(self):
        """By the database alone, which mends nothing. Challenges first, and last the daily."""
        query = "SELECT id FROM contests WHERE kind = 'challenge' AND closes > ?"
        today = time.strftime("daily-2048-%Y-%m-%d", time.gmtime(clock.now()))
        return [*self.folder.read(lambda sql: sql.column(query, clock.now())), today]

    def settle(self):
        """Days pass, and a host has left a match of teams pending. The next start has both to do."""

        async def rival_plays(store):
            for each in contests:
                contest = await store.contests.find(each, RIVAL)
                await finished(await attempt(store, contest, RIVAL), self.dice.randrange(30))

        contests = self._open_contests()
        self.folder.ask(rival_plays)
        self.folder.record(*TEAMS, game="tetris", seed=1 << 100, options=TEAM, end=_top_out)
        self.folder.database.close()
        self.ahead += (CHALLENGE_DAYS + 1) * DAY
        for _ in range(2):
            with self._started() as terminal:
                self._kill_as_it_writes(terminal, self.paths.contests, self.paths.results)

    def play_in_a_team(self):
        """With enough drops the player is out, and a worker plays the rest."""
        command = "play", "tetris", "--players", "4", "--set", f"team={TEAM['team']}"
        with self._started(*command, "--bot", "easy") as terminal:
            press_until(terminal, "space", r"Score +[1-9]")
            score, drops = 0, self.dice.choice((3, 15))
            for _ in range(drops):
                terminal.send("space")
                terminal.drain(0.03)
                score = _counter(terminal, "score", score)
            terminal.drain(self.dice.random() * drops / 3)
            self._kill(terminal, None, "score", score)

    def review(self):
        with self._started("play", "2048") as terminal:
            terminal.expect("Moves")
            terminal.send(*ARROWS * 8, *END)
            terminal.expect("M review")
            terminal.drain(1)  # the results wait for a key that is not one of the game's last
            terminal.send("m")
            terminal.expect("Review|Better")
            terminal.drain(self.dice.random() * 0.6)
            self.counts["reviews killed while at work"] += "Reviewing" in terminal.text()
            assert len(self.judge.processes()) > 1, "its workers are not seen"
            replay = self._kill(terminal, None, "moves", 1)
        assert self.judge.games[replay].outcome, "the end was lost"

    def _started(self, *command):
        program = sys.executable, "-P", "-c", PROGRAM.format(self.ahead)
        return Pty([*program, *command], self.paths.data)

    def _move_and_kill(self, terminal, replay, last_keys, drawn_early=False):
        """A new game that is no attempt is drawn before it has a replay, or takes keys."""
        dice, only_moves = self.dice, set(last_keys) <= set(ARROWS)
        moves = int(terminal.expect(r"Moves +(\d+)")[1])
        assert moves == (self.judge.fact(replay, "moves") if replay else 0), "it began elsewhere"
        self.counts["games continued"] += bool(replay)
        if drawn_early:
            terminal.send(*ARROWS)
            terminal.expect(r"Moves +[1-9]")
        for _ in range(dice.randrange(15)):
            terminal.send(dice.choice(ARROWS))
            terminal.drain(dice.random() * 0.004)
        for key in last_keys:
            terminal.drain(dice.random() * (0.002 if only_moves else 0.03))
            moves = _counter(terminal, "moves", moves)
            terminal.send(key)
        # From 0.2 ms to 0.6 s, since a write takes the one and starting a worker the other.
        terminal.drain(dice.random() / 500 if only_moves else 0.0002 * 3000 ** dice.random())
        self._kill(terminal, replay, "moves", moves)

    def _kill(self, terminal, replay, fact, shown):
        """With no replay, the game is a new one. Returns its id."""
        terminal.kill()
        terminal.drain(0.01)
        known = set(self.judge.games)
        self.judge.read_replays()
        new = set(self.judge.games) - known
        assert len(new) == (not replay), f"new games: {new}"
        replay, screen = replay or new.pop(), terminal.text()
        self.judge.check_shown(replay, fact, _counter(terminal, fact, shown), screen)
        self.counts["slots confirmed and found"] += "Saved to" in screen
        return replay

    def _kill_as_it_writes(self, terminal, *folders):
        """At one of the first few changes in these folders, or once it has done with them."""

        def state():
            return [each.exists() and each.stat().st_mtime_ns for each in folders]

        before, changes = state(), self.dice.randint(1, 3)
        end = time.monotonic() + PATIENCE
        while changes and time.monotonic() < end:
            if terminal.read(0.0002):
                end = min(end, time.monotonic() + 2)
            if (now := state()) != before:
                changes, before = changes - 1, now
        terminal.kill()


def _top_out(recorder):
    while not recorder.simulation.outcome:
        for seat in (0, 1):
            if not recorder.simulation.outcome:
                recorder.apply(recorder.simulation.now_ms + 1, seat, "hard")


def _counter(terminal, fact, before):
    """A match's results have everybody's figures, under their places."""
    match = re.search(rf"{fact.title()} +(\d+)", terminal.text().partition("1st")[0])
    return max(before, int(match[1])) if match else before


ROUNDS = {
    "playing": lambda player: player.solo(ARROWS * 3),
    "ending": lambda player: player.solo(END),
    "saving a slot": lambda player: player.solo(("i", "enter", "enter")),
    "changing a setting": lambda player: player.solo(("f2",)),
    "leaving": lambda player: player.solo(("q",)),
    "beginning an attempt": Player.begin_attempt,
    "going on with an attempt": Player.go_on_with_attempt,
    "settling contests": Player.settle,
    "playing in a team": Player.play_in_a_team,
    "reviewing": Player.review,
}
