import contextlib
import random
import re
from collections import Counter

import pytest
import trio
import trio.testing

from tests.arcade.steps import countdown, enter_playing, replays
from tests.support.in_memory import open_arcade
from tests.support.recordings import play
from ttycade.match.match import COUNTDOWN_SECONDS
from ttycade.match.messages import State
from ttycade.runtime.painter import GIVE_WAY_SECONDS

KITTY_ANSWER = "\x1b[?0u\x1b[?31u"
PRESS, REPEAT, RELEASE = (f"\x1b[1;1:{edge}D" for edge in (1, 2, 3))  # of the left arrow


@pytest.fixture
async def arcade(tmp_path):
    async with open_arcade(tmp_path) as opened:
        yield opened


class Steps(trio.abc.Instrument):
    def __init__(self):
        self.by_task = Counter()

    def before_task_step(self, task):
        self.by_task[task.name] += 1


@contextlib.contextmanager
def counting_wake_ups():
    trio.lowlevel.add_instrument(steps := Steps())
    yield steps.by_task
    trio.lowlevel.remove_instrument(steps)
    del steps.by_task[trio.lowlevel.current_task().name]


@pytest.mark.parametrize("game", ["tetris", "snake", "2048"])
@pytest.mark.parametrize("players", [1, 2])
async def test_a_live_game_simulates_again_to_its_hash(arcade, autojump_clock, game, players):
    alice, chance = await enter_playing(arcade, game, players=players, seed=1), random.Random(1)
    match = alice.match
    await alice.press(KITTY_ANSWER)
    for key in chance.choices([PRESS, REPEAT, RELEASE, "up", "down", "right", *"wasd"], k=60):
        await alice.press(key)
        await trio.sleep(chance.random() / 9)
    await alice.press("ctrl+c")
    (replay,) = replays(arcade)
    assert len(replay.times) > 5 and play(replay).hash() == match.simulation.hash()


async def test_a_pause_releases_held_keys(arcade, autojump_clock):
    alice = await enter_playing(arcade, "tetris")
    await alice.press(KITTY_ANSWER, PRESS, "p", "p")
    await countdown()
    await alice.press(REPEAT, RELEASE)  # it was held all along
    assert [item.edge for item in replays(arcade)[0].inputs()] == ["press", "release"] * 2


@pytest.mark.parametrize("keys", [[], ["up"]])
async def test_a_stall_pauses_and_never_fast_forwards(arcade, autojump_clock, keys):
    alice = await enter_playing(arcade, "snake")
    match = alice.match
    before = match.simulation.now_ms
    autojump_clock.jump(60)
    await alice.press(*keys)
    await alice.expect("Paused")
    assert match.simulation.now_ms == before and not match.over


@pytest.mark.parametrize("game", ["tetris", "snake", "2048"])
@pytest.mark.parametrize("bot", [None, "easy"])
async def test_nothing_is_sent_and_nothing_wakes_in_a_pause(arcade, autojump_clock, game, bot):
    alice = await enter_playing(arcade, game, players=2 if bot else 1, bot=bot)
    await alice.press("p")
    sent = len(alice.terminal.output)
    with counting_wake_ups() as wake_ups:
        await trio.sleep(3600)
    assert not wake_ups and len(alice.terminal.output) == sent


async def test_late_wake_ups_do_not_make_the_ticker_drift(arcade, autojump_clock):
    alice = await enter_playing(arcade, "snake", seed=1, options={"wrap": "on"})
    match = alice.match
    for _ in range(100):
        autojump_clock.jump(0.2373)
        await trio.testing.wait_all_tasks_blocked()
    passed_ms = (trio.current_time() - COUNTDOWN_SECONDS) * 1000
    assert match.simulation.now_ms == int(passed_ms + 0.001) and match.state is not State.PAUSED
    await alice.press("q")
    assert play(replays(arcade)[0]).hash() == match.simulation.hash()


async def test_on_a_busy_loop_animations_give_way_to_keys(arcade, autojump_clock):
    alice = await enter_playing(arcade, "2048", options={"board": "2,0,0/0,0,0/0,0,0"})
    await alice.press("right")
    sliding = alice.text
    autojump_clock.jump(0.05)
    await trio.testing.wait_all_tasks_blocked()
    assert alice.text == sliding
    await alice.press("down")
    assert re.search(r"Moves +2", alice.text)
    sliding = alice.text
    autojump_clock.jump(0.05)
    await trio.sleep(GIVE_WAY_SECONDS + 0.01)
    assert alice.text != sliding
