"""kill -9 at random moments of 2048, in play and while saving, again and again in one folder."""

import contextlib
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from tests.support.data_folders import Folder
from tests.support.programs import TTYCADE
from tests.support.real_pty import Pty
from tests.support.recordings import play
from ttycade.config import reading
from ttycade.replay.playback import load
from ttycade.store import (
    admin,
    leases,
)

ARROWS = ("left", "up", "right", "down")
LAST_KEYS = {
    "playing": ARROWS * 3,
    "ending": ("p", "up", "enter"),
    "saving a slot": ("i", "enter", "enter"),
    "changing a setting": ("f2",),
    "leaving": ("q",),
}
MOVES = r"Moves +(\d+)"
SETTINGS = '# Not to be lost\n[players.somebody]\ntheme = "light"\n'


def measure(rounds: int = 200) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as home:
        counts = run(Path(home), rounds)
    return {f"kill -9: {label}": str(count) for label, count in sorted(counts.items())}


def run(home, rounds, seed=0):
    """Raises AssertionError, naming the round, at the first loss."""
    folder, counts = Folder(home), Counter()
    folder.paths.config.write_text(SETTINGS)
    shown, finished, resumable = {}, set(), None
    for number in range(rounds):
        dice, doing = random.Random(f"{seed} {number}"), list(LAST_KEYS)[number % len(LAST_KEYS)]
        resumed = resumable if dice.random() < 0.5 else None
        before = set(folder.paths.replays.iterdir())
        where = f"seed {seed}, round {number}, {doing}"
        moves, screen = _play_and_kill(home, dice, doing, resumed and shown[resumed])
        (replay,) = {path.stem for path in set(folder.paths.replays.iterdir()) - before} or {
            resumed
        }
        game = play(load(folder.paths.replay(replay)))
        shown[replay] = game.game.facts()[0]["moves"]
        assert shown[replay] >= moves, f"{where}: {moves} moves were shown, {shown[replay]} kept"
        assert game.outcome or "Play again?" not in screen, f"{where}: the end was lost"
        if game.outcome:
            finished.add(replay)
        resumable = replay if not game.outcome and shown[replay] < 30 else None
        counts.update(["rounds", f"rounds while {doing}"] + ["games resumed"] * bool(resumed))
        counts["games found unindexed"] += replay in leases.pending(folder.paths)
        text = folder.paths.config.read_text()
        assert text.startswith(SETTINGS) and reading.parse_text(text).players, where
        if "Saved to" in screen:
            counts["slots confirmed and found"] += 1
            _check_slot(folder, replay, moves, where)
        if dice.random() < 0.3 or number == rounds - 1:  # otherwise the next start must recover
            _check_index(folder, shown, finished, where)
    counts.update({"finished games, all listed": len(finished), "losses": 0})
    return counts


def _play_and_kill(home, dice, doing, resumed_at):
    """Returns the most moves that the screen showed, and the last screen."""
    command = ["play", "2048"] if resumed_at is None else ["resume"]
    with Pty([*TTYCADE, *command], home) as terminal:
        moves = int(terminal.expect(MOVES)[1])
        assert moves == (resumed_at or 0)
        for _ in range(dice.randrange(15)):
            terminal.send(dice.choice(ARROWS))
            terminal.drain(dice.random() * 0.004)
        for key in LAST_KEYS[doing]:
            terminal.drain(dice.random() * (0.002 if doing == "playing" else 0.03))
            moves = _counter(terminal, moves)
            terminal.send(key)
        # From 0.2 ms to 0.6 s, since a write takes the one and starting a worker the other.
        terminal.drain(
            0.0002 * 3000 ** dice.random() if doing != "playing" else dice.random() / 500
        )
        terminal.kill()
        terminal.drain(0.01)
        return _counter(terminal, moves), terminal.text()


def _counter(terminal, before):
    match = re.search(MOVES, terminal.text())
    return max(before, int(match[1])) if match else before


def _check_slot(folder, replay, moves, where):
    with contextlib.closing(folder.database):
        query = "SELECT count(*) FROM slots WHERE replay = ? AND moves >= ?"
        assert folder.read(lambda sql: sql.execute(query, (replay, moves)).fetchone()[0]), where


def _check_index(folder, played, finished, where):
    with contextlib.closing(folder.database):
        assert not any(summary.fault for summary in folder.catch_up()), where
        check = folder.read(lambda sql: sql.execute("PRAGMA integrity_check").fetchall())
        assert check == [("ok",)] and not list(folder.paths.data.glob("*damaged*")), where
        assert set(folder.listed()) == finished, where
        assert set(folder.read(admin.replays_of)) == set(played), where
