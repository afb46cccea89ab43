"""Sending and answering invitations: to a room, or to play now in a new private one."""

from ttycade.arcade.editors.last_choices import room_setup
from ttycade.arcade.editors.setup import edit_setup
from ttycade.arcade.online.online_user import OnlineUser
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.replay.records import Header
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.invitations import Invitation
from ttycade.rooms.members import Member
from ttycade.rooms.room_setup import RoomSetup
from ttycade.rooms.series import USUAL_LENGTH
from ttycade.widgets.choices import Item
from ttycade.widgets.dialog import Dialog
from ttycade.widgets.page import sentence


def continue_match(user: OnlineUser, header: Header) -> None:
    """Enter the room of an unfinished match. The first to come invites its other players."""
    lobby = user.lobby
    waiting = (r for r in lobby.rooms if r.unfinished and r.unfinished.id == header.id)
    if room := next(waiting, None):
        user.enter_room(room)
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
            lobby.invitations.require_allowed(user.member, rival)
        user.open_room(room)
        for rival, name in rivals.items():
            invitation = Invitation(user.member, rival, name, room)
            lobby.invitations.send(invitation, f"finish {setup.title}")
    user.agree(room, room.version)


async def invite_to_play(user: OnlineUser, other: Member) -> None:
    lobby = user.lobby
    if other.who == user.member.who:
        raise UserError("that is you, on another screen: choose somebody else")
    title, names = f"Invite {other.name}", (user.name, other.name)
    if not (setup := await edit_setup(user, title, room_setup(user), names, seats=2)):
        return
    await user.store.games.make_room(user.account)
    # No waiting from here until the invitation is out, or two invitations could cross.
    lobby.members.require_present(other)
    for theirs in lobby.invitations.shown_to(user.member):
        if theirs.by is other and theirs.room.awaits_invited:
            await answer(user, theirs, agreed=setup)
            return
    lobby.invitations.require_allowed(user.member, other.who)
    user.open_room(room := HostedRoom(lobby.spare_name("match"), setup, by_invitation=True))
    user.agree(room, room.version)
    invitation = Invitation(user.member, other.who, other.name, room)
    lobby.invitations.send(invitation, f"{setup.title} now")


async def answer(user: OnlineUser, invitation: Invitation, agreed: RoomSetup | None = None) -> None:
    """Accepting one to play now is being ready, but only for the set-up that was shown."""
    lobby, room = user.lobby, invitation.room
    version, awaits_invited = room.version, room.awaits_invited
    if invitation in lobby.invitations and (agreed != room.setup or agreed.handicaps):
        items = [Item("yes", "Accept", keys=["y"]), Item("no", "Decline", keys=["n"])]
        chosen = (await user.show(Dialog("Invitation", items, _terms(invitation)))).id
        if chosen == "no":
            lobby.invitations.decline(invitation)
        if chosen != "yes":
            return
        await user.store.games.make_room(user.account)
    if invitation not in lobby.invitations:
        raise UserError("that invitation has gone: choose another")
    user.enter_room(room)
    if awaits_invited:
        user.agree(room, version)


def _terms(invitation: Invitation) -> list[str]:
    room, name = invitation.room, invitation.by.name
    setup, unfinished = room.setup, " It is your unfinished game." if room.unfinished else ""
    lines = [f"{name} {offer_text(invitation)}.{unfinished}", sentence(setup.terms())]
    for seat, entrant in enumerate(room.seats):
        if handicap := setup.handicap_text(seat):
            whose = (
                entrant.name if entrant else "you" if room.awaits_invited else f"seat {seat + 1}"
            )
            lines.append(f"Handicap for {whose}: {handicap}.")
    return lines


def offer_text(invitation: Invitation) -> str:
    room = invitation.room
    if room.awaits_invited:
        return f"invites you to {room.setup.title}"
    return f"invites you to {room.name}, for {room.setup.title}"
