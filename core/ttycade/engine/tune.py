"""A game's own music or sound."""

from typing import NamedTuple


class Tune(NamedTuple):
    """A voice is notes with spaces between: "A4" lasts one step, "C#5:3" three, and "-" is a rest.

    "|" marks a bar, for the reader only.
    """

    step_ms: int
    melody: str
    bass: str = ""
    volume: float = 1.0
