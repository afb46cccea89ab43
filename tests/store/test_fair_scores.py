from datetime import UTC, datetime, timedelta

import pytest

from tests.support.data_folders import BOARD, PUBLIC_KEY, daily, finished, header_for, left, move
from ttycade import ranking
from ttycade.errors import UserError
from ttycade.replay.playback import load
from ttycade.replay.resuming import Place
from ttycade.store.records import WouldUnrankError

DAY = "2030-01-01"


@pytest.fixture
def clock(monkeypatch):
    """Sets the time, from the start of DAY."""

    def set_to(**since):
        now = datetime(2030, 1, 1, tzinfo=UTC) + timedelta(**since)
        monkeypatch.setattr("ttycade.store.clock.now", now.timestamp)

    set_to(hours=12)
    return set_to


async def branch(store, recording, copy):
    await left(await store.games.branch(recording.path, Place(3), ranking.OLD_SLOT, "ann", "ann"))


async def continue_an_older_copy(store, recording, copy):
    await left(await store.games.resume_file(copy, "ann"))


async def download(store, recording, copy):
    assert [chunk async for chunk in store.games.download(recording.id, "ann")]


async def watch(store, recording, copy):
    await store.games.viewable(recording.id, "ann")


async def watch_a_copy(store, recording, copy):
    await store.games.require_viewable_file(copy, "ann")


@pytest.mark.parametrize("look", [branch, continue_an_older_copy, download, watch, watch_a_copy])
async def test_looking_into_an_open_ranked_game_costs_its_rank(store, folder, tmp_path, look):
    recording, copy = await store.games.start(*header_for("ann")), tmp_path / "copy"
    move(recording.recorder)
    copy.write_bytes(recording.path.read_bytes())
    with pytest.raises(UserError, match="being played"):
        await look(store, recording, copy)
    await left(recording)
    with pytest.raises(WouldUnrankError) as asked:
        await look(store, recording, copy)
    await store.games.unrank(asked.value.replay, "ann")
    await look(store, recording, copy)
    assert ranking.OPENED in (await finished(await store.games.resume(recording.id, ["ann"]))).note
    folder.rebuild()
    assert folder.listed() == []


async def test_a_game_left_by_a_crash_is_as_secret_and_only_its_player_is_asked(store, folder):
    path = folder.paths.replay(folder.record("ann", end=None))
    with pytest.raises(UserError, match="hidden until it ends"):
        await store.games.branch(path, Place(3), ranking.TAKEN_OVER, "bob", "bob")


async def test_a_restarted_game_can_be_watched_and_is_never_ranked_again(store, folder):
    replay = folder.play("ann", end=lambda recorder: recorder.mark("quit", ranking.RESTARTED))
    await store.games.viewable(replay, "bob")
    assert ranking.REOPENED in (await finished(await store.games.resume(replay, ["ann"]))).note


async def test_restarting_the_daily_uses_up_the_attempt(store, clock):
    first = await daily(store, "ann")
    first.recorder.mark("quit", ranking.RESTARTED)
    first.close()
    with pytest.raises(UserError, match="had your one attempt"):
        await daily(store, "ann")


async def test_an_attempt_that_is_continued_just_as_it_closes_still_counts(
    store, clock, monkeypatch
):
    recording, reopen = await left(await daily(store, "ann")), store.games._reopen

    async def reopen_slowly(*arguments):
        clock(days=1, minutes=60)
        return await reopen(*arguments)

    monkeypatch.setattr(store.games, "_reopen", reopen_slowly)
    continued = await left(await store.games.resume(recording.id, ["ann"]))
    assert continued.stakes.contest
    assert continued.seconds_to_close() == 0


@pytest.mark.parametrize("minutes", [59, 60])
async def test_a_daily_can_be_finished_for_an_hour_past_its_day(store, folder, clock, minutes):
    recording = await left(await daily(store, "ann"))
    clock(days=1, minutes=minutes)
    if minutes < 60:
        await finished(await store.games.resume(recording.id, ["ann"]))
    else:
        with pytest.raises(UserError, match="counts as it stood"):
            await store.games.resume(recording.id, ["ann"])
    assert len(load(recording.path).times) == (24 if minutes < 60 else 12)
    clock(days=9)
    for _ in ("before a rebuild", "after"):
        assert folder.listed(BOARD._replace(daily=DAY)) == [recording.id]
        folder.rebuild()


async def test_an_older_versions_unfinished_daily_goes_on_unranked(store, folder):
    replay = folder.play("ann", daily="2001-01-01", end=None)
    assert "had closed" in (await finished(await store.games.resume(replay, ["ann"]))).note


def test_a_late_daily_that_was_listed_before_the_rule_stays_listed(folder):
    replay = folder.play("ann", daily="2001-01-01")
    folder.rebuild()
    assert folder.listed(BOARD._replace(daily="2001-01-01")) == [replay]


async def test_a_days_replays_open_to_all_only_when_none_can_count(store, folder, clock):
    replay = folder.play("ann", daily=DAY)
    folder.play("bob", daily=DAY, end=None)
    clock(days=1, minutes=59)
    await store.games.watchable(replay, "ann")
    for account in ("bob", "cy", None):
        with pytest.raises(UserError, match="finish your own attempt, or wait"):
            await store.games.watchable(replay, account)
    clock(days=1, minutes=60)
    await store.games.viewable(replay, None)


async def test_a_guest_cannot_practise_the_daily(host, clock):
    guest, player = [await left(await daily(host, n)) for n in (None, "ann")]
    assert guest.stakes.unranked == ranking.GUEST_DAILY
    assert guest.recorder.header.setup.seed != player.recorder.header.setup.seed


async def test_names_that_share_a_key_share_an_attempt(host, clock):
    for name in ("ann", "bob"):
        await host.logins.claim(name, PUBLIC_KEY)
    first = await left(await daily(host, "ann"))
    with pytest.raises(UserError, match="ann shares your SSH key"):
        await daily(host, "bob")
    await finished(await host.games.resume(first.id, ["ann"]))
    with pytest.raises(UserError, match="ann shares your SSH key"):
        await daily(host, "bob")


async def test_pasting_in_anothers_key_does_not_spend_their_attempt(host, folder, clock):
    await host.logins.identify("ann", PUBLIC_KEY)
    folder.players.create("eve", "password")
    await host.logins.add_key("eve", PUBLIC_KEY)
    await finished(await daily(host, "eve"))
    assert (await left(await daily(host, "ann"))).stakes.unranked is None


async def test_a_ranked_game_is_hidden_until_it_ends(store, folder):
    for replay in (folder.play("ann", end=None), "../arcade"):
        with pytest.raises(UserError):
            await store.games.viewable(replay, "ann")
    await store.games.viewable(folder.play("ann", end=None, unranked="practice"), "bob")
