"""Steps through the lobby, for visitors on the mock clock."""

from functools import partial

import trio
import trio.testing

from tests.support.in_memory import open_arcade
from ttycade.arcade.online.room_screen import READING_SECONDS
from ttycade.match.messages import State
from ttycade.replay.playback import load


def hosted(test=None, *, limits=None):
    """Runs `test(arcade)` on a host whose clock jumps."""
    if test is None:
        return partial(hosted, limits=limits)

    def run(tmp_path):
        async def main():
            async with open_arcade(tmp_path, hosted=True, limits=limits) as arcade:
                await test(arcade)

        trio.run(main, clock=trio.testing.MockClock(autojump_threshold=0))

    return run


async def in_lobby(arcade, *names):
    visitors = [await arcade.enter(name) for name in names]
    for visitor in visitors:
        await visitor.choose("Lobby")
    return visitors


async def invite(visitor, name):
    await visitor.choose(name)
    await visitor.choose(f"Invite {name}")
    await visitor.expect(f"Waiting for {name}")


async def accept(visitor, name):
    await visitor.choose(name)
    await visitor.choose("Accept")


async def in_room(arcade, *names, room="den", **options):
    """They are seated in this order, and then queue."""
    visitors = []
    for name in names:
        visitors.append(await arcade.enter(name, begin={"room": room}, **options))
        await visitors[-1].expect(f"Room {room}")
    return visitors


async def switch_entry(visitor):
    await visitor.press("m")
    await visitor.choose("Entry")


async def in_private_room(arcade, *names):
    visitors = await in_room(arcade, *names)
    await switch_entry(visitors[0])
    return visitors


async def ticket_of(guest):
    await guest.press("m")
    await guest.choose("If your link drops")
    ticket = (await guest.expect(r"resume (\S+)"))[1]
    await guest.press("enter")
    return ticket


async def set_up(visitor, **steps):
    """In a room: so many steps to the right on each of these rows, or to the left."""
    await visitor.press("s")
    for label, count in steps.items():
        await visitor.select(label.replace("_", " "))
        await visitor.press(*["right" if count > 0 else "left"] * abs(count))
    await visitor.choose("Use this set-up")
    await trio.sleep(READING_SECONDS)


async def all_ready(*visitors):
    for visitor in visitors:
        await visitor.press("enter")
    return await under_way(*visitors)


async def say(visitor, text):
    await visitor.press("tab", text, "enter")


async def under_way(*visitors):
    """Wait out the countdown. Returns their match."""
    await trio.sleep(1.5)
    (match,) = {visitor.match for visitor in visitors}
    assert match.state is State.RUNNING
    return match


async def battle(arcade):
    """Tetris, with alice on the left and bob on the right."""
    alice, bob = await in_lobby(arcade, "alice", "bob")
    await invite(alice, "bob")
    await accept(bob, "alice")
    return alice, bob, await under_way(alice, bob)


async def top_out(visitor):
    match = visitor.match
    while not match.over:
        await visitor.press("space")
    await trio.sleep(1)  # the end of a game ignores keys at first


def replays(arcade):
    return [load(path) for path in sorted(arcade.store.paths.replays.iterdir())]
