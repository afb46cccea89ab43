"""Snake's own tune."""

from ttycade import Tune

MUSIC = Tune(
    190,
    """
    D5 - F5 G5 A5:2 G5 F5 | G5 - E5 C5 E5:3 - | D5 - F5 G5 A5:2 C6 A5 | G5 E5 C5 E5 D5:3 - |
    F5:2 D5 A#4 D5:2 F5:2 | E5:2 C5 G4 C5:2 E5:2 | F5 E5 D5 F5 G5 F5 E5 D5 | E5:2 C#5:2 A4:3 - |
    D5 - F5 G5 A5:2 G5 F5 | G5 - E5 C5 E5:3 - | D5 - F5 G5 A5:2 C6 A5 | G5 E5 C5 E5 D5:3 - |
    A#5:2 A5 G5 F5:2 D5:2 | A5:2 G5 F5 E5:2 C5:2 | E5 F5 G5 E5 C#5:2 E5:2 | D5:5 -:3 |
    """,
    """
    D3:3 D3 A3:2 D3:2 | C3:3 C3 G3:2 C3:2 | D3:3 D3 A3:2 D3:2 | C3:3 C3 A3:2 C3:2 |
    A#2:3 A#2 F3:2 A#2:2 | C3:3 C3 G3:2 C3:2 | A#2:3 A#2 G3:2 A#2:2 | A2:3 A2 E3:2 A2:2 |
    D3:3 D3 A3:2 D3:2 | C3:3 C3 G3:2 C3:2 | D3:3 D3 A3:2 D3:2 | C3:3 C3 A3:2 C3:2 |
    A#2:3 A#2 F3:2 A#2:2 | F3:3 F3 C4:2 F3:2 | A2:3 A2 E3:2 A2:2 | D3:3 D3 A3:2 D3:2 |
    """,
)
