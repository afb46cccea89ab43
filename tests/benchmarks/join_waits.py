"""How often a joined player's field waits for a random number, in ranked games on a 150 ms link.

The best bot plays what the client shows, on a mock clock: Tetris at 5 pieces a second.
"""

import tempfile
from pathlib import Path

import trio
import trio.testing

from tests.support.in_memory import open_arcade
from tests.support.slow_links import SlowLink, playing_over
from ttycade import Generator

ROUND_TRIP_MS = 150


async def _play(game, fact, wanted, options, keywords):
    """Of one game: how many of `fact` it got, and how many times the field waited."""
    with tempfile.TemporaryDirectory() as folder:
        async with open_arcade(Path(folder), hosted=True) as arcade, trio.open_nursery() as nursery:
            link = SlowLink(ROUND_TRIP_MS, joined=True)
            alice, match = await playing_over(arcade, nursery, game, link, options=options)
            joined, keys = link.client.game, alice.user.preferences.settings.layouts(match.spec)
            mirror, waits, count = joined.mirror, set(), 0
            first = fact(mirror.shown().facts()[0])
            while joined.in_play and count < wanted and not mirror.shown().outcome():
                plan = match.spec.bot(
                    mirror.shown(), 0, "best", mirror.now_ms, Generator(0), **keywords
                )
                for wait_ms, action in plan or [(10, None)]:
                    await trio.sleep(wait_ms / 1000 + 0.001)
                    await alice.press(*keys["solo"][action][:1] if action else ())
                    count = fact(mirror.shown().facts()[0]) - first
                    waits |= {count} if mirror.lacks_draw else set()
            assert joined.in_play or match.over, "the host took the game back"
            assert match.stakes.leaderboard
            nursery.cancel_scope.cancel()
    return count, len(waits)


def _waits(game, fact, wanted, options, keywords):
    total = waits = 0
    while total < wanted:
        clock = trio.testing.MockClock(autojump_threshold=0)
        count, waited = trio.run(_play, game, fact, wanted - total, options, keywords, clock=clock)
        total, waits = total + count, waits + waited
    return f"{waits} of {total}"


def measure(pieces=2000, foods=200):
    tetris = "tetris", lambda facts: facts["pieces"], pieces, {}, {"speed": 5}
    snake = "snake", lambda facts: len(facts["body"]), foods, {}, {}
    return {
        "Pieces that made the field wait": _waits(*tetris),
        "Foods that made it wait": _waits(*snake),
    }
