"""What a joined client can learn of the future, and what it can do to the clock."""

import random
from functools import partial
from itertools import pairwise

import msgpack
import pytest
import trio

from tests.support.remote_play import accept, invite
from tests.support.slow_links import (
    SlowLink,
    enter_over,
    framed,
    is_drawn_by_client,
    messages_in,
    parts_of,
    playing_over,
)
from ttycade import Generator
from ttycade.arcade.playing import keyboard
from ttycade.arcade.playing.starts import Continue, NewGame
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.match.messages import HandOver, Stop
from ttycade.replay.playback import load
from ttycade.replay.records import Header
from ttycade.runtime.ticker import Ticker

SPRINT = {"options": {"mode": "sprint"}}


def stored(arcade):
    (path,) = arcade.store.paths.replays.iterdir()
    return load(path)


def spellings(seed):
    low = seed % 2**64
    return str(seed).encode(), seed.to_bytes(16), msgpack.packb(low)[-6:]


def rewriting(link, change):
    """The client's messages pass through `change`, which returns those to send."""
    write = link.client_end.write

    def changed(data):
        for part in filter(None, parts_of(data)):
            for each in [part] if isinstance(part, bytes) else change(part):
                write(each if isinstance(each, bytes) else framed(*each))

    link.client_end.write = changed


@pytest.mark.parametrize("choices", [SPRINT, {"daily": True}, {"options": {"mode": "dig"}}])
async def test_a_ranked_game_is_run_on_the_client_without_its_seed(
    arcade, nursery, choices, autojump_clock
):
    alice, _ = await playing_over(
        arcade, nursery, "tetris", link := SlowLink(80, joined=True), **choices
    )
    for key in ["left", "space", "right", "right", "right", "space"] * 2:
        await alice.press(key)
        await trio.sleep(0.1)
    assert is_drawn_by_client(alice)
    assert not any(text in link.far.output for text in spellings(stored(arcade).header.setup.seed))
    draws = [n for name, _, n in messages_in(link.far.output, "draws") if name == "pieces"]
    known = sum(map(len, draws)) // 6 * 7
    assert known <= 4 + 1 + 5 + 14  # played, in hand, previews, and two bags


async def test_an_open_game_with_a_short_seed_is_drawn_by_the_host(arcade, nursery, autojump_clock):
    spec = catalog.find("tetris")
    await arcade.store.players.local("alice")
    header = Header.new(spec, resolve(spec, 0xABCDEF123456), accounts=("alice",), names=("alice",))
    (await arcade.store.games.start(spec, header)).close()
    link, program = SlowLink(80, joined=True), partial(keyboard.play, start=Continue(header.id))
    alice = await enter_over(arcade, nursery, link, program=program)
    await trio.sleep(2)
    assert "Score" in alice.text and not messages_in(link.far.output, "replay")


async def test_a_watcher_of_a_rated_match_gets_no_seed_and_no_id(arcade, nursery, autojump_clock):
    alice, bob = [await arcade.enter(name) for name in ("alice", "bob")]
    second = await enter_over(arcade, nursery, link := SlowLink(0, joined=True))
    for visitor in (alice, bob, second):
        await visitor.choose("Lobby")
    await invite(alice, "bob")
    await accept(bob, "alice")
    await trio.sleep(1.5)
    await second.choose("bob")
    await trio.sleep(1)
    header = stored(arcade).header
    assert is_drawn_by_client(second)
    for text in (*spellings(header.setup.seed), header.id.encode()):
        assert text not in link.far.output


async def test_a_level_whose_walls_are_not_known_yet_waits_for_the_host(
    arcade, nursery, autojump_clock
):
    link = SlowLink(150, joined=True)
    alice, match = await playing_over(arcade, nursery, "snake", link, options={"mode": "levels"})
    mirror, bot = link.client.game.mirror, match.spec.bot
    while match.simulation.facts()[0]["level"] < 2:
        assert is_drawn_by_client(alice) and not match.over
        for _, action in bot(mirror.shown(), 0, "best", mirror.now_ms, Generator(0))[:1]:
            await alice.press(*[action] * (action in ("up", "down", "left", "right")))
        await trio.sleep_until(max(mirror.deadline, trio.current_time()) + 0.002)
    await trio.sleep(0.5)
    assert is_drawn_by_client(alice) and mirror.shown().facts()[0]["level"] == 2


async def test_the_host_speaks_twice_a_second(arcade, nursery, autojump_clock):
    await playing_over(arcade, nursery, "tetris", link := SlowLink(20, joined=True))
    await trio.sleep(5)
    times = [report[3] for report in messages_in(link.far.output, "report")]
    assert times[-1] > 4500 and max(b - a for a, b in pairwise(times)) <= 500


@pytest.mark.parametrize(
    ("round_trip_ms", "jitter"), [(20, 0.15), (150, 0.15), (400, 0.15), (750, 0)]
)
async def test_a_steady_link_is_never_interrupted(
    arcade, nursery, round_trip_ms, jitter, autojump_clock
):
    link = SlowLink(round_trip_ms, joined=True, jitter=jitter)
    alice, _ = await playing_over(arcade, nursery, "tetris", link, **SPRINT)
    await trio.sleep(30)
    assert is_drawn_by_client(alice) and not messages_in(link.far.output, "stop")


@pytest.mark.parametrize("withheld", [("heard", "passed"), ("passed",), ()])
@pytest.mark.parametrize("game", ["marathon", "sprint"])
async def test_no_lie_about_the_time_gains_more_than_a_second(
    arcade, nursery, game, withheld, autojump_clock
):
    """The client stamps everything 0, and pauses or falls silent again and again."""

    def lie(message):
        timed = message[0] in ("input", "passed", "heard", "stopped")
        return (
            [] if message[0] in withheld else [[message[0], 0, *message[2:]] if timed else message]
        )

    rewriting(link := SlowLink(0, joined=True), lie)
    alice, _ = await playing_over(arcade, nursery, "tetris", link, options={"mode": game})
    began, ran = trio.current_time() - 0.1, 0
    for stretch in range(3 if game == "sprint" else 12):
        if stretch:
            await trio.sleep(1)
            await alice.press("p")
            await trio.sleep(1.2)
            began = trio.current_time()
        while "Paused" not in alice.text:
            await alice.press("left" if trio.current_time() < began + 2 else "p")
            await trio.sleep(0.01)
        ran += trio.current_time() - began - 0.01
    await trio.sleep(1)
    await alice.choose("End game")
    replay = stored(arcade)
    assert not replay.unranked() and replay.end_ms >= 1000 * ran - 1000 > 1000


async def mash(alice, link, chance, seconds, shown):
    until = trio.current_time() + seconds
    while trio.current_time() < until:
        await trio.sleep(chance.uniform(0.05, 0.2))
        if link.client.game.in_play:
            await alice.press(key := chance.choice(["left", "right"]))
            shown.append((link.client.game.mirror.now_ms, key))


@pytest.mark.parametrize("seconds", [0.3, 0.8, 1.5, 8])
@pytest.mark.parametrize("seed", range(2))
async def test_two_stalls_cost_no_move_no_time_and_no_rank(
    arcade, nursery, seconds, seed, autojump_clock
):
    link, chance, shown = SlowLink(150, joined=True, seed=seed), random.Random(seed), []
    alice, _ = await playing_over(arcade, nursery, "tetris", link, **SPRINT)
    for _ in range(2):
        await mash(alice, link, chance, 1, shown)
        link.stall(True)
        await mash(alice, link, chance, seconds, shown)
        stopped_ms = link.client.game.mirror.now_ms
        assert ("The host is silent" in alice.text) == (seconds > 1) or seconds == 0.8
        link.stall(False)
        await trio.sleep(1.5)
        if "Paused" in alice.text:
            assert seconds > 0.3 and (seconds < 1 or stored(arcade).end_ms == stopped_ms)
            await alice.press("p")
            await trio.sleep(1.5)
    await trio.sleep(0.5)
    replay = stored(arcade)
    assert [(item.ms, item.action) for item in replay.inputs()] == shown
    assert not replay.unranked()


@pytest.mark.parametrize("silent_seconds", [0.2, 4])
async def test_keys_that_were_lost_with_a_connection_are_sent_over_the_next(
    arcade, nursery, silent_seconds, autojump_clock
):
    link, chance, shown = SlowLink(80, joined=True), random.Random(1), []
    async with trio.open_nursery() as first:
        alice, _ = await playing_over(arcade, first, "tetris", link, **SPRINT)
        await mash(alice, link, chance, 1, shown)
        link.stall(True)
        await mash(alice, link, chance, silent_seconds, shown)
        first.cancel_scope.cancel()
    link.far.hang_up()
    await alice.gone.wait()
    assert len(stored(arcade).times) < len(shown)
    again = SlowLink(80, joined=True, cut_off=link.client.game)
    alice = await enter_over(arcade, nursery, again, begin={"resume": link.client.ticket})
    await trio.sleep(2)
    replay = stored(arcade)
    assert [(item.ms, item.action) for item in replay.inputs()] == shown
    assert is_drawn_by_client(alice) and not replay.unranked()


async def test_a_game_whose_last_keys_never_come_goes_on_from_where_the_host_was(
    arcade, nursery, autojump_clock
):
    alice, match = await playing_over(arcade, nursery, "tetris", link := SlowLink(0, joined=True))
    link.stall(True)
    await trio.sleep(5)
    host_ms = messages_in(link.far.output, "report")[-1][3]
    link.far.hang_up()
    await alice.gone.wait()
    await arcade.enter(program=partial(keyboard.play, start=Continue(match.header.id)))
    await trio.sleep(4.5)
    assert stored(arcade).marks[-1].name == "resume" and stored(arcade).end_ms >= host_ms - 250


async def test_a_game_that_ends_as_it_is_handed_over_shows_its_results(
    arcade, nursery, autojump_clock, monkeypatch
):
    send = Ticker.send

    def ending_first(ticker, command):
        if isinstance(command, HandOver):
            send(ticker, Stop())
        send(ticker, command)

    monkeypatch.setattr(Ticker, "send", ending_first)
    program = partial(keyboard.play, start=NewGame(catalog.find("tetris")))
    alice = await enter_over(arcade, nursery, SlowLink(40, joined=True), program=program)
    await alice.expect("Play again")


async def test_a_game_arrives_together_with_its_first_report(arcade, nursery, autojump_clock):
    link, writes = SlowLink(150, joined=True), []
    write = link.far.write
    link.far.write = lambda data: (writes.append(data), write(data))
    await playing_over(arcade, nursery, "tetris", link)
    (first,) = (data for data in writes if messages_in(data, "start"))
    assert messages_in(first, "report")


async def test_a_stall_of_the_host_itself_is_not_counted(arcade, nursery, autojump_clock):
    alice, _ = await playing_over(arcade, nursery, "tetris", SlowLink(80, joined=True), **SPRINT)
    for _ in range(5):
        autojump_clock.jump(3)
        await alice.expect("Paused")
        await alice.press("p")
        await trio.sleep(2)
    assert not stored(arcade).unranked()


async def test_a_start_that_was_held_up_does_not_leave_the_client_behind(
    arcade, nursery, autojump_clock
):
    alice, _ = await playing_over(arcade, nursery, "tetris", link := SlowLink(0, joined=True))
    await alice.press("p")
    await trio.sleep(1)
    write, held = link.far.write, []
    link.far.write = held.append
    await alice.press("p")
    await trio.sleep(1.7)
    link.far.write = write
    write(b"".join(held))
    await trio.sleep(0.05)
    assert link.client.game.mirror.now_ms >= messages_in(link.far.output, "report")[-1][3] - 50


async def test_keys_in_flight_count_when_a_menu_opens_over_a_game_that_goes_on(
    arcade, nursery, autojump_clock
):
    link, choices = SlowLink(150, joined=True), {"players": 3, "bot": "easy"}
    alice, match = await playing_over(arcade, nursery, "tetris", link, **choices)
    match.may_pause = lambda seat: False  # as in a room of three, or a contest with no pause left
    await alice.press("left")
    link.far.send("p")  # pressed before the client had the screen
    await alice.expect("goes on")
    await trio.sleep(1)
    assert [item.action for item in stored(arcade).inputs() if item.seat == 0] == ["left"]
