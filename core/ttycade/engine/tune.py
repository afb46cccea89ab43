"""A game's own music or sound."""

import re
from typing import NamedTuple

_NOTE = re.compile(r"([A-G]#?[0-9]|-)(:[0-9]+)?")


class Tune(NamedTuple):
    """A voice is notes with spaces between: "A4" lasts one step, "C#5:3" three, and "-" is a rest.

    "|" marks a bar, for the reader only.
    """

    step_ms: int
    melody: str
    bass: str = ""
    volume: float = 1.0


def bad_note(tune: Tune) -> str | None:
    words = f"{tune.melody} {tune.bass}".replace("|", " ").split()
    return next((word for word in words if not _NOTE.fullmatch(word)), None)
