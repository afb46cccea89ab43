"""From a tune to a WAV file: soft plucked notes, each a few harmonics that die away."""

import math
import wave
from array import array
from functools import cache
from itertools import zip_longest
from pathlib import Path

from ttycade.engine.tune import Tune

RATE = 22_050
FULL_SCALE = 32_767
SEMITONES = {"C": -9, "D": -7, "E": -5, "F": -4, "G": -2, "A": 0, "B": 2}  # from A
# The strength of each harmonic, as a share of full scale: quiet enough to talk over.
MELODY, BASS = (0.11, 0.025, 0.02), (0.07, 0.03)
ATTACK_S, RELEASE_S = 0.005, 0.025  # a note that starts or stops at once clicks
DECAY_S = 0.55
LONGEST_S = 300


def write_wav(tune: Tune, path: Path) -> float:
    """Returns its length in seconds."""
    steps = max(sum(steps for _, steps in notes(voice)) for voice in (tune.melody, tune.bass))
    if steps * tune.step_ms > LONGEST_S * 1000:
        raise ValueError(f"a tune lasts at most {LONGEST_S} seconds")
    voices = _voice(tune, tune.melody, MELODY), _voice(tune, tune.bass, BASS)
    samples = array("h", map(sum, zip_longest(*voices, fillvalue=0)))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, samples.itemsize, RATE, len(samples), "NONE", ""))
        file.writeframes(samples.tobytes())
    return len(samples) / RATE


def notes(voice: str) -> list[tuple[float, int]]:
    """Each note's frequency, which is 0 for a rest, and its length in steps."""
    words = (word.partition(":") for word in voice.replace("|", " ").split())
    return [(_hertz(pitch), int(steps or 1)) for pitch, _, steps in words]


def _hertz(pitch: str) -> float:
    if pitch == "-":
        return 0
    semitones = SEMITONES[pitch[0]] + ("#" in pitch) + 12 * (int(pitch[-1]) - 4)
    return 440 * 2 ** (semitones / 12)


def _voice(tune: Tune, voice: str, harmonics: tuple[float, ...]) -> "array[int]":
    samples, step = array("h"), RATE * tune.step_ms // 1000
    for hertz, steps in notes(voice):
        samples += _note(hertz, steps * step, harmonics, tune.volume)
    return samples


@cache
def _note(hertz: float, length: int, harmonics: tuple[float, ...], volume: float) -> "array[int]":
    turn, mixed = 2 * math.pi * hertz / RATE, [0.0] * length
    for multiple, strength in enumerate(harmonics, 1):
        mixed = [
            so_far + strength * math.sin(multiple * turn * n) for n, so_far in enumerate(mixed)
        ]
    levels = zip(mixed, _envelope(length), strict=True)
    return array("h", [int(FULL_SCALE * volume * sample * level) for sample, level in levels])


@cache
def _envelope(length: int) -> "array[float]":
    attack, release, decay = RATE * ATTACK_S, RATE * RELEASE_S, RATE * DECAY_S
    return array(
        "f",
        [min(1, n / attack, (length - n) / release) * math.exp(-n / decay) for n in range(length)],
    )
