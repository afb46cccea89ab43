"""A disk that fills up, and empties again, in the middle of a game."""

import pytest
import trio

from tests.arcade import steps
from tests.simulator.disk import Disk
from tests.support.in_memory import open_arcade
from ttycade import files
from ttycade.store import (
    leases,
)
from ttycade.store.gateway import Gateway
from ttycade.store.records import StorageError


@pytest.fixture
def disk(monkeypatch):
    disk = Disk()
    for module in (leases, files):
        monkeypatch.setattr(module, "os", disk)
    return disk


async def refuse(*_):
    raise StorageError("the database cannot be used")


async def test_a_game_begun_on_a_full_disk_is_listed_in_the_end(
    tmp_path, disk, monkeypatch, autojump_clock
):
    async with open_arcade(tmp_path) as arcade:
        alice = await arcade.enter()
        disk.refused = {"new files"}
        await steps.start(alice, "2048")
        await alice.expect("Not saving")
        disk.refused = set()
        await steps.score_some(alice)
        with monkeypatch.context() as patched:
            patched.setattr(Gateway, "write", refuse)
            await steps.end_game(alice)
            await alice.expect("Not listed yet")
    async with open_arcade(tmp_path) as arcade:
        alice = await arcade.enter()
        await alice.choose("Leaderboards")
        await alice.press("enter")
        await alice.expect("One player")


async def test_a_game_that_was_not_written_says_so_until_it_is(alice, disk, autojump_clock):
    await steps.start(alice, "2048")
    disk.refused = {"writes"}
    await steps.score_some(alice)
    await steps.end_game(alice)
    await alice.expect(steps.wrapping("Not listed yet: the replay could not be written"))
    disk.refused = set()
    await trio.sleep(10)
    await alice.expect("NEW RECORD")


async def test_a_game_that_cannot_be_locked_is_not_continued(alice, disk, autojump_clock):
    await steps.start(alice, "2048")
    await alice.press("left", "q")
    disk.refused = {"new files"}
    await alice.choose("Continue")
    await alice.expect("The disk is full")


async def test_a_game_is_locked_once_there_is_room(arcade, alice, disk, autojump_clock):
    disk.refused = {"new files"}
    match = await steps.start(alice, "2048")
    disk.refused = set()
    await alice.press("left")
    with pytest.raises(leases.InUseError):
        leases.ReplayLease(arcade.store.paths, match.header.id)
