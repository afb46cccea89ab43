"""No player or address takes all of the lobby, even by connecting again."""

import pytest

from tests.support.remote_play import hosted
from ttycade.errors import UserError


async def enters(arcade, name, address, room):
    visitor = await arcade.enter(name, address=address, begin={"room": room})
    return visitor if visitor.user.room else None


@hosted(limits={"max_rooms": 4})
async def test_an_address_leaves_rooms_to_the_others(arcade):
    visitors = [await enters(arcade, None, "far", room) for room in "abcd"]
    assert list(map(bool, visitors)) == [True, True, True, False]
    assert await enters(arcade, None, "near", "d")
    assert not await enters(arcade, None, "far", "d")
    assert await enters(arcade, None, "far", "a")
    visitors[1].terminal.hang_up()
    await visitors[1].gone.wait()
    assert await enters(arcade, None, "far", "d"), "their unused room gives way"
    assert not arcade.lobby.room_named("b")


@hosted(limits={"max_rooms": 4})
async def test_so_does_a_player_with_many_addresses(arcade):
    assert [bool(await enters(arcade, "al", room, room)) for room in "abcd"] == [1, 1, 1, 0]


@hosted(limits={"max_room_members": 8})
async def test_places_that_are_kept_count_towards_an_addresses_share(arcade):
    assert await enters(arcade, "al", "near", "den")
    for _ in range(6):
        (visitor := await enters(arcade, None, "far", "den")).terminal.hang_up()
        await visitor.gone.wait()
    assert "6 places in den" in await refusal(arcade, "far")


async def refusal(arcade, address):
    visitor = await arcade.enter(None, address=address)
    with pytest.raises(UserError) as raised:
        arcade.lobby.enter(visitor.user.member, arcade.lobby.room_named("den"))
    return str(raised.value)


@hosted(limits={"chat_lines": 1, "max_invitations": 1})
async def test_a_new_connection_gives_a_guest_no_more_chat_or_invitations(arcade):
    first, again, other = [(await arcade.enter(None, address=a)).user.member for a in "aab"]
    for act in (
        lambda member: arcade.lobby.say(member, None, "hello"),
        lambda member: arcade.lobby.invitations.require_allowed(member, "al"),
    ):
        act(first)
        act(other)
        with pytest.raises(UserError, match="the limit is 1"):
            act(again)
