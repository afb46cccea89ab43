"""What the screens say of ratings, and of deleting a game that counts."""

from tests.arcade.steps import finish_2048, wrapping
from tests.support.data_folders import header_for, left
from tests.support.remote_play import all_ready, hosted, in_room, top_out
from ttycade.match.messages import Forfeit


@hosted
async def test_the_results_of_a_match_show_each_players_change_in_rating(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    await all_ready(alice, bob)
    await top_out(alice)
    for name, visitor in ("alice", alice), ("bob", bob):
        await visitor.expect("Rating")
        rating = (await arcade.store.scores.ratings_of([name]))[name, "tetris"]
        await visitor.expect(wrapping(f"Rating {rating} ({rating - 1000:+})"))


@hosted
async def test_a_forfeit_in_the_countdown_says_that_it_is_not_rated(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    for visitor in (alice, bob):
        await visitor.press("enter")
    await bob.expect("Attack")
    arcade.lobby.rooms[0].game.ticker.send(Forfeit(0))
    await bob.expect(wrapping("Not rated: it was forfeited before it began"))


@hosted
async def test_a_cut_short_match_cannot_be_opened_and_deleting_it_says_that_it_loses(arcade):
    bob = await arcade.enter("bob")
    await left(await arcade.store.games.start(*header_for("alice", "bob")))
    await bob.choose("Replays")
    await bob.press("enter")
    await bob.expect("Continue it")
    assert "Unrank" not in bob.text
    await bob.press("escape", "x")
    await bob.expect(wrapping("you lose it"))
    await bob.press("y")
    await bob.expect("Nothing here yet")
    assert await arcade.store.scores.head_to_head("alice") == [("2048", "bob", 1, 0, 0)]


async def test_a_score_whose_replay_was_deleted_is_listed_and_says_so(alice, autojump_clock):
    await finish_2048(alice)
    await alice.choose("Replays")
    await alice.press("x", "y", "escape")
    await alice.choose("Leaderboards")
    await alice.press("enter")
    await alice.expect("One player")
    await alice.press("enter")
    await alice.expect(wrapping("replay was deleted"))


@hosted
async def test_a_match_that_lost_its_guest_is_not_offered_to_continue(arcade):
    await arcade.store.players.local("bob")
    spec, header = header_for("bob", "alice", None)
    header = header._replace(names=("bob", "alice", "Guest 3"))
    await left(await arcade.store.games.start(spec, header))
    bob = await arcade.enter("bob")
    await bob.select("2048")
    assert "Continue" not in bob.text
    await bob.press("enter")
    await bob.expect("▸ Play")
    assert "Continue" not in bob.text
    await bob.press("escape")
    await bob.choose("Replays")
    await bob.press("enter")
    await bob.expect("seek")
