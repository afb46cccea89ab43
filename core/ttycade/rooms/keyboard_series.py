"""The series at one keyboard, as it is kept while its players are in the menus or cut off."""

from dataclasses import dataclass

from ttycade.rooms.room import Room


@dataclass
class KeyboardSeries:
    room: Room
    played: object
    """What they chose to play. Choosing anything else begins another series."""
    replay: str | None = None
    """Its latest game, which may be continued."""
