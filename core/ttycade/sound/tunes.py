"""The arcade's own music and sound effects."""

from ttycade.engine.game import Moment
from ttycade.engine.spec import GameSpec
from ttycade.engine.tune import Tune

_CHORDS = """
    C3,G3 A2,E3 F3,C4 G3,B3 C3,G3 A2,E3 D3,G3 C3,G3 F3,C4 E3,C4 D3,A3 G3,B3 F3,C4 E3,C4 G3,B3 C3,G3
"""
TITLE = Tune(
    230,
    """
        G4 C5 E5 G5:3 E5:2 | A5:2 G5 E5:3 C5:2 | A4 C5 F5 A5:3 G5 F5 | G5:3 D5:3 -:2 |
        G4 C5 E5 G5:3 E5:2 | A5:2 B5 C6:3 A5:2 | F5:2 A5:2 G5:2 D5:2 | C5:6 -:2 |
        A5:3 G5 F5:2 C5:2 | G5:3 F5 E5:2 C5:2 | F5:2 E5 D5:3 A4:2 | B4:2 D5:2 G5:3 - |
        A5:3 G5 F5:2 A5:2 | G5:3 E5 C5:2 E5:2 | D5:2 F5:2 E5:2 D5:2 | C5:6 -:2
        """,
    " | ".join("{0}:2 {1}:2 {0}:2 {1}:2".format(*chord.split(",")) for chord in _CHORDS.split()),
)

EFFECTS = {
    "step": Tune(45, "G3", volume=0.7),
    "score": Tune(55, "E5 A5:2"),
    "highlight": Tune(65, "C5 E5 G5 C6:4", volume=1.3),
    "over": Tune(170, "E5 C5 A4 G#4 A4:4", "A3:3 E3 A2:4", volume=1.2),
    "record": Tune(110, "G4 C5 E5 G5:2 E5 G5 C6:6", "C3:3 E3:2 G3:2 C4:6", volume=1.2),
}


def effect_for(cause: Moment | str, spec: GameSpec | None) -> Tune | None:
    """The game's own sound for a moment's label or else its kind, or failing those the arcade's."""
    names = (cause,) if isinstance(cause, str) else (cause.label, cause.kind)
    for name in names:
        if spec and name in spec.sounds:
            return spec.sounds[name]
    return EFFECTS.get(names[-1])
