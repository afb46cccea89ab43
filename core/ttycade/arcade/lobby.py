"""The lobby's screen: rooms to enter or open, and people to challenge, watch or block."""

import contextlib
from functools import partial

import trio

from ttycade.arcade import setup_menu
from ttycade.arcade.membership import Membership
from ttycade.arcade.room import TimeInRoom, agree, take_seat
from ttycade.arcade.room_menu import require_present
from ttycade.arcade.starts import Start
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.graphics.text import shortened
from ttycade.replay.records import Header
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.lobby import Invitation
from ttycade.rooms.members import Member
from ttycade.rooms.room import NAME_COLUMNS, checked_room_name
from ttycade.rooms.room_setup import RoomSetup
from ttycade.rooms.series import USUAL_LENGTH
from ttycade.runtime.turns import take_turn
from ttycade.widgets.choices import Item
from ttycade.widgets.dialog import Dialog, explained
from ttycade.widgets.listing import Column, Listing
from ttycade.widgets.page import sentence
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
HINTS = (("choose", "Enter"), ("challenge", "C"), ("watch", "W"), ("block", "B"), ("back", "Esc"))
COMMANDS = {"c": "challenge", "w": "watch", "b": "block"}


async def _refresh(listing: Listing[Row], changed: trio.Event) -> None:
    await changed.wait()
    await trio.sleep_until(take_turn())  # or one busy member could keep the host drawing lobbies
    listing.finish("changed")


class LobbyScreens(Membership):
    """The ways into a room. Each returns a game to play alone, if one was taken over there."""

    async def browse(self) -> Start | None:
        lobby = self.lobby
        selected: Row | None = next(iter(lobby.invitations_for(self.member)), None)
        while True:
            invitations = lobby.invitations_for(self.member)
            rooms = [room for room in lobby.rooms if lobby.may_enter(self.member, room)]
            others = [member for member in lobby.members.values() if member is not self.member]
            rows: list[Row] = [*NEW_ROOMS, *invitations, *rooms, *others]
            cells = {row: self._cells(row) for row in rows}
            scene = Listing(
                f"Lobby: {len(lobby.members)} online",
                COLUMNS,
                rows,
                cells.__getitem__,
                hints=HINTS,
                commands=COMMANDS,
                index=rows.index(selected) if selected and selected in rows else 0,
            )
            changed = trio.Event()
            self.on_change = changed.set
            with lobby.browsing(self.member), self.chat.beneath("page"):
                command = await self.session.show(scene, partial(_refresh, scene, changed))
            selected = scene.selected
            if command == "back":
                return None
            if selected and command in ("choose", *COMMANDS.values()):
                async with explained(self.session):
                    await self._act(selected, command)
                if start := await self.stay():
                    return start

    async def stay(self) -> Start | None:
        """In the room that they have entered, if any, until they leave it."""
        return await TimeInRoom(self, room).run() if (room := self.room) else None

    async def enter_named(self, name: str) -> Start | None:
        """Makes the room if there is none."""
        name = checked_room_name(name)
        if room := self.lobby.room_named(name):
            self._enter(room)
        else:
            self._open(HostedRoom(name, setup_menu.usual_setup(self.user)))
        return await self.stay()

    async def continue_match(self, header: Header) -> Start | None:
        """It takes all of a match's players to go on with it."""
        lobby, user = self.lobby, self.user
        waiting = (r for r in lobby.rooms if r.unfinished and r.unfinished.id == header.id)
        if room := next(waiting, None):
            self._enter(room)
        else:
            setup = RoomSetup.of(catalog.for_replay(header.game), header.setup, USUAL_LENGTH)
            room = HostedRoom(lobby.spare_name("match"), setup, by_invitation=True)
            room.unfinished = header
            seats = zip(header.accounts, header.names, strict=True)
            rivals = {each: name for each, name in seats if each and each != user.account}
            audience = header.audience if isinstance(header.audience, tuple) else ()
            for account in (*audience, *rivals):
                room.admit(account)
            for rival in rivals:
                lobby.require_invitable(self.member, rival)
            self._open(room)
            notice = f"{user.name} challenges you to your unfinished {setup.title}: see Lobby"
            for rival, name in rivals.items():
                lobby.invite(Invitation(self.member.id, rival, name, room), notice)
        agree(self, room, room.version)
        return await self.stay()

    async def _act(self, row: Row, command: str) -> None:
        match row, command:
            case Invitation(), "block" if row.by in self.lobby.members:
                await self.toggle_block(self.lobby.members[row.by])
            case Member(), "block":
                await self.toggle_block(row)
            case _, "block":
                pass
            case str(), "choose":
                await self._open_named(by_invitation=row == PRIVATE)
            case Invitation(), _:
                await self._answer(row)
            case HostedRoom(), "watch":
                self.lobby.enter(self.member, row)
            case HostedRoom(), "choose":
                self._enter(row)
            case Member(), "watch" if not self.lobby.may_see(self.member, row):
                raise UserError(f"what {row.name} is doing is private: watch somebody else")
            case Member(), "choose" | "watch" if game := self._game_of(row):
                await self.watch(game)
            case Member(), "choose" | "challenge":
                await self._challenge(row)

    def _game_of(self, other: Member) -> LiveGame | None:
        return other.playing if self.lobby.may_see(self.member, other) else None

    def _open(self, room: HostedRoom) -> None:
        self.lobby.open(self.member, room)
        take_seat(self, room)

    def _enter(self, room: HostedRoom) -> None:
        """Somebody who already plays there, from another screen, watches from this one."""
        self.lobby.enter(self.member, room)
        with contextlib.suppress(UserError):
            take_seat(self, room)

    async def _open_named(self, *, by_invitation: bool) -> None:
        user, title = self.user, PRIVATE if by_invitation else OPEN
        suggestion = shortened(f"{user.name}'s", NAME_COLUMNS)
        if text := await self.session.show(Prompt(title, ["Its name"], typed=suggestion)):
            name, usual = checked_room_name(text), setup_menu.usual_setup(user)
            self.lobby.require_free(name)
            if setup := await setup_menu.edit(self.session, title, usual, [user.name], pair=False):
                self._open(HostedRoom(name, setup, by_invitation=by_invitation))

    async def _challenge(self, other: Member) -> None:
        lobby, user = self.lobby, self.user
        if other.who == self.member.who:
            raise UserError("that is you, on another screen: choose somebody else")
        title, names = f"Challenge {other.name}", (user.name, other.name)
        usual = setup_menu.usual_setup(user)._replace(seats=2)
        if not (setup := await setup_menu.edit(self.session, title, usual, names, pair=True)):
            return
        await self.store.games.make_room(user.account)
        # No waiting from here until the invitation is out, or two challenges could cross.
        require_present(self, other)
        for theirs in lobby.invitations_for(self.member):
            if theirs.by == other.id and theirs.room.is_challenge:
                await self._answer(theirs, agreed=setup)
                return
        lobby.require_invitable(self.member, other.who)
        self._open(room := HostedRoom(lobby.spare_name("match"), setup, by_invitation=True))
        agree(self, room, room.version)
        notice = f"{user.name} challenges you to {setup.title}: see Lobby"
        lobby.invite(Invitation(self.member.id, other.who, other.name, room), notice)

    async def _answer(self, invitation: Invitation, agreed: RoomSetup | None = None) -> None:
        """Accepting a challenge is being ready, but only for the set-up that was shown."""
        lobby, room = self.lobby, invitation.room
        version, challenge = room.version, room.is_challenge
        if invitation in lobby.invitations and (agreed != room.setup or agreed.handicaps):
            items = [Item("yes", "Accept", keys=["y"]), Item("no", "Decline", keys=["n"])]
            title = "Challenge" if challenge else "Invitation"
            answer = (await self.session.show(Dialog(title, items, self._terms(invitation)))).id
            if answer == "no":
                lobby.decline(invitation)
            if answer != "yes":
                return
            await self.store.games.make_room(self.user.account)
        if invitation not in lobby.invitations:
            raise UserError("that offer has gone: choose another")
        self._enter(room)
        if challenge:
            agree(self, room, version)

    def _terms(self, invitation: Invitation) -> list[str]:
        room, name = invitation.room, self.lobby.members[invitation.by].name
        setup, unfinished = room.setup, " It is your unfinished game." if room.unfinished else ""
        lines = [f"{name} {self._wish(invitation)}.{unfinished}", sentence(setup.terms())]
        for seat, entrant in enumerate(room.seats):
            if handicap := setup.handicap_text(seat):
                whose = (
                    entrant.name if entrant else "you" if room.is_challenge else f"seat {seat + 1}"
                )
                lines.append(f"Handicap for {whose}: {handicap}.")
        return lines

    def _wish(self, invitation: Invitation) -> str:
        room = invitation.room
        if room.is_challenge:
            return f"challenges you to {room.setup.title}"
        return f"invites you to {room.name}, for {room.setup.title}"

    def _cells(self, row: Row) -> tuple[str, str, str, str]:
        match row:
            case str():
                return row, NEW_ROOMS[row], "", ""
            case Invitation():
                by = self.lobby.members[row.by]
                return (
                    by.name,
                    self._wish(row),
                    str(by.ratings.get(row.room.setup.game, "")),
                    "answer",
                )
            case HostedRoom():
                state = f"{len(row.people)}/{len(row.seats)} seats"
                return f"#{row.name}", f"{row.setup.title}, {state}", "", "enter"
        playing, room = self._game_of(row), self.lobby.room_of(row)
        game = playing.ticker.match.spec.id if playing else self.user.notes.get("game", "")
        best = None if playing else max(row.ratings.values(), default=None)
        rating = row.ratings.get(game, best)
        what = f"is {self.lobby.activity_of(row, seen_by=self.member)}"
        if row.who in self.member.blocked:
            what = "is blocked"
        elif room and not row.playing and self.lobby.may_enter(self.member, room):
            what = f"is in #{room.name}"
        return row.name, what, str(rating or ""), "watch" if playing else "challenge"
