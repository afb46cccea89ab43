"""The tunes and effects. Korobeiniki is a Russian folk song of 1861; the rest is our own.

A voice is notes with spaces between: "A4" lasts one step, "C#5:3" three, and "-" is a rest.
"|" marks a bar, for the reader only.
"""

from typing import NamedTuple


class Score(NamedTuple):
    step_ms: int
    melody: str
    bass: str = ""
    volume: float = 1.0


def _bars(pattern: str, chords: str) -> str:
    """A bass line: for each chord, written as its notes with commas, the pattern of those notes."""
    return " | ".join(pattern.format(*chord.split(",")) for chord in chords.split())


_KOROBEINIKI = """
    E5:2 B4 C5 D5:2 C5 B4 | A4:2 A4 C5 E5:2 D5 C5 | B4:3 C5 D5:2 E5:2 | C5:2 A4:2 A4:3 - |
    - D5:2 F5 A5:2 G5 F5 | E5:3 C5 E5:2 D5 C5 | B4:2 B4 C5 D5:2 E5:2 | C5:2 A4:2 A4:3 - |
"""
_KOROBEINIKI_CHORDS = "E3,B3 A2,E3 G#2,E3 A2,E3 D3,A3 C3,G3 G#2,E3 A2,E3 "

TUNES = {
    "title": Score(
        230,
        """
        G4 C5 E5 G5:3 E5:2 | A5:2 G5 E5:3 C5:2 | A4 C5 F5 A5:3 G5 F5 | G5:3 D5:3 -:2 |
        G4 C5 E5 G5:3 E5:2 | A5:2 B5 C6:3 A5:2 | F5:2 A5:2 G5:2 D5:2 | C5:6 -:2 |
        A5:3 G5 F5:2 C5:2 | G5:3 F5 E5:2 C5:2 | F5:2 E5 D5:3 A4:2 | B4:2 D5:2 G5:3 - |
        A5:3 G5 F5:2 A5:2 | G5:3 E5 C5:2 E5:2 | D5:2 F5:2 E5:2 D5:2 | C5:6 -:2
        """,
        _bars(
            "{0}:2 {1}:2 {0}:2 {1}:2",
            "C3,G3 A2,E3 F3,C4 G3,B3 C3,G3 A2,E3 D3,G3 C3,G3 "
            "F3,C4 E3,C4 D3,A3 G3,B3 F3,C4 E3,C4 G3,B3 C3,G3",
        ),
    ),
    "tetris": Score(
        210,
        _KOROBEINIKI * 2,
        _bars("{0}:2 {1}:2 {0}:2 {1}:2", _KOROBEINIKI_CHORDS)
        + " | "
        + _bars("{0} {1} {0} {1} {0} {1} {0} {1}", _KOROBEINIKI_CHORDS),
    ),
    "snake": Score(
        190,
        """
        D5 - F5 G5 A5:2 G5 F5 | G5 - E5 C5 E5:3 - | D5 - F5 G5 A5:2 C6 A5 | G5 E5 C5 E5 D5:3 - |
        F5:2 D5 A#4 D5:2 F5:2 | E5:2 C5 G4 C5:2 E5:2 | F5 E5 D5 F5 G5 F5 E5 D5 | E5:2 C#5:2 A4:3 - |
        D5 - F5 G5 A5:2 G5 F5 | G5 - E5 C5 E5:3 - | D5 - F5 G5 A5:2 C6 A5 | G5 E5 C5 E5 D5:3 - |
        A#5:2 A5 G5 F5:2 D5:2 | A5:2 G5 F5 E5:2 C5:2 | E5 F5 G5 E5 C#5:2 E5:2 | D5:5 -:3
        """,
        _bars(
            "{0}:3 {0} {1}:2 {0}:2",
            "D3,A3 C3,G3 D3,A3 C3,A3 A#2,F3 C3,G3 A#2,G3 A2,E3 "
            "D3,A3 C3,G3 D3,A3 C3,A3 A#2,F3 F3,C4 A2,E3 D3,A3",
        ),
    ),
    "2048": Score(
        380,
        """
        A4:3 C5 E5:2 | D5:4 B4:2 | G4:3 B4 E5:2 | C5:5 - |
        F5:3 E5 D5:2 | B4:2 D5:2 G5:2 | E5:6 | -:4 G4:2 |
        A4:3 C5 F5:2 | G5:4 D5:2 | E5:3 D5 B4:2 | C5:4 E5:2 |
        D5:3 C5 A4:2 | B4:2 G4:2 D5:2 | C5:6 | -:6
        """,
        _bars(
            "{0}:2 {1}:2 {2}:2",
            "F3,A3,C4 G3,B3,D4 E3,G3,B3 A2,E3,A3 D3,A3,D4 G3,B3,D4 C3,G3,C4 C3,G3,E4 " * 2,
        ),
        volume=0.8,
    ),
}

EFFECTS = {
    "step": Score(45, "G3", volume=0.7),
    "score": Score(55, "E5 A5:2"),
    "highlight": Score(65, "C5 E5 G5 C6:4", volume=1.3),
    "over": Score(170, "E5 C5 A4 G#4 A4:4", "A3:3 E3 A2:4", volume=1.2),
    "record": Score(110, "G4 C5 E5 G5:2 E5 G5 C6:6", "C3:3 E3:2 G3:2 C4:6", volume=1.2),
}


def tune_for(name: str) -> str:
    """The name of a tune: this one if there is such a tune, and always the same otherwise."""
    return name if name in TUNES else list(TUNES)[sum(map(ord, name)) % len(TUNES)]
