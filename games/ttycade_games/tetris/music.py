"""Korobeiniki, a Russian folk song of 1861. The second time through, the bass doubles its pace."""

from ttycade import Tune

MELODY = """
    E5:2 B4 C5 D5:2 C5 B4 | A4:2 A4 C5 E5:2 D5 C5 | B4:3 C5 D5:2 E5:2 | C5:2 A4:2 A4:3 - |
    - D5:2 F5 A5:2 G5 F5 | E5:3 C5 E5:2 D5 C5 | B4:2 B4 C5 D5:2 E5:2 | C5:2 A4:2 A4:3 - |
"""
ROOTS = "E3 A2 G#2 A2 D3 C3 G#2 A2"
UPPER_NOTES = "B3 E3 E3 E3 A3 G3 E3 E3"
CHORDS = list(zip(ROOTS.split(), UPPER_NOTES.split(), strict=True))
SLOW_BASS = "".join(f"{root}:2 {upper}:2 " * 2 for root, upper in CHORDS)
FAST_BASS = "".join(f"{root} {upper} " * 4 for root, upper in CHORDS)

TUNE = Tune(210, MELODY * 2, SLOW_BASS + FAST_BASS)
