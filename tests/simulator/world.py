"""All that lies outside the program: time, chance, the disk and the workers."""

import contextlib
import errno
import os
import random
import sqlite3
from datetime import UTC, datetime
from unittest.mock import patch

import trio
import trio.testing

from tests.support.in_memory import copied
from ttycade.config import editing
from ttycade.engine import bots
from ttycade.runtime.workers import Workers
from ttycade.store import passwords
from ttycade.store.database import Database

MIDNIGHT = datetime(2001, 2, 3, tzinfo=UTC).timestamp()
DISK_FAULTS = ("writes", "new files", "database")
LATENCIES = (0, 0, 0, 0, 0.002, 0.002, 0.02, 0.2)


class Disk:
    """Stands in for `os` in the modules that write. `refused` has some of DISK_FAULTS."""

    def __init__(self):
        self.refused, self.spare_bytes = set(), 0

    def __getattr__(self, name):
        return getattr(os, name)

    def open(self, path, flags, mode=0o777):
        if "new files" in self.refused and not os.path.exists(path):
            raise _no_space()
        return os.open(path, flags, mode)

    def write(self, descriptor, data):
        if "writes" in self.refused:  # the last few bytes of room tear a record
            data, self.spare_bytes = data[: self.spare_bytes], max(0, self.spare_bytes - len(data))
            if not data:
                raise _no_space()
        return os.write(descriptor, data)

    def fsync(self, descriptor):
        if "writes" in self.refused:
            raise _no_space()


class SlowWorkers(Workers):
    """Every call takes a random time, so that keys and faults arrive in the middle of it."""

    def __init__(self, world):
        super().__init__()
        self._world = world

    async def wait_for(self, lane, call, *arguments):
        try:
            return call(*arguments)
        finally:
            await trio.sleep(self._world.chance.choice(LATENCIES))

    async def compute(self, function, *arguments, who=None):
        chance = self._world.chance
        function, arguments = copied((function, arguments))
        await trio.sleep(chance.choice(LATENCIES))
        if function is bots.think_from:  # real thought would take most of the run
            actions = list(arguments[0].actions)
            return [(chance.randrange(100, 900), chance.choice(actions)) for _ in range(3)]
        answer = copied(function(*arguments))
        if function is editing.save:
            os.utime(arguments[0], (self._world.time(),) * 2)
        return answer


class World:
    def __init__(self, seed):
        self.seed, self.chance, self.disk = seed, random.Random(seed), Disk()
        self.clock = trio.testing.MockClock(autojump_threshold=0)
        self._began = MIDNIGHT - self.chance.choice((10, 40_000, 40_000))  # some see a new day

    def time(self):
        return self._began + self.clock.current_time()

    @contextlib.contextmanager
    def installed(self):
        world, transact = self, Database._transact

        class Calendar(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime.fromtimestamp(world.time(), tz)

        def transact_if_room(database, begin, call, *arguments):
            def checked(sql):
                changes, answer = sql.total_changes, call(sql, *arguments)
                if "database" in world.disk.refused and sql.total_changes > changes:
                    full = sqlite3.OperationalError("database or disk is full")
                    full.sqlite_errorcode = sqlite3.SQLITE_FULL  # without it, it means damage
                    raise full
                return answer

            return transact(database, begin, checked)

        with contextlib.ExitStack() as stack:
            for target, stand_in in {
                "os.urandom": random.Random(f"entropy {self.seed}").randbytes,
                "time.time": self.time,
                "trio._core._run._ALLOW_DETERMINISTIC_SCHEDULING": True,
                "trio._core._run._r": random.Random(f"scheduler {self.seed}"),
                "ttycade.replay.records.datetime": Calendar,
                "ttycade.store.daily.datetime": Calendar,
                "ttycade.files.os": self.disk,
                "ttycade.store.leases.os": self.disk,
            }.items():
                stack.enter_context(patch(target, stand_in))
            stack.enter_context(patch.object(passwords, "COST", 2))
            stack.enter_context(patch.object(Database, "_transact", transact_if_room))
            stack.callback(random.setstate, random.getstate())
            random.seed(self.seed)
            yield


def _no_space():
    return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
