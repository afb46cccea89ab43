"""A player's hold on a match. The remote kind adds the rules for two connections."""

from collections.abc import Sequence

from ttycade.arcade.table import Table


class Seat:
    """All the people at one keyboard, who pause as long as they like."""

    remote = False

    def __init__(self, table: Table, seats: Sequence[int]) -> None:
        self.table, self.match, self.seats = table, table.match, seats

    @property
    def paused(self) -> bool:
        return self in self.match.paused_by

    @property
    def can_pause(self) -> bool:
        return True

    def pause(self) -> None:
        self.match.pause(self)

    def resume(self) -> None:
        self.match.resume(self)

    def link_changed(self, silent: bool) -> None:
        if silent:
            self.pause()

    def leave(self, on_purpose: bool) -> None:
        """The player has gone, and the game may not be over."""

    def waiting_for(self) -> str | None:
        """Why the game is standing still, if that is somebody else's doing."""
        return None
