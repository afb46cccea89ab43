"""The fuzz targets on seeded mutations, which needs no atheris."""

import random

import pytest

from tests.fuzz.targets import SAMPLES, TARGETS, attempt

ROUNDS = 400
SPLINTERS = (b"\0", b"\xff", b"\n", b"\x1b", b"-1", b"9" * 30, b"=", b"/", b",", b'"', b"[")


def mutated(rng, samples):
    data = bytearray(rng.choice(samples))
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(data) + 1), rng.choice(samples)
        start = rng.randrange(len(other))
        patches = (b"", rng.randbytes(1), rng.choice(SPLINTERS), other[start : start + 8])
        data[at : at + rng.choice((0, 1, 1, 4))] = rng.choice(patches)
    return bytes(data)


@pytest.mark.parametrize("name", TARGETS)
def test_mutations_give_a_result_or_a_clear_error(name):
    target, rng = TARGETS[name], random.Random(name)
    accepted = 0
    for _ in range(ROUNDS):
        data = mutated(rng, SAMPLES[target])
        try:
            accepted += attempt(target, data)
        except Exception as error:
            raise AssertionError(f"{name} failed on {data!r}") from error
    assert accepted, "no mutation got past the first checks"
