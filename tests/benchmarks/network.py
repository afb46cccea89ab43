"""What a slow link costs a model player, who acts only on the frames that have arrived.

It reads the monochrome 80x24 screens, over the real ssh client and a proxy with 15% jitter.
In Snake it picks a cell ahead, and turns about half a step after the head is drawn there. In Tetris
at level 10 it slides an O onto a tower from the last row. A key is late if it ends up elsewhere.
"""

import contextlib
import random
import statistics
import tempfile
import time
from pathlib import Path

from tests.support.delay_proxy import DelayProxy
from tests.support.hosting import Host
from tests.support.joining import ANSWERS, joined

ROUND_TRIPS_MS = (0, 40, 80, 150)
HEADS = {"/\\": (0, -1), "<:": (-1, 0), "\\/": (0, 1), ":>": (1, 0)}
TURNS = {(0, -1): "w", (-1, 0): "a", (0, 1): "s", (1, 0): "d"}
SNAKE = "play snake --set wrap=on --set boost=off"
SNAKE_FIELD, SNAKE_STEP_MS, TETRIS_STEP_MS = (32, 22), 110, 64
TETRIS = "play tetris --set level=10 --set queue=OI --set board=" + "/".join(["##........"] * 8)
now = time.perf_counter


class Player:
    def __init__(self, terminal, step_ms):
        self.terminal, self._step, self._chance = terminal, step_ms / 1000, random.Random(0)
        self._seen_at, self.rows = now(), [""] * 24
        self._look(0)

    def _look(self, seconds):
        if self.terminal.read(seconds):
            self._seen_at = now()
        screen = self.terminal.screen
        for y in screen.dirty:
            self.rows[y] = "".join(screen.buffer[y][x].data for x in range(80))
        screen.dirty.clear()

    def until(self, holds, seconds):
        end = now() + seconds
        while not (answer := holds()) and now() < end:
            self._look(0.02)
        return answer

    def press_within_this_step(self, key):
        """Says whether it managed to. On a busy machine it may not."""
        seen_at, phase = self._seen_at, min(0.9, max(0.1, self._chance.gauss(0.5, 0.15)))
        time.sleep(max(0, seen_at + phase * self._step - now()))
        self.terminal.send(key)
        return now() - seen_at < 0.95 * self._step


def snake_tries(terminal):
    """For each turn, whether it was late."""
    player, chance = Player(terminal, SNAKE_STEP_MS), random.Random(1)
    left = player.rows[0].index("┌") + 1

    def head():
        for y, row in enumerate(player.rows[1 : SNAKE_FIELD[1] + 1]):
            for glyph, way in HEADS.items():
                if (x := row.find(glyph, left, left + 2 * SNAKE_FIELD[0])) >= 0:
                    return ((x - left) // 2, y), way
        return None, None

    while True:
        first = head()
        if not player.until(lambda: head() not in (first, (None, None)), 2):  # noqa: B023
            terminal.send("y")
            continue
        cell, way = head()
        turn, axis = chance.choice([way[::-1], (-way[1], -way[0])]), abs(way[1])
        aim = tuple(
            (at + 4 * by) % size for at, by, size in zip(cell, way, SNAKE_FIELD, strict=True)
        )
        if player.until(lambda: head()[0] == aim, 1):  # noqa: B023
            in_time = player.press_within_this_step(TURNS[turn])
            if player.until(lambda: head()[1] == turn, 1) and in_time:  # noqa: B023
                yield head()[0][axis] != aim[axis]


def tetris_tries(terminal):
    player = Player(terminal, TETRIS_STEP_MS)
    floor = next(y for y, row in enumerate(player.rows) if "└" in row)
    left = player.rows[floor].index("└") + 1

    def filled(x, y):
        return player.rows[floor - 1 - y][left + 2 * x :][:2] in ("[]", "##")

    while True:
        if player.until(lambda: filled(4, 8) and filled(4, 9) and not filled(4, 10), 3):
            in_time = player.press_within_this_step(",")
            if player.until(lambda: filled(0, 8) or filled(2, 0), 2) and in_time:
                yield not filled(0, 8)
        terminal.send("r")


def late_keys(host, port, command, tries, seconds):
    how = {"flags": ["-oSetEnv=NO_COLOR=1"], "keys": [], "replies": ANSWERS}
    with host.terminal("guest", command, port=port, **how) as terminal:
        terminal.expect("Score")
        late, end = [], now() + seconds
        for one in tries(terminal):
            late.append(one)
            if now() > end:
                break
        return f"{statistics.mean(late):.0%} of {len(late)}"


def joined_moves(host, port, moves):
    """The delay of each sideways move, and how many were taken back before the next."""
    with joined(host, "alice", "play", "tetris", port=port, env={"NO_COLOR": "1"}) as terminal:
        terminal.expect("Score")
        terminal.drain(2)

        def column():
            return min(
                row.index("[]", 28) for row in terminal.text().splitlines() if "[]" in row[28:51]
            )

        delays_ms, taken_back = [], 0
        for count in range(moves):
            if count % 40 == 39:  # before the piece lands
                terminal.send("r")
                terminal.drain(2.5)
            before, sent_at = column(), now()
            terminal.send(("left", "right")[count % 2])
            terminal.read(1)
            delays_ms.append((now() - sent_at) * 1000)
            terminal.until(lambda: column() != before)  # noqa: B023
            shown, end = column(), now() + 0.3
            with contextlib.suppress(AssertionError):
                terminal.until(lambda: column() != shown, end - now())  # noqa: B023
                taken_back += 1
        return delays_ms, taken_back


def measure(seconds=60, moves=200):
    figures = {}
    with tempfile.TemporaryDirectory() as folder, Host(Path(folder)) as host:
        for round_trip_ms in ROUND_TRIPS_MS:
            with DelayProxy(host.port, round_trip_ms) as proxy:
                for name, *case in (
                    ("Snake", SNAKE, snake_tries),
                    ("Tetris", TETRIS, tetris_tries),
                ):
                    figures[f"Late keys in {name} at {round_trip_ms} ms"] = late_keys(
                        host, proxy.port, *case, seconds
                    )
        with DelayProxy(host.port, ROUND_TRIPS_MS[-1]) as proxy:
            delays_ms, taken_back = joined_moves(host, proxy.port, moves)
        host.ttycade("verify", host.home / "replays")
    return figures | {
        "join at 150 ms: key to screen, p95": f"{statistics.quantiles(delays_ms, n=20)[-1]:.1f} ms",
        "join at 150 ms: moves shown and taken back": f"{taken_back} of {moves}",
    }
