"""python -m tests.simulator FIRST COUNT"""

import argparse
import contextlib
import gc
import multiprocessing
import sys
from collections import Counter
from functools import partial

from tests.simulator.reach import CHEATS_AND_CHECKS, FAULTS_AND_GAMES, screens
from tests.simulator.scenarios import SCENARIOS
from tests.simulator.seed import STEPS, attempt, perform


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulator")
    parser.add_argument("first", type=int, nargs="?", default=0, help="the first seed")
    parser.add_argument("count", type=int, nargs="?", default=1, help="how many seeds")
    parser.add_argument("--jobs", type=int, default=1, help="processes to run at once")
    parser.add_argument("--steps", type=int, default=STEPS, help="things done in each run")
    parser.add_argument("--trace", action="store_true", help="print each step, and tracebacks")
    parser.add_argument("--scenario", choices=SCENARIOS, metavar="NAME", help="in place of seeds")
    options = parser.parse_args()
    if options.scenario:
        perform(options.scenario, trace=print if options.trace else lambda line: None)
        return False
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
    if len(seeds) > 1:
        missed = (screens() | CHEATS_AND_CHECKS | FAULTS_AND_GAMES) - set(total)
        print(f"Never reached: {', '.join(sorted(missed)) or 'nothing'}")
    print(f"{len(seeds)} seeds, {failures} failed, {seconds / len(seeds):.3f} s of CPU each")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
