"""Sound for a joined client. Only names cross the link, and the client has the tunes."""

from collections.abc import Callable

from ttycade.engine import catalog
from ttycade.engine.game import Moment
from ttycade.engine.spec import GameSpec
from ttycade.join.messages import Effect, Music
from ttycade.sound.jukebox import Jukebox

TITLE = "title"


class SoundSender:
    """On the host, in place of a jukebox."""

    def __init__(self, send: Callable[[Music | Effect], None]) -> None:
        self._send = send

    def music(self, source: GameSpec | str | None, /) -> None:
        self._send(Music(source.id if isinstance(source, GameSpec) else source or ""))

    def effect(self, cause: Moment | str, spec: GameSpec | None, /) -> None:
        kind, label = (cause, "") if isinstance(cause, str) else (cause.kind, cause.label[:100])
        self._send(Effect(kind, label, spec.id if spec else ""))


class SoundReceiver:
    """On the client."""

    def __init__(self, jukebox: Jukebox) -> None:
        self._jukebox, self._music = jukebox, ""

    def obey(self, message: Music | Effect) -> None:
        match message:
            case Music(name):
                self._music = name
                self._jukebox.music(TITLE if name == TITLE else _installed(name))
            case Effect("step" | "score" | "highlight" as kind, label, game):
                self._jukebox.effect(Moment(0, kind, label), _installed(game))
            case Effect(name, _, game):
                self._jukebox.effect(name, _installed(game))

    def play(self, moment: Moment, spec: GameSpec) -> None:
        """For a game that is run here. The host asks for its music only if sound is on."""
        if self._music == spec.id:
            self._jukebox.effect(moment, spec)


def _installed(game: str) -> GameSpec | None:
    return next((spec for spec in catalog.games() if spec.id == game), None)
