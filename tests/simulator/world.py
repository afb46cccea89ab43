"""All that lies outside the program: time, chance, the disk and the workers."""

import contextlib
import math
import os
import random
import sys
import time
from datetime import UTC, datetime
from unittest.mock import patch

import trio
import trio.testing

from tests.simulator.disk import Disk
from tests.support.in_memory import copied
from ttycade.config import editing
from ttycade.engine import bots
from ttycade.runtime.playing_out import remaining_steps
from ttycade.runtime.workers import Workers
from ttycade.store import passwords
from ttycade.viewer import mistakes

MIDNIGHT = datetime(2001, 2, 3, tzinfo=UTC).timestamp()
HOUR, DAY = 3600, 86_400
REVIEWED_DECISIONS = 2
LATENCIES = (0, 0, 0, 0, 0.002, 0.002, 0.02, 0.2)


class Calendar(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime.fromtimestamp(time.time(), tz)

    fromisoformat, fromtimestamp = datetime.fromisoformat, datetime.fromtimestamp


class SlowWorkers(Workers):
    """Every call takes a random time, so that keys and faults arrive in the middle of it."""

    def __init__(self, world):
        super().__init__()
        self._world = world

    async def wait_for(self, lane, call, *arguments):
        try:
            return call(*arguments)
        finally:
            await trio.sleep(self._world.chance.choice(self._world.latencies))

    async def compute(self, function, *arguments, who=None, pool=None):
        chance = self._world.chance
        function, arguments = copied((function, arguments))
        await trio.sleep(chance.choice(self._world.latencies))
        if function is bots.think_from:
            return self._any_steps(arguments[0])
        if function is remaining_steps:
            with patch.object(bots, "think", lambda game, *_: self._any_steps(game.spec)):
                return copied(function(*arguments))
        answer = copied(function(*arguments))
        if function is editing.save:
            os.utime(arguments[0], (self._world.time(),) * 2)
        return answer

    def _any_steps(self, spec):
        """A bot's real thought would take most of the run."""
        chance, actions = self._world.chance, list(spec.actions)
        return [(chance.randrange(100, 900), chance.choice(actions)) for _ in range(3)]


def _review_briefly(finder, seat, decision, rate=mistakes.Finder._judge):
    """A whole review would take most of the run."""
    finder.rated = getattr(finder, "rated", 0) + 1
    if finder.rated <= REVIEWED_DECISIONS:
        rate(finder, seat, decision)


class World:
    def __init__(self, seed, latencies=LATENCIES, hours_left=(10 / HOUR, 11, 11)):
        """`hours_left` is of the first day: some runs see midnight."""
        self.latencies = latencies
        self.seed, self.chance, self.disk = seed, random.Random(seed), Disk()
        self.clock = trio.testing.MockClock(autojump_threshold=0)
        self._began = MIDNIGHT - self.chance.choice(hours_left) * HOUR
        self._frozen_seconds, self._freezes = 0, []

    def time(self):
        return self._began + self.clock.current_time()

    def awake(self):
        """The seconds for which programs have been able to run. Evidence is dated by this."""
        return self.clock.current_time() - self._frozen_seconds

    def awake_at(self, moment):
        """What `awake` was at a time of day, or will be if there is no other freeze."""
        since = moment - self._began
        return since - sum(min(max(0, since - at), seconds) for at, seconds in self._freezes)

    def freeze(self, seconds):
        self._freezes.append((self.clock.current_time(), seconds))
        self._frozen_seconds += seconds
        self.clock.jump(seconds)

    @contextlib.contextmanager
    def installed(self):
        with contextlib.ExitStack() as stack:
            for target, stand_in in {
                "os.urandom": random.Random(f"entropy {self.seed}").randbytes,
                "random._urandom": random.Random(f"secrets {self.seed}").randbytes,
                "time.time": self.time,
                "ttycade.viewer.mistakes.Finder._judge": _review_briefly,
                "ttycade.viewer.mistakes.SLICE_SECONDS": math.inf,
                "time.monotonic": lambda: self.time() - MIDNIGHT + DAY,
                "trio._core._run._ALLOW_DETERMINISTIC_SCHEDULING": True,
                "trio._core._run._r": random.Random(f"scheduler {self.seed}"),
            }.items():
                stack.enter_context(patch(target, stand_in))
            for name, module in list(sys.modules.items()):
                if name.startswith("ttycade.") and vars(module).get("datetime") is datetime:
                    stack.enter_context(patch.object(module, "datetime", Calendar))
            stack.enter_context(patch.object(passwords, "COST", 2))
            stack.enter_context(self.disk.installed())
            stack.callback(random.setstate, random.getstate())
            random.seed(self.seed)
            yield
