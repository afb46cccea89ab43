"""What one player hears: music on this machine, or the terminal's bell over SSH."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ttycade.sound import Jukebox

WORTH_A_BELL = ("highlight", "over", "record")


class Speaker:
    def __init__(self, jukebox: "Jukebox | None", bell: Callable[[], None]) -> None:
        """With no jukebox, the player is somewhere else."""
        self._jukebox, self._bell = jukebox, bell
        self.setting = "sound" if jukebox else "bell"
        self.on = False
        self._tune: str | None = None
        self._audible: str | None = None

    def switch(self, on: bool) -> None:
        self.on = on
        self.music(self._tune)

    def music(self, tune: str | None) -> None:
        self._tune, audible = tune, tune if self.on else None
        if self._jukebox and audible != self._audible:
            self._audible = audible
            self._jukebox.music(audible)

    def effect(self, name: str) -> None:
        if self.on and self._jukebox:
            self._jukebox.effect(name)
        elif self.on and name in WORTH_A_BELL:
            self._bell()
