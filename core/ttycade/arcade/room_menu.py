"""The rest of what can be done in a room: invitations, blocks, standings and a second player."""

from functools import partial

import trio

from ttycade.accounts import account_of
from ttycade.arcade.membership import Membership
from ttycade.engine.resolve import keyboard_seats
from ttycade.errors import UserError
from ttycade.rooms.hosted_room import KEPT_SECONDS, HostedRoom
from ttycade.rooms.lobby import Invitation
from ttycade.rooms.members import Member
from ttycade.rooms.room import Entrant
from ttycade.store.records import checked_name
from ttycade.widgets.choices import Item
from ttycade.widgets.dialog import tell
from ttycade.widgets.listing import Column, Listing
from ttycade.widgets.menu import Menu
from ttycade.widgets.prompt import Prompt

STANDING_COLUMNS = (
    Column("Player", 17),
    Column("Series", 6, right=True),
    Column("Won", 5, right=True),
    Column("Played", 6, right=True),
)


async def more(me: Membership, room: HostedRoom) -> str | None:
    """Returns a command of the room's screen, if one of those was chosen."""
    match choice := (await me.session.show(Menu(f"Room {room.name}", _items(me, room)))).id:
        case "standings":
            await _standings(me, room)
        case "second":
            await _add_second_player(me, room)
        case "private":
            room.switch_entry([each.who for each in me.lobby.members_in(room)])
        case "ticket":
            await _show_ticket(me)
        case "block":
            others = me.lobby.members_in(room)
            if other := await _choose_member(me, "Block or unblock", others):
                await me.toggle_block(other)
        case Entrant():
            if choice.member == me.member.id or choice in room.overdue(trio.current_time()):
                room.stand(choice)
        case str():
            return choice
    me.lobby.changed(room)
    return None


async def invite(me: Membership, room: HostedRoom) -> None:
    lobby = me.lobby
    invited = {each.to for each in lobby.invitations if each.room is room}
    outside = [
        m for m in lobby.members.values() if m.id not in room.members and m.who not in invited
    ]
    if other := await _choose_member(me, "Invite", outside):
        require_present(me, other)
        lobby.require_invitable(me.member, other.who)
        notice = f"{me.user.name} invites you to the room {room.name}: see Lobby"
        lobby.invite(Invitation(me.member.id, other.who, other.name, room), notice)
        me.session.announce(f"{other.name} is invited")


def require_present(me: Membership, other: Member) -> None:
    if other.id not in me.lobby.members:
        raise UserError(f"{other.name} has left: find somebody else in the lobby")


def _items(me: Membership, room: HostedRoom) -> list[Item]:
    mine, setup = room.entrants_of(me.member.id), room.setup
    items = [Item("standings", "Standings", about="Everybody's results in this room")]
    if room.seated(me.member.id):
        items.append(Item("setup", "Set-up", about="The game, its options, bots and handicaps"))
        access = "by invitation" if room.by_invitation else "open"
        about = "Those who are here may come back. Opening a room clears its chat"
        items.append(Item("private", "Entry", access, about))
    items.append(Item("seat", "Only watch" if mine else "Play"))
    if len(mine) > 1:
        second = min(reversed(mine), key=lambda entrant: bool(entrant.account))
        items.append(Item(second, f"Stop playing as {second.name}"))
    elif mine and keyboard_seats(setup.spec, setup.mode) > 1:
        items.append(Item("second", "Add a second player", about="Two share this keyboard"))
    items.append(Item("invite", "Invite"))
    items.append(Item("block", "Block or unblock", about="Hide somebody's chat and challenges"))
    if not me.user.account:
        items.append(Item("ticket", "If your link drops", about="Shows a command for you alone"))
    about = "They have kept the room waiting. They lose their wins, and may watch"
    overdue = [each for each in room.overdue(trio.current_time()) if mine and each not in mine]
    return items + [Item(each, f"Free {each.name}'s seat", about=about) for each in overdue]


async def _show_ticket(me: Membership) -> None:
    await tell(
        me.session,
        "If your link drops",
        f"Your place is kept for {KEPT_SECONDS // 60} minutes. Connect with ssh -t, and add:",
        "",
        f"resume {me.member.ticket}",
        "",
        "Keep it to yourself: whoever has it can be you here.",
    )


async def _choose_member(me: Membership, title: str, members: list[Member]) -> Member | None:
    blocked, activity = me.member.blocked, partial(me.lobby.activity_of, seen_by=me.member)
    items = [
        Item(each, each.name, "blocked" if each.who in blocked else "", f"Is {activity(each)}")
        for each in members
        if each.who != me.member.who
    ]
    if not items:
        raise UserError("there is nobody else to choose")
    chosen: Member | None = (await me.session.show(Menu(title, items))).id
    return chosen


async def _add_second_player(me: Membership, room: HostedRoom) -> None:
    typed = me.user.notes.get("second player", "Player 2")
    if text := await me.session.show(Prompt("Second player", ["Name"], typed=typed)):
        name = checked_name(text)
        names = [member.name for member in me.lobby.members.values()]
        names += [entrant.name for entrant in (*room.taken.values(), *room.queue)]
        if account_of(name) in map(account_of, names):
            raise UserError(f"somebody here is called {name}: choose another name")
        room.sit(Entrant(name, member=me.member.id))
        room.ready -= set(room.seated(me.member.id))
        me.user.remember("second player", name)


async def _standings(me: Membership, room: HostedRoom) -> None:
    rows = room.leaders()
    listing = Listing(
        f"Standings in {room.name}",
        STANDING_COLUMNS,
        rows,
        lambda row: (row[0], *map(str, row[1])),
        hints=(("back", "Esc"),),
        commands={},
        caption="" if rows else "No game has been played here yet.",
    )
    while await me.session.show(listing) not in ("back", "choose"):
        pass
