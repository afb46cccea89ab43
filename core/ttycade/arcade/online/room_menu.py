"""The rest of what can be done in a room: invitations, blocks, standings and a second player."""

from functools import partial

import trio

from ttycade.accounts import account_of
from ttycade.arcade.editors import last_choices
from ttycade.arcade.online.online_user import OnlineUser
from ttycade.arcade.playing import second_player
from ttycade.engine.resolve import keyboard_seats
from ttycade.errors import UserError
from ttycade.rooms.hosted_room import KEPT_SECONDS, HostedRoom
from ttycade.rooms.invitations import Invitation
from ttycade.rooms.members import Member
from ttycade.rooms.room import Entrant
from ttycade.widgets.choices import Item
from ttycade.widgets.dialog import tell
from ttycade.widgets.listing import Column, Listing
from ttycade.widgets.menu import Menu

STANDING_COLUMNS = (
    Column("Player", 17),
    Column("Series", 6, right=True),
    Column("Won", 5, right=True),
    Column("Played", 6, right=True),
)


async def more(user: OnlineUser, room: HostedRoom) -> str | None:
    """Returns a command of the room's screen, if one of those was chosen."""
    match choice := (await user.show(Menu(f"Room {room.name}", _items(user, room)))).id:
        case "standings":
            await _standings(user, room)
        case "second":
            await _add_second_player(user, room)
        case "private":
            room.switch_entry([each.who for each in user.lobby.members_in(room)])
        case "ticket":
            await _show_ticket(user)
        case "block":
            others = user.lobby.members_in(room)
            if other := await _choose_member(user, "Block or unblock", others):
                await user.toggle_block(other)
        case Entrant():
            if choice.member == user.member.id or choice in room.overdue(trio.current_time()):
                room.stand(choice)
        case str():
            return choice
    user.lobby.changed(room)
    return None


async def invite(user: OnlineUser, room: HostedRoom) -> None:
    lobby = user.lobby
    invited = {each.to for each in lobby.invitations if each.room is room}
    outside = [
        m for m in lobby.members.values() if m.id not in room.members and m.who not in invited
    ]
    if other := await _choose_member(user, "Invite", outside):
        lobby.members.require_present(other)
        lobby.invitations.require_allowed(user.member, other.who)
        invitation = Invitation(user.member, other.who, other.name, room)
        lobby.invitations.send(invitation, f"the room {room.name}")
        user.session.announce(f"{other.name} is invited")


def _items(user: OnlineUser, room: HostedRoom) -> list[Item]:
    mine, setup = room.entrants_of(user.member.id), room.setup
    items = [Item("standings", "Standings", about="Everybody's results in this room")]
    if room.seated(user.member.id):
        items.append(Item("setup", "Set-up", about="The game, its options, bots and handicaps"))
        access = "by invitation" if room.by_invitation else "open"
        about = "Those who are here may come back. Opening a room clears its chat"
        items.append(Item("private", "Entry", access, about))
    items.append(Item("seat", "Only watch" if mine else "Play"))
    if second := next((entrant for entrant in mine if entrant.is_second), None):
        items.append(Item(second, f"Stop playing as {second.name}"))
    elif mine and room.unfinished:
        items.append(Item("sign in", "Sign in a second player", about="Who began it beside you"))
    elif mine and keyboard_seats(setup.spec, setup.mode) > 1:
        about = "Two share this keyboard. They can sign in when you get ready"
        items.append(Item("second", "Add a second player", about=about))
    items.append(Item("invite", "Invite"))
    items.append(
        Item("block", "Block or unblock", about="Hide somebody's chat, invitations and challenges")
    )
    if not user.account:
        items.append(Item("ticket", "If your link drops", about="Shows a command for you alone"))
    about = "They have kept the room waiting. They lose their wins, and may watch"
    overdue = [each for each in room.overdue(trio.current_time()) if mine and each not in mine]
    return items + [Item(each, f"Free {each.name}'s seat", about=about) for each in overdue]


async def _show_ticket(user: OnlineUser) -> None:
    await tell(
        user.session,
        "If your link drops",
        f"Your place is kept for {KEPT_SECONDS // 60} minutes. Connect with ssh -t, and add:",
        "",
        f"resume {user.member.ticket}",
        "",
        "Keep it to yourself: whoever has it can be you here.",
    )


async def _choose_member(user: OnlineUser, title: str, members: list[Member]) -> Member | None:
    blocked, activity = user.member.blocked, partial(user.lobby.activity_of, seen_by=user.member)
    items = [
        Item(each, each.name, "blocked" if each.who in blocked else "", f"Is {activity(each)}")
        for each in members
        if each.who != user.member.who
    ]
    if not items:
        raise UserError("there is nobody else to choose")
    chosen: Member | None = (await user.show(Menu(title, items))).id
    return chosen


async def _add_second_player(user: OnlineUser, room: HostedRoom) -> None:
    if name := await last_choices.ask_second_name(user):
        names = [member.name for member in user.lobby.members.values()]
        names += [entrant.name for entrant in (*room.taken.values(), *room.queue)]
        if account_of(name) in map(account_of, names):
            raise UserError(f"somebody here is called {name}: choose another name")
        room.sit(Entrant(name, member=user.member.id, is_second=True))
        room.ready -= set(room.seated(user.member.id))
        user.remember(last_choices.SECOND_PLAYER, name)


async def sign_in_second(user: OnlineUser, room: HostedRoom) -> None:
    """In the second player's seat, with its wins, or else in a free one."""
    member = user.member.id
    room.ready -= set(room.seated(member))
    user.lobby.changed(room)
    guest = next((each for each in room.entrants_of(member) if each.is_second), None)
    if not (second := await second_player.sign_in(user, guest.name if guest else "")):
        return
    if any(each.account == second.account for each in (*room.people, *room.queue)):
        raise UserError(f"{second.name} already plays here")
    if guest in room.entrants_of(member) and guest and not (room.playing and guest in room.seats):
        guest.name, guest.account, guest.settings = second.name, second.account, second.settings
    else:
        second.member = member
        room.sit(second)
    user.lobby.changed(room)


async def _standings(user: OnlineUser, room: HostedRoom) -> None:
    rows = room.leaders()
    listing = Listing(
        f"Standings in {room.name}",
        STANDING_COLUMNS,
        rows,
        lambda row: (row[0], *map(str, row[1])),
        hints=(("back", "Esc"),),
        caption="" if rows else "No game has been played here yet.",
    )
    while await user.show(listing) not in ("back", "choose"):
        pass
