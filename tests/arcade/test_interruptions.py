"""A game with a clock to beat has three interruptions, whatever causes them."""

from datetime import datetime, timedelta
from functools import partial
from unittest.mock import patch

import pytest
import trio

from tests.support.in_memory import open_arcade
from ttycade.arcade.playing import keyboard
from ttycade.arcade.playing.starts import Continue, NewGame
from ttycade.engine import catalog
from ttycade.replay.playback import load


def stored(arcade):
    (path,) = arcade.store.paths.replays.iterdir()
    return load(path)


async def sprint(arcade, **choices):
    """A new one, or else the one that is stored."""
    start = NewGame(catalog.find("tetris"), options={"mode": "sprint"}, **choices)
    if any(arcade.store.paths.replays.iterdir()):
        start = Continue(stored(arcade).header.id)
    alice = await arcade.enter(program=partial(keyboard.play, start=start))
    await trio.sleep(1.5)
    return alice


async def interrupt(arcade, alice, how):
    if how in ("drop", "ctrl+c"):
        alice.terminal.hang_up() if how == "drop" else alice.terminal.send(how)
        await alice.gone.wait()
        return await sprint(arcade)
    if how == "resize":
        alice.terminal.resize(20, 5)
        await trio.sleep(0.1)
        alice.terminal.resize(80, 24)
    elif how == "silence":
        alice.terminal.heard_at = trio.current_time()
        await trio.sleep(6)
        alice.terminal.heard_at = None
    else:
        await alice.press("p")
    await alice.expect("Paused")
    await trio.sleep(1)
    await alice.press("p")
    await trio.sleep(1.5)
    return alice


@pytest.mark.parametrize("how", ["drop", "ctrl+c", "resize", "silence", "pause"])
async def test_the_fourth_interruption_unranks_a_sprint(tmp_path, how, autojump_clock):
    async with open_arcade(tmp_path, hosted=True) as arcade:
        alice = await sprint(arcade)
        for _ in range(3):
            alice = await interrupt(arcade, alice, how)
        assert not stored(arcade).unranked()
        await interrupt(arcade, alice, how)
        assert stored(arcade).unranked() == "it was interrupted more than three times"


async def test_a_drop_in_a_pause_is_the_same_interruption(tmp_path, autojump_clock):
    async with open_arcade(tmp_path, hosted=True) as arcade:
        alice = await sprint(arcade)
        for _ in range(3):
            await alice.press("p")
            alice = await interrupt(arcade, alice, "drop")
        assert not stored(arcade).unranked()


async def test_the_hosts_own_restarts_are_not_counted(tmp_path, autojump_clock):
    for _ in range(5):
        async with open_arcade(tmp_path, hosted=True) as arcade:
            await sprint(arcade)
    assert stored(arcade).end_ms > 1000 and not stored(arcade).unranked()


SPRINT_DAY = datetime.fromisoformat("2030-01-01T12:00Z").timestamp()


async def test_a_daily_keeps_its_rank_and_its_clock_runs_on(tmp_path, autojump_clock):
    class Calendar(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime(2030, 1, 1) + timedelta(seconds=trio.current_time())

    sprint_day = patch("ttycade.store.clock.now", lambda: SPRINT_DAY)
    with patch("ttycade.replay.records.datetime", Calendar), sprint_day:
        async with open_arcade(tmp_path, hosted=True) as arcade:
            alice = await sprint(arcade, daily=True)
            for _ in range(3):
                alice = await interrupt(arcade, alice, "pause")
            before_ms, began = stored(arcade).end_ms, trio.current_time() - 0.3
            await alice.press("p")
            await alice.expect("the game goes on")
            await trio.sleep(4)
            alice.terminal.hang_up()
            await trio.sleep(10.5)
            alice = await sprint(arcade)
            await alice.press("left")
            ran_ms = (trio.current_time() - began) * 1000
            assert 0 <= stored(arcade).end_ms - before_ms - ran_ms <= 2000
            assert not stored(arcade).unranked()


@pytest.mark.parametrize("mode", ["sprint", "dig", "ultra", "marathon"])
async def test_which_modes_are_limited_and_which_countdowns_show_the_field(
    tmp_path, mode, autojump_clock
):
    async with open_arcade(tmp_path) as arcade:
        start = NewGame(catalog.find("tetris"), options={"mode": mode})
        program, shown = partial(keyboard.play, start=start), []
        alice = await arcade.enter(program=program, environment={"NO_COLOR": "1"})
        await trio.sleep(1.5)
        await alice.press("space")
        for _ in range(4):
            await alice.press("p", "p")
            bottom = "".join(row[28:52] for row in alice.text.splitlines()[-4:])
            shown.append("[]" in bottom or "##" in bottom)
            await trio.sleep(1.5)
        assert shown == [True, True, True, mode != "marathon"]  # the others are unranked by now
        assert bool(stored(arcade).unranked()) == (mode != "marathon")
