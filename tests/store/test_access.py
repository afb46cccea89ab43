"""Who may see a match, and who may go on with it."""

import shutil

import pytest

from tests.support.data_folders import finished, header_for, left
from ttycade import ranking
from ttycade.errors import UserError
from ttycade.replay.resuming import Place
from ttycade.store import headers
from ttycade.store.records import WouldUnrankError


async def refusal(call):
    with pytest.raises(UserError) as raised:
        await call
    assert not isinstance(raised.value, WouldUnrankError)
    return str(raised.value)


@pytest.mark.parametrize("account", ["ann", "bob", "cy", None])
@pytest.mark.parametrize("indexed", [True, False])
async def test_a_match_that_was_cut_short_is_hidden_from_everybody(
    host, folder, tmp_path, account, indexed
):
    replay = (folder.play if indexed else folder.record)("ann", "bob", end=None)
    path, games = folder.paths.replay(replay), host.games
    (copy := tmp_path / "older").write_bytes(path.read_bytes()[:-4])
    for look in (
        games.viewable(replay, account),
        anext(games.download(replay, account)),
        games.branch(path, Place(3), ranking.OLD_SLOT, "x", account),
        games.require_viewable_file(copy, account),
        games.resume_file(copy, account),
    ):
        assert await refusal(look) == ranking.MATCH_STILL_OPEN


async def test_a_match_goes_on_only_with_all_of_its_players(host, folder, tmp_path):
    replay, games = folder.play("ann", "bob", end=None), host.games
    copy = shutil.copy(folder.paths.replay(replay), tmp_path / "copy")
    for alone in (
        games.resume(replay, ["ann"]),
        games.resume(replay, ["ann", "cy", None]),
        games.resume_file(copy, "ann"),
        games.unrank(replay, "ann"),
    ):
        assert "with bob there" in await refusal(alone)
    await finished(await games.resume(replay, ["bob", "ann"]))
    assert len(await host.scores.ratings("2048", 9)) == 2
    await games.viewable(replay, "cy")


@pytest.mark.parametrize("account", ["bob", None])
async def test_nobody_continues_or_unranks_anothers_game(host, folder, account):
    replay = folder.play("ann", end=None)
    for call in host.games.resume(replay, [account]), host.games.unrank(replay, account):
        assert "another player's" in await refusal(call)


async def test_a_match_at_ones_own_keyboard_can_be_given_up(host, folder):
    replay = folder.play("ann", None, end=None)
    with pytest.raises(WouldUnrankError):
        await host.games.viewable(replay, "ann")
    await host.games.unrank(replay, "ann")
    await host.games.viewable(replay, "ann")
    await finished(await host.games.resume(replay, ["ann"]))
    assert await host.scores.head_to_head("ann") == []


async def test_nobody_plays_the_seat_of_a_guest_or_of_a_player_who_has_gone(host, folder):
    spec, header = header_for("ann", None)
    guests = await left(await host.games.start(spec, header._replace(names=("ann", "Guest 3"))))
    headers.disown(folder.paths.replay(older := folder.play("ann", "bob", end=None)), "bob")
    for replay in (guests.id, older):
        assert "cannot go on" in await refusal(host.games.resume(replay, ["ann", None]))
        await host.games.delete(replay, "ann")
    assert await host.scores.head_to_head("ann") == []


@pytest.mark.parametrize("names", [("ann", "bob"), ("ann", "bob", "cy")])
async def test_whoever_deletes_a_match_that_was_cut_short_loses_it(host, folder, names):
    replay = folder.play(*names, end=None)
    await host.games.delete(replay, "bob")
    assert ("2048", "bob", 1, 0, 0) in await host.scores.head_to_head("ann")
    ann, bob, *_ = await host.scores.rating_changes(replay)
    assert ann.change > 0 > bob.change
    assert await host.games.latest_unfinished("ann") is None
    await host.games.viewable(replay, "ann")


@pytest.mark.parametrize("audience", [("cy",), None], ids=["private", "older"])
@pytest.mark.parametrize("state", ["finished", "cut short", "in play"])
async def test_an_outsider_cannot_tell_a_private_match_from_none(host, audience, state):
    games = host.games
    recording = await games.start(*header_for("ann", "bob", audience=audience))
    if state != "in play":
        await (finished if state == "finished" else left)(recording)
    expected = (await refusal(games.viewable("none", "di"))).replace("none", recording.id)
    for outsider in ("di", None):
        for look in (
            games.viewable(recording.id, outsider),
            games.resume(recording.id, [outsider]),
            games.branch(recording.path, Place(0), ranking.TAKEN_OVER, "x", outsider),
        ):
            assert await refusal(look) == expected
    if state == "finished":
        for member in ("ann", "bob", *(audience or ())):
            await games.viewable(recording.id, member)
        copy = await games.branch(recording.path, Place(3), ranking.TAKEN_OVER, "ann", "ann")
        await finished(copy)
        assert "no replay" in await refusal(games.viewable(copy.id, "di"))


async def test_a_guests_unfinished_game_is_not_shown_to_other_guests(host, folder):
    assert "no replay" in await refusal(host.games.viewable(folder.play(None, end=None), None))
    await host.games.viewable(folder.play(None), None)


async def test_a_match_that_can_never_go_on_can_be_watched(host, folder):
    headers.disown(
        path := folder.paths.replay(replay := folder.play("ann", "bob", end=None)), "bob"
    )
    assert await host.games.viewable(replay, "ann") == path


async def test_a_guests_match_is_hidden_while_another_process_plays_it(host, folder):
    spec, header = header_for("ann", None)
    recording = await host.games.start(spec, header._replace(names=("ann", "Guest 1")))
    async with folder.store(hosted=True) as other:
        with pytest.raises(UserError, match="hidden"):
            await other.games.viewable(header.id, "ann")
    await left(recording)
