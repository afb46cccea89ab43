"""No player or address takes all of what the store and the workers have for everybody."""

import contextlib
import time

import pytest
import trio

from tests.support.data_folders import header_for, left
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.host.fairness.cpu import AddressShare, Share
from ttycade.limiter import current_asker
from ttycade.runtime import workers
from ttycade.store import challenges, news


@contextlib.contextmanager
def asking_from(address, weight=1):
    token = current_asker.set(share := Share(AddressShare(address, weight)))
    try:
        yield share
    finally:
        current_asker.reset(token)


async def test_an_address_makes_32_names_in_an_hour(host, monkeypatch):
    with asking_from("greedy"):
        for number in range(32):
            await host.players.create(f"name{number}x", "key")
            with pytest.raises(UserError, match="taken"):  # and so does not count
                await host.players.create("name0x", "key")
        with pytest.raises(UserError, match="32 names in an hour"):
            await host.logins.register("another", "password")
    assert not await host.players.find("another")
    await host.players.create("reserved", "key")
    with asking_from("other"):
        await host.players.create("ann", "key")
    with asking_from("greedy", weight=2):
        await host.players.create("ben", "key")
    later = time.monotonic() + 3600
    monkeypatch.setattr(time, "monotonic", lambda: later)
    with asking_from("greedy"):
        await host.players.create("another", "key")


async def test_a_guest_pushes_out_only_the_games_of_their_own_address(folder):
    async def play(address):
        with asking_from(address):
            return (await left(await host.games.start(*header_for(None)), moves=50)).path

    async with folder.store(hosted=True, limits={"guest_storage_kb": 4}) as host:
        honest = await play("honest")
        greedy = [await play("greedy") for _ in range(20)]
        assert 20 * honest.stat().st_size > 4096
    assert [path.exists() for path in (honest, greedy[0], *greedy[-2:])] == [1, 0, 1, 1]


async def test_one_writer_cannot_clear_the_notice_board(store):
    for name in ("ann", "ben"):
        await store.players.local(name)
    await store.notice_board.add("ann", 1e9, "snake at nine")
    for number in range(210):
        await store.notice_board.add("ben", 1e9, str(number))
    texts = [line.text for line in await store.notice_board.lines()]
    assert texts == ["snake at nine", *map(str, range(11, 210))]


@pytest.mark.parametrize(("audience", "kept"), [(None, 500), (["cy"], 100)])
def test_one_player_cannot_clear_the_news(folder, audience, kept):
    def post(sql):
        for number, doer in enumerate(["ann"] + ["ben"] * 510):
            news.post(sql, str(number), "record", str(number), accounts=[doer], audience=audience)

    folder.write(post)
    texts = [event.text for event in folder.news.visible("cy")]
    assert texts == ["0", *map(str, range(512 - kept, 511))]


async def test_with_chat_off_a_challenge_carries_no_text(folder):
    async with folder.store(hosted=True, limits={"chat": 0}) as host:
        for name in ("ann", "ben"):
            await host.players.local(name)
        challenge = "ann", ["ben"], catalog.find("2048"), {}
        with pytest.raises(UserError, match="chat is turned off"):
            await host.challenges.send(*challenge, "hello")
        sent = await host.challenges.send(*challenge)
        with pytest.raises(UserError, match="chat is turned off"):
            await host.challenges.say(sent.id, "ben", "hello")


async def test_challenges_that_are_declined_still_count_for_a_day(store, monkeypatch):
    monkeypatch.setattr(challenges, "CHALLENGES_A_DAY", 3)
    game = catalog.find("2048"), {}
    for name in ("ann", "ben"):
        await store.players.local(name)
    for _ in range(3):
        sent = await store.challenges.send("ann", ["ben"], *game)
        await store.challenges.decline(sent.id, "ben")
    with pytest.raises(UserError, match="3 challenges in a day"):
        await store.challenges.send("ann", ["ben"], *game)
    await store.challenges.send("ben", ["ann"], *game)


@pytest.mark.parametrize("pool", ["prompt", "reviews", "bots"])
async def test_an_address_with_many_names_leaves_a_worker_free(monkeypatch, autojump_clock, pool):
    async def ask(self, process, job, games):
        await trio.sleep(10)
        return True, None

    async def compute(address, who):
        with asking_from(address):
            await crew.compute(int, who=who, pool=pool)

    class Process:
        alive, started, job_began, games, close = True, True, 0, set(), print

    monkeypatch.setattr(workers.Workers, "_ask", ask)
    monkeypatch.setattr(workers, "_Process", lambda *_: Process())
    crew = workers.Workers()
    async with trio.open_nursery() as nursery:
        for number in range(20):
            nursery.start_soon(compute, "greedy", number)
        await trio.sleep(1)
        with trio.fail_after(11):
            await compute("other", "ann")


async def test_a_long_query_is_charged_to_whoever_asked():
    def query():
        end = time.thread_time() + 0.3
        while time.thread_time() < end:
            pass

    with contextlib.closing(workers.Workers()) as crew, asking_from("greedy") as share:
        await crew.wait_for("reading", query)
    assert share.slowed
