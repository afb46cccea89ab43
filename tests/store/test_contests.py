"""Dailies, challenges, cups and seasons, as they are stored and settled."""

import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.support.data_folders import (
    BOARD,
    PUBLIC_KEY,
    Folder,
    attempt,
    daily,
    finished,
    left,
)
from ttycade import contests
from ttycade.contests import DAY, HOUR
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.replay.playback import load
from ttycade.replay.resuming import Place
from ttycade.store import contest_files, settling
from ttycade.store.index import attempts
from ttycade.store.records import StorageError

FIRST = "2030-01-01"
GAME, TETRIS = catalog.find("2048"), catalog.find("tetris")


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Sets the time, in seconds from noon on FIRST."""

    def set_to(seconds):
        now = contests.start_of(FIRST) + 12 * HOUR + seconds
        monkeypatch.setattr("ttycade.store.clock.now", lambda: now)

    set_to(0)
    return set_to


@pytest.fixture(autouse=True)
def members(folder, monkeypatch):
    """With the same seeds in every run."""
    folder.paths.daily_secret.write_bytes(b"secret")
    numbers = count(1)
    monkeypatch.setattr(contest_files, "new_id", lambda kind: f"{kind}-{next(numbers)}")
    for name in ("ann", "bob", "cy", "di"):
        folder.players.create(name, "password")


async def play(store, contest, name, moves=12):
    """More moves score more. Returns the replay's id."""
    recording = await attempt(store, contest, name)
    await finished(recording, moves)
    return recording.id


async def places(store, contest, viewer=None):
    table = await store.contests.table(contest, viewer)
    return [(each.name, each.place) for each in table.standings]


async def headlines(store, account=None):
    return [event.text for event in await store.news.visible(account)]


async def waiting(store, account):
    return [each.contest for each in await store.contests.waiting(account)]


async def test_a_seed_for_each_game_day_and_folder(store, folder, tmp_path, clock):
    async def seed(store, name, game="2048"):
        return (await left(await daily(store, name, game))).recorder.header.setup.seed

    seeds = [await seed(store, "ann"), await seed(store, "ann", "snake")]
    assert await seed(store, "bob") == seeds[0]
    async with Folder(tmp_path / "other").store() as other:
        seeds.append(await seed(other, "ann"))
    clock(DAY)
    assert len({*seeds, await seed(store, "ann")}) == 4
    assert other.paths.daily_secret.stat().st_mode & 0o777 == 0o600
    assert all(str(seeds[0]) not in path.read_text() for path in folder.paths.contests.iterdir())


def test_a_rebuild_tells_an_older_versions_attempt_from_its_practice(folder):
    folder.record("ann", daily=FIRST, id="a", unranked="a second attempt", end=None)
    folder.record("ann", daily=FIRST, id="b")
    folder.catch_up()
    assert folder.read(attempts.begun, f"daily-2048-{FIRST}", "ann").replay == "b"


async def test_until_the_close_those_who_have_finished_only_watch(host, clock):
    contest = await host.contests.daily(GAME)
    replay = await play(host, contest, "ann")
    await left(await attempt(host, contest, "bob"))
    await play(host, contest, "cy")
    for account in ("bob", "di", None):
        with pytest.raises(UserError, match="finish your own attempt"):
            await host.games.watchable(replay, account)
    for account in ("ann", "cy"):
        path = await host.games.watchable(replay, account)
        for call in (
            host.games.viewable(replay, account),
            anext(host.games.download(replay, account)),
            host.games.require_viewable_file(path, account),
            host.games.branch(path, Place(1), "taken over", account, account),
            host.games.branch_own(path, Place(1), "retried", account, account),
        ):
            with pytest.raises(UserError, match="can only be watched"):
                await call
    clock(13 * HOUR)
    await host.games.viewable(replay, None)


async def test_a_challenge_from_sending_to_its_rating(host, folder):
    contest = await host.challenges.send("ann", ["Bob"], GAME, {}, "beat this")
    assert contest in await waiting(host, "bob") and contest not in await waiting(host, "cy")
    assert await headlines(host, "bob") == ["ann challenges bob to 2048 standard"]
    assert await headlines(host, "cy") == []
    with pytest.raises(UserError, match="there is no contest"):
        await host.contests.find(contest.id, "cy")
    first = await play(host, contest, "ann", 30)
    table = await host.contests.table(contest, "bob")
    assert table.contest.lines == {"ann": "beat this"}
    assert [(each.value, each.place) for each in table.standings] == [(None, None)]
    recording = await attempt(host, contest, "bob")
    assert (await host.contests.table(contest, "bob")).standings[0].value > 0
    await finished(recording, 5)
    assert load(recording.path).header.setup == load(folder.paths.replay(first)).header.setup

    assert await places(host, contest) == [("ann", 1), ("bob", 2)]
    assert not (await host.contests.table(contest, "cy")).contest.lines
    (text,) = await headlines(host, "cy")
    assert text.startswith("ann beat bob in a 2048 standard challenge")
    assert await host.scores.head_to_head("bob") == [("2048", "ann", 0, 1, 0)]
    assert [each.name for each in await host.scores.ratings("2048", 9)] == ["ann", "bob"]
    assert await host.scores.leaderboards() == []
    assert BOARD in await host.scores.played_by("bob")
    assert len(await host.scores.history(BOARD, "bob", 9)) == 1
    await host.games.viewable(first, "cy")


async def test_declining_or_ignoring_costs_nothing(host, clock):
    declined, ignored = [await host.challenges.send("ann", ["bob"], GAME, {}) for _ in "12"]
    for contest in (declined, ignored):
        await play(host, contest, "ann")
    await host.challenges.decline(declined.id, "bob")
    assert not (await host.contests.table(declined, "ann")).is_open
    assert declined not in await waiting(host, "bob")
    clock(3 * DAY)
    await host.contests.settle()
    for contest in (declined, ignored):
        with pytest.raises(UserError, match="has closed"):
            await attempt(host, contest, "bob")
    assert await host.scores.head_to_head("bob") == await host.scores.ratings("2048", 9) == []
    assert await headlines(host, "cy") == []


async def test_what_cannot_be_sent_says_why(host):
    await host.players.set_blocked("cy", "ann", True)
    await host.admin.set_banned("di", True)
    for sender, names, options, why in (
        ("ann", ["nobody"], {}, "no member .nobody"),
        ("ann", ["ann"], {}, "yourself"),
        ("ann", ["bob", "cy"], {}, "cy has blocked you"),
        ("ann", ["di"], {}, "banned"),
        ("ann", ["bob"] * 6, {}, "1 to 5 members"),
        ("ann", ["bob"], {"goal": "512"}, "needs a ranked set-up"),
        (None, ["bob"], {}, "guests"),
    ):
        with pytest.raises(UserError, match=why):
            await host.challenges.send(sender, names, GAME, options)
    sent = [await host.challenges.send("ann", ["bob"], GAME, {}) for _ in range(8)]
    with pytest.raises(UserError, match="8 unanswered"):
        await host.challenges.send("ann", ["bob"], GAME, {})
    await host.challenges.decline(sent[0].id, "bob")
    await host.challenges.send("ann", ["bob"], GAME, {})


async def test_names_that_share_a_key_may_challenge_each_other_unrated(host):
    for name in ("ann", "bob"):
        await host.admin.add_key(name, [PUBLIC_KEY])
    contest = await host.challenges.send("ann", ["bob"], GAME, {})
    await play(host, contest, "ann", 30), await play(host, contest, "bob")
    assert await places(host, contest) == [("ann", 1), ("bob", 2)]
    assert await host.scores.ratings("2048", 9) == []
    wider = await host.challenges.send("ann", ["bob", "cy"], GAME, {})
    await play(host, wider, "ann")
    with pytest.raises(UserError, match="shares your SSH key"):
        await attempt(host, wider, "bob")


async def test_an_unfinished_attempt_counts_as_it_stands(host, clock):
    contest = await host.challenges.send("ann", ["bob", "cy"], GAME, {})
    await left(await attempt(host, contest, "ann"), 30)
    await play(host, contest, "bob")
    live = await attempt(host, contest, "cy")
    clock(3 * DAY)
    await host.contests.settle()
    assert await host.scores.head_to_head("ann") == [], "it waits for the one in play"
    await left(live, 0)
    assert await places(host, contest) == [("ann", 1), ("bob", 2), ("cy", 3)]
    assert await host.games.latest_unfinished("ann") is None
    assert await host._gateway.read(settling.next_close) is None


@pytest.mark.parametrize("turns_up", ["while settling", "afterwards"])
async def test_an_attempt_that_is_indexed_late_counts_as_it_stood(
    host, clock, monkeypatch, turns_up
):
    (contest,) = await host.contests.open_cup("Cup", [(GAME, {})])
    recording = await left(await attempt(host, contest, "ann"), 12)
    await host._gateway.write(lambda sql: sql.execute("DELETE FROM contest_attempts"))
    clock(8 * DAY)
    settle = settling.settle

    def with_a_new_attempt(sql, *arguments):
        attempts.begin(sql, contest.id, "ann", recording.id)
        settle(sql, *arguments)

    if turns_up == "while settling":
        monkeypatch.setattr(settling, "settle", with_a_new_attempt)
    await host.contests.settle()
    if turns_up == "afterwards":
        await host._indexer.index_now(recording.id)
    await host.contests.settle()
    (standing,) = (await host.contests.table(contest, None)).standings
    assert standing.finished
    assert standing.value == recording.recorder.simulation.game.facts()[0]["score"] > 0


async def test_an_attempt_with_no_result_is_last_and_pays_nothing(host):
    (contest,) = await host.contests.open_cup("Cup", [(TETRIS, {"mode": "dig"})])
    await play(host, contest, "ann", 2)
    (standing,) = (await host.contests.table(contest, None)).standings
    assert (standing.finished, standing.value, standing.points) == (True, None, 0)


async def test_an_attempt_that_the_close_overtakes_leaves_nothing(host, clock, monkeypatch):
    (contest,) = await host.contests.open_cup("Cup", [(GAME, {})])
    start_once = host.games.start_once

    async def too_slowly(*arguments):
        clock(8 * DAY)
        return await start_once(*arguments)

    monkeypatch.setattr(host.games, "start_once", too_slowly)
    with pytest.raises(UserError, match="closed"):
        await attempt(host, contest, "ann")
    assert await host.games.latest_unfinished("ann") is None
    assert await places(host, contest) == []
    assert not [*host.paths.replays.iterdir(), *host.paths.pending.iterdir()]


async def test_a_crash_before_the_row_leaves_one_attempt(store, monkeypatch):
    def crash(*_):
        raise StorageError("the disk is full")

    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr("ttycade.store.contests._begin", crash)
        await daily(store, "ann")
    assert (await left(await daily(store, "ann"))).stakes.contest
    assert len(list(store.paths.replays.iterdir())) == 1


async def summary(store):
    found = await store.contests.listed("ann")
    return (
        [(await store.contests.table(contest, "ann")) for contest in found],
        await store.contests.season_totals("2030-01"),
        await store.contests.trophies(["ann", "bob", "cy"]),
        await store.contests.streak("ann"),
        await store.scores.ratings("2048", 9),
        await store.scores.head_to_head("ann"),
    )


@pytest.mark.parametrize("loss", ["none", "contests", "database", "replays too"])
async def test_a_season_survives(folder, clock, loss):
    async with folder.store() as store:
        clock(27 * DAY)
        rounds = await store.contests.open_cup("Winter", [(GAME, {}), (GAME, {})], 2)
        for name, moves in (("ann", 5), ("bob", 30)):
            await play(store, rounds[1], name, moves)
        for day in (29, 30):
            clock(day * DAY)
            for name, moves in (("ann", 40), ("cy", 8)):
                await play(store, await store.contests.daily(GAME), name, moves)
        challenge = await store.challenges.send("ann", ["bob"], GAME, {})
        await play(store, challenge, "ann", 30), await play(store, challenge, "bob")
        await store.challenges.send("bob", ["ann"], GAME, {}, "again")
        clock(31 * DAY)
        before, news = await summary(store), await headlines(store)
    assert [each.name for each in before[1]] == ["ann", "bob", "cy"]
    assert [trophies[0].place for trophies in before[2].values()] == [1, 2, 3]
    assert before[3] == 2
    assert "January 2030 trophies: 1. ann, 2. bob, 3. cy" in news
    assert "Winter has closed: 1. bob, 2. ann" in news
    if loss == "contests":
        folder.damage("contests")
    elif loss != "none":
        folder.lose_database()
    if loss == "replays too":
        shutil.rmtree(folder.paths.replays)
    async with folder.store() as store:
        await store.admin.rebuild(lambda replay, fault: fault and pytest.fail(fault))
        assert await summary(store) == before
        assert loss not in ("none", "contests") or await headlines(store) == news


async def test_the_owner_takes_back_a_result_and_a_player(host):
    contest = await host.challenges.send("ann", ["bob", "cy"], GAME, {}, "hello")
    cheat = await play(host, contest, "ann", 60)
    await play(host, contest, "bob", 30), await play(host, contest, "cy", 2)
    await host.contests.settle()
    assert "ann beat bob and cy" in str(await headlines(host))
    await host.admin.remove_score(cheat)
    assert "ann beat" not in str(await headlines(host))
    assert await host.scores.head_to_head("bob") == [("2048", "cy", 1, 0, 0)]
    assert await places(host, contest) == [("bob", 1), ("cy", 2)]
    await host.challenges.send("bob", ["cy"], GAME, {})
    await host.admin.remove_player("cy")
    await host.players.create("cy", "password")
    await host.admin.rebuild(lambda *_: None)
    assert {each.kind for each in await host.contests.listed("cy")} == {"daily"}
    assert await host.scores.head_to_head("cy") == []


@pytest.mark.parametrize(
    "change",
    [{"id": "../outside"}, {"closes": "soon"}, {"options": {}}, {"entrants": ("ann", "ann")}],
)
async def test_a_contests_file_with_an_impossible_value_is_passed_over(store, folder, change):
    sent = await store.challenges.send("ann", ["bob"], GAME, {})
    path = folder.paths.contests / f"{sent.id}.json"
    path.write_text(contest_files.encoded(replace(sent, **change)))
    await store.admin.rebuild(print)
    assert [each for each in await store.contests.listed("ann") if each.entrants] == [sent]


async def test_other_reads_have_turns_while_a_season_is_added_up(store, clock, monkeypatch):
    for day in range(3):
        clock(day * DAY)
        await finished(await daily(store, "ann"))
    await store.contests.settle()
    transactions, standings = [], attempts.standings

    def noted(sql, contest):
        transactions[-1].append(contest.id)
        return standings(sql, contest)

    async def read(query, *arguments):
        transactions.append([])
        return await store._gateway.read(query, *arguments)

    monkeypatch.setattr(attempts, "standings", noted)
    monkeypatch.setattr(store.contests, "_read", read)
    (total,) = await store.contests.season_totals("2030-01")
    assert total.played == 3 and max(map(len, transactions)) == 1


async def test_the_draft_of_a_challenge_that_was_never_sent_goes_with_the_next(store, folder):
    cut_short = patch.object(Path, "replace", side_effect=KeyError)
    with cut_short, patch.object(Path, "unlink"), pytest.raises(KeyError):  # as by kill -9
        await store.challenges.send("ann", ["bob"], GAME, {})
    assert list(folder.paths.contests.glob(".*.draft"))
    sent = await store.challenges.send("ann", ["bob"], GAME, {})
    assert [path.stem for path in folder.paths.contests.iterdir()] == [sent.id]
