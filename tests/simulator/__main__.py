"""python -m tests.simulator FIRST COUNT"""

import argparse
import contextlib
import gc
import multiprocessing
import sys
from collections import Counter
from functools import partial

from tests.simulator.seed import STEPS, attempt


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulator")
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="how many seeds")
    parser.add_argument("--jobs", type=int, default=1, help="processes to run at once")
    parser.add_argument("--steps", type=int, default=STEPS, help="things done in each run")
    parser.add_argument("--trace", action="store_true", help="print each step, and tracebacks")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    gc.disable()  # `attempt` collects once a seed, which saves a sixth of the time
    total, failures, seconds = Counter(), 0, 0.0
    with contextlib.ExitStack() as stack:
        each = map
        if options.jobs > 1:
            each = stack.enter_context(multiprocessing.Pool(options.jobs)).imap
        for tally, failure, spent in each(
            partial(attempt, steps=options.steps, trace=options.trace), seeds
        ):
            total, seconds = total + tally, seconds + spent
            if failure:
                failures += 1
                print(failure, flush=True)
    for name, count in sorted(total.items()):
        print(f"{count:8} {name}")
    print(f"{len(seeds)} seeds, {failures} failed, {seconds / len(seeds):.3f} s of CPU each")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
