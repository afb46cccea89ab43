"""Challenging a member, or inviting one who is on to play now."""

from ttycade.arcade.editors.member_list import MemberList
from ttycade.arcade.online import invitations
from ttycade.arcade.online.online_user import OnlineUser
from ttycade.arcade.online.room import stay_in_room
from ttycade.arcade.playing import challenge as editor
from ttycade.arcade.playing.starts import Start
from ttycade.arcade.user import User
from ttycade.ranking import Leaderboard
from ttycade.rooms.members import Member
from ttycade.widgets.choices import Item
from ttycade.widgets.dialog import Dialog, explained

WAYS = (Item("later", "Challenge: play when you each like"), Item("live", "Invite to play now"))


async def show(user: User) -> Start | None:
    """Returns a game to play, or None to go back."""
    members = MemberList(user, "challenge")
    while other := await members.choose(_online(user)):
        async with explained(user.session):
            if start := await challenge(user, other.name):
                return start
    return None


async def challenge(user: User, name: str | None, like: Leaderboard | None = None) -> Start | None:
    """With no name, they are asked for one. Returns their attempt, once it has been sent."""
    player = await user.store.players.find(name) if name else None
    if isinstance(user, OnlineUser) and player and (other := _online(user).get(player.account)):
        way = (await user.show(Dialog(f"{player.name} is on now", WAYS))).id
        if way == "live":
            await invitations.invite_to_play(user, other)
            return await stay_in_room(user)
        if not way:
            return None
    return await editor.send(user, [name] if name else [], like)


def _online(user: User) -> dict[str | None, Member]:
    present = user.lobby.members.values() if isinstance(user, OnlineUser) else ()
    return {each.account: each for each in present if each.account not in (None, user.account)}
