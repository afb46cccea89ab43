"""The room of those who share one screen: one or two people, and perhaps bots."""

from ttycade.arcade import setup_menu, starts
from ttycade.arcade.ready import Ready
from ttycade.arcade.starts import NewGame
from ttycade.arcade.user import User
from ttycade.config.settings import personal_options
from ttycade.engine.resolve import resolve
from ttycade.rooms.room import Room
from ttycade.rooms.room_setup import RoomSetup
from ttycade.runtime.session import Session


def room_for(user: User, start: NewGame) -> Room:
    played = resolve(start.spec, 0, start.players, start.options)
    room = Room("", RoomSetup.of(start.spec, played, start.first_to))
    room.seats = list(starts.keyboard_entrants(user, start))
    return room


async def get_ready(session: Session, user: User, room: Room, handicaps: bool) -> bool:
    """Says whether to play. With `handicaps`, their menu comes first."""
    pair = {seat: entrant for seat, entrant in room.taken.items() if not entrant.bot}
    while True:
        if handicaps:
            names = setup_menu.seat_names(room)
            room.change(await setup_menu.edit_handicaps(session, room.setup, names))
        if len(pair) < 2:
            return True
        answer = await session.show(Ready(room, pair, user.preferences.settings, offers_setup=True))
        if not (handicaps := answer == "setup"):
            return answer == "ready"


def next_game(room: Room, start: NewGame) -> NewGame:
    """The same, with the room's handicaps as they are now."""
    personal = personal_options(start.spec)
    own = {name: value for name, value in start.options.items() if name in personal}
    return start._replace(options=own | room.setup.options_for(range(start.players)))
