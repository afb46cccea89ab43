"""The lobby's screen: rooms to enter or open, and people to invite, watch or block."""

from functools import partial

import trio

from ttycade.arcade.editors.last_choices import room_setup
from ttycade.arcade.editors.setup import edit_setup
from ttycade.arcade.online import invitations, notice_board
from ttycade.arcade.online.online_user import OnlineUser
from ttycade.arcade.online.room import stay_in_room
from ttycade.arcade.playing.starts import Start
from ttycade.errors import UserError
from ttycade.graphics.text import shortened
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.invitations import Invitation
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.members import Member
from ttycade.rooms.room import NAME_COLUMNS, checked_room_name
from ttycade.runtime.turns import take_turn
from ttycade.widgets.dialog import explained
from ttycade.widgets.listing import Column, Listing
from ttycade.widgets.prompt import Prompt

Row = Invitation | HostedRoom | Member | str
OPEN, PRIVATE = "Open a room", "Private room"
NEW_ROOMS = {OPEN: "that anybody may enter", PRIVATE: "for those whom you invite"}
COLUMNS = (
    Column("Who", 21),
    Column("What", 32, priority=1),
    Column("Rating", 7, priority=2),
    Column("Enter", 9),
)
HINTS = (("choose", "Enter"), ("invite", "I"), ("watch", "W"), ("block", "B"), ("back", "Esc"))
COMMANDS = {"i": "invite", "w": "watch", "b": "block"}


async def show(user: OnlineUser) -> Start | None:
    """Returns a game to play alone, if they took one over in a room."""
    lobby, member = user.lobby, user.member
    selected: Row | None = next(iter(lobby.invitations.shown_to(member)), None)
    user.chat.is_unread = notice_board.is_unread(user)
    await lobby.chat.read()
    while True:
        rooms = [room for room in lobby.rooms if lobby.may_enter(member, room)]
        others = [other for other in lobby.members.values() if other is not member]
        rows: list[Row] = [*NEW_ROOMS, *lobby.invitations.shown_to(member), *rooms, *others]
        cells = {row: _cells(user, row) for row in rows}
        scene = Listing(
            f"Lobby: {len(lobby.members)} online",
            COLUMNS,
            rows,
            cells.__getitem__,
            hints=HINTS,
            commands=COMMANDS,
            index=rows.index(selected) if selected and selected in rows else 0,
        )
        with lobby.browsing(member), user.chat.beneath("page"):
            try:
                command = await user.show(scene, partial(_refresh, scene, user.next_change))
            finally:
                notice_board.mark_read(user, lobby.chat.lines)
        selected = scene.selected
        if command == "back":
            return None
        if selected and command in ("choose", *COMMANDS.values()):
            async with explained(user.session):
                await _act(user, selected, command)
            if start := await stay_in_room(user):
                return start


def enter_named_room(user: OnlineUser, name: str) -> None:
    """It is opened if there is none of that name."""
    if room := user.lobby.room_named(name := checked_room_name(name)):
        user.enter_room(room)
    else:
        user.open_room(HostedRoom(name, room_setup(user)))


async def _refresh(listing: Listing[Row], changed: trio.Event) -> None:
    await changed.wait()
    await trio.sleep_until(take_turn())  # or one busy member could keep the host drawing lobbies
    listing.finish("changed")


async def _act(user: OnlineUser, row: Row, command: str) -> None:
    match row, command:
        case Invitation(), "block" if row.by.id in user.lobby.members:
            await user.toggle_block(row.by)
        case Member(), "block":
            await user.toggle_block(row)
        case _, "block":
            pass
        case str(), "choose":
            await _open_room(user, row)
        case Invitation(), _:
            await invitations.answer(user, row)
        case HostedRoom(), "watch":
            user.lobby.enter(user.member, row)
        case HostedRoom(), "choose":
            user.enter_room(row)
        case Member(), "watch" if not user.lobby.may_see(user.member, row):
            raise UserError(f"what {row.name} is doing is private: watch somebody else")
        case Member(), "choose" | "watch" if game := _game_of(user, row):
            await user.watch(game)
        case Member(), "choose" | "invite":
            await invitations.invite_to_play(user, row)


def _game_of(user: OnlineUser, other: Member) -> LiveGame | None:
    return other.playing if user.lobby.may_see(user.member, other) else None


async def _open_room(user: OnlineUser, kind: str) -> None:
    suggestion = shortened(f"{user.name}'s", NAME_COLUMNS)
    if text := await user.show(Prompt(kind, ["Its name"], typed=suggestion)):
        name, usual = checked_room_name(text), room_setup(user)
        user.lobby.require_free(name)
        if setup := await edit_setup(user, kind, usual, [user.name]):
            user.open_room(HostedRoom(name, setup, by_invitation=kind == PRIVATE))


def _cells(user: OnlineUser, row: Row) -> tuple[str, str, str, str]:
    match row:
        case str():
            return row, NEW_ROOMS[row], "", ""
        case Invitation():
            rating = row.by.ratings.get(row.room.setup.game)
            return row.by.name, invitations.offer_text(row), str(rating or ""), "answer"
        case HostedRoom():
            state = f"{len(row.people)}/{len(row.seats)} seats"
            return f"#{row.name}", f"{row.setup.title}, {state}", "", "enter"
    playing, room = _game_of(user, row), user.lobby.room_of(row)
    game = playing.match.spec.id if playing else user.notes.get("game", "")
    best = None if playing else max(row.ratings.values(), default=None)
    rating = row.ratings.get(game, best)
    what = f"is {user.lobby.activity_of(row, seen_by=user.member)}"
    if row.who in user.member.blocked:
        what = "is blocked"
    elif room and not row.playing and user.lobby.may_enter(user.member, room):
        what = f"is in #{room.name}"
    return row.name, what, str(rating or ""), "watch" if playing else "invite"
