"""The fuzz targets on seeded mutations, which needs no atheris."""

import random

import pytest

from tests.fuzz import joining
from tests.fuzz.mutating import with_a_value_changed, with_bytes_changed
from tests.fuzz.targets import SAMPLES, TARGETS, attempt

ROUNDS = 400
# Each of these plays a game, or writes files.
FEWER_ROUNDS = {
    "to_host": 40,
    "to_client": 60,
    "settings": 150,
    "result_file": 40,
    "contest_file": 25,
}


def mutated(rng, samples):
    sample = rng.choice(samples)
    changed = with_a_value_changed(rng, sample) if rng.random() < 0.6 else None
    return changed or with_bytes_changed(rng, sample, samples)


@pytest.mark.parametrize("name", TARGETS)
def test_every_sample_is_accepted(name):
    """Or its mutations would not reach the depths of the parser."""
    target = TARGETS[name]
    assert [data for data in SAMPLES[target] if not attempt(target, data)] == []


@pytest.mark.parametrize("name", TARGETS)
def test_mutations_give_a_result_or_a_clear_error(name):
    target, rng = TARGETS[name], random.Random(name)
    accepted = 0
    for _ in range(FEWER_ROUNDS.get(name, ROUNDS)):
        data = mutated(rng, SAMPLES[target])
        try:
            accepted += attempt(target, data)
        except Exception as error:
            raise AssertionError(f"{name} failed on {data!r}") from error
    assert accepted, "no mutation got past the first checks"


def test_the_clients_samples_get_as_far_as_playing():
    sent = b"".join(data for _, data in joining.to_client(joining.TO_CLIENT[0]))
    assert b"\xa5input" in sent
