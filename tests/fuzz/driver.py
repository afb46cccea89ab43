"""Fuzz one target with atheris, which is installed separately.

    python -m tests.fuzz.driver TARGET [-max_total_time=120] [other libFuzzer flags]

An input that fails is written to the current folder: add it to the samples once it is fixed.
"""

import random
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ttycade", "ttycade_games"]):
    from tests.fuzz.mutating import with_a_value_changed
    from tests.fuzz.targets import SAMPLES, TARGETS, attempt

    # Modules that load at their first use must do so in here, or they give no coverage.
    for sample in SAMPLES.get(target := TARGETS.get("".join(sys.argv[1:2])), ()):
        attempt(target, sample)

DEFAULTS = ("-max_total_time=120", "-rss_limit_mb=1024", "-timeout=10", "-print_final_stats=1")


def mutate(data, max_size, seed):
    rng = random.Random(seed)
    changed = with_a_value_changed(rng, data) if rng.random() < 0.6 else None
    return (changed or atheris.Mutate(data, max_size))[:max_size]


def main():
    if not target:
        sys.exit(f"name a target: {', '.join(TARGETS)}")
    with tempfile.TemporaryDirectory(prefix="ttycade-corpus-") as corpus:
        for number, sample in enumerate(SAMPLES[target]):
            Path(corpus, str(number)).write_bytes(sample)
        arguments = [sys.argv[0], *DEFAULTS, *sys.argv[2:], corpus]
        atheris.Setup(arguments, lambda data: attempt(target, data), custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
