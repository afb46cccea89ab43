"""The settings in force at one screen, and the sound that they allow."""

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import Protocol

from ttycade.config.settings import Changes, Settings
from ttycade.engine.game import Moment
from ttycade.engine.spec import GameSpec
from ttycade.runtime.session import Session
from ttycade.sound.jukebox import Jukebox

MUTE_KEY = "f2"
WORTH_A_BELL = ("highlight", "over", "record")


class SoundOutput(Protocol):
    """A Jukebox, here or at the other end of a connection."""

    def music(self, source: GameSpec | str | None, /) -> None: ...
    def effect(self, cause: Moment | str, spec: GameSpec | None, /) -> None: ...


class Speaker:
    """What one player hears: music from a jukebox, or else the terminal's bell."""

    def __init__(self, jukebox: SoundOutput | None, bell: Callable[[], None]) -> None:
        self._bell, self._on = bell, False
        self._music: GameSpec | str | None = None
        self._game: GameSpec | None = None
        self.use(jukebox)

    def use(self, jukebox: SoundOutput | None) -> None:
        self._jukebox, self.setting = jukebox, "sound" if jukebox else "bell"
        self._audible: GameSpec | str | None = None

    def switch(self, on: bool) -> None:
        self._on = on
        self.music(self._music)

    def music(self, source: GameSpec | str | None) -> None:
        """A game's music, the arcade's for "title", or silence."""
        if source:
            self._game = source if isinstance(source, GameSpec) else None
        self._music, audible = source, source if self._on else None
        if self._jukebox and audible != self._audible:
            self._audible = audible
            self._jukebox.music(audible)

    def effect(self, cause: Moment | str, spec: GameSpec | None = None) -> None:
        """The sounds are those of `spec`, or else of the game whose music was last asked for."""
        if self._on and self._jukebox:
            self._jukebox.effect(cause, spec or self._game)
        elif self._on and (cause if isinstance(cause, str) else cause.kind) in WORTH_A_BELL:
            self._bell()


class Preferences:
    def __init__(
        self,
        session: Session,
        settings: Settings,
        jukebox: SoundOutput | None,
        on_change: Callable[[Changes], None] = lambda changes: None,
    ) -> None:
        """With no jukebox, the player is somewhere else."""
        self._session, self.speaker = session, Speaker(jukebox, session.bell)
        self._on_change = on_change
        session.hotkeys[MUTE_KEY] = self.toggle_sound
        session.on_suspend = self._silence  # the sound's process would play on over the shell
        self.use(settings)

    @property
    def animated(self) -> bool:
        return self.settings.on("effects")

    def use(self, settings: Settings) -> None:
        self.settings = settings
        self._session.set_look(settings.get("theme"), ascii=settings.on("ascii"))
        self._silence(False)

    def use_jukebox(self, jukebox: SoundOutput) -> None:
        self.speaker.use(jukebox)
        self._silence(False)

    def change(self, changes: Changes) -> None:
        self.use(self.settings.changed(changes))
        self._on_change(changes)

    def toggle_sound(self) -> None:
        name = self.speaker.setting
        value = "off" if self.settings.on(name) else "on"
        self.change({(name,): value})
        self._session.announce(f"{name.capitalize()} {value}")

    def _silence(self, silent: bool) -> None:
        self.speaker.switch(not silent and self.settings.on(self.speaker.setting))


def is_under_sshd() -> bool:
    return any(os.environ.get(name) for name in ("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"))


@contextlib.contextmanager
def local_jukebox() -> Iterator[Jukebox | None]:
    """None under sshd, where the player is not at this machine."""
    with contextlib.closing(Jukebox()) as jukebox:
        yield None if is_under_sshd() else jukebox
