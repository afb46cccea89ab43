"""Keeping slow work off the event loop: threads for waiting, processes for computing.

trio's own threads are not used: they wake up to retire, and a paused game wakes for nothing.
"""

import contextlib
import math
import os
import pickle
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, Literal, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

import trio

from ttycade.engine import catalog, program
from ttycade.errors import UserError
from ttycade.limiter import current_asker
from ttycade.runtime import worker_games
from ttycade.runtime.waking import Wakeup

T = TypeVar("T")
Args = TypeVarTuple("Args")
Lane = Literal["database", "reading", "disk", "hashing", "answers"]
PoolName = Literal["prompt", "reviews", "bots"]
"""Each has its own processes and queue, and gives way on the processor to those before it."""
MAX_PROCESSES = 4  # usually, and at rest
SPARE_PROCESSES = 8
PATIENCE_SECONDS = 0.2  # a job that takes more is long
JOBS_FOR_ONE, WAITING_FOR_ONE = 2, 32
LARGE_ANSWER_BYTES, ANSWER_SECONDS = 256 * 1024, 60
NICENESS = 10  # players come first
# Not -m: that would fill `__main__`, which is kept for the names of a script's game.
_WORKER = "from ttycade.runtime.worker_main import serve; serve({})"


class Workers:
    def __init__(self) -> None:
        self._threads: dict[Lane, ThreadPoolExecutor] = {}
        self._pools: dict[PoolName, _Pool] = {
            "prompt": _Pool(NICENESS, MAX_PROCESSES, SPARE_PROCESSES, for_one=JOBS_FOR_ONE),
            "reviews": _Pool(NICENESS + 3, usual=2, spare=0, for_one=1),
            "bots": _Pool(NICENESS + 5, usual=3, spare=0, for_one=JOBS_FOR_ONE),
        }

    async def wait_for(self, lane: Lane, call: Callable[[*Args], T], *arguments: *Args) -> T:
        """Make a blocking call on that lane's one thread. If cancelled, the call still finishes."""
        if lane not in self._threads:
            self._threads[lane] = ThreadPoolExecutor(1, lane)
        done, token = trio.Event(), trio.lowlevel.current_trio_token()

        def tell(_: object) -> None:
            with contextlib.suppress(trio.RunFinishedError):
                token.run_sync_soon(done.set)

        seconds = 0.0

        def timed() -> T:
            nonlocal seconds
            began = time.thread_time()
            try:
                return call(*arguments)
            finally:
                seconds = time.thread_time() - began

        future = self._threads[lane].submit(copy_context().run, timed)
        future.add_done_callback(tell)
        await done.wait()
        # One write may do everybody's work, such as counting ratings, so only reads are charged.
        if lane == "reading" and (asker := current_asker.get()):
            asker.charge(seconds)
        return future.result()

    async def compute(
        self,
        function: Callable[[*Args], T],
        *arguments: *Args,
        who: Hashable = None,
        pool: PoolName = "prompt",
    ) -> T:
        """Call a module's function in another process. If cancelled, that process is ended.

        `who` is the player that it is for, who has a bounded share. None is the arcade itself.
        """
        job, games = worker_games.dumps((catalog.selection(), program.name(), function, arguments))
        processes = self._pools[pool]
        async with processes.share_of(who), processes.share_of_address():
            process = await processes.take()
            try:
                succeeded, answer = await self._ask(process, job, games)
            except BaseException:
                process.close()
                raise
            finally:
                processes.put_back(process)
        if not succeeded:
            raise answer
        process.games |= games
        result: T = answer
        return result

    async def _ask(self, process: "_Process", job: bytes, games: set[int]) -> Any:
        try:
            size = await process.send(job, games)
            if size <= LARGE_ANSWER_BYTES:
                return pickle.loads(await process.receive(size))
            return await self.wait_for("answers", _load_from, process.blocking_socket())
        except (trio.BrokenResourceError, ConnectionError, EOFError, pickle.UnpicklingError):
            raise UserError("a worker process was ended from outside: try again") from None

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()
        for lane, thread in self._threads.items():
            thread.shutdown(cancel_futures=lane != "database")


class _Pool:
    """Processes of one niceness, and the queue for them."""

    def __init__(self, niceness: int, usual: int, spare: int, for_one: int) -> None:
        self._niceness, self._most_idle, self._for_one = niceness, usual, for_one
        self._idle: list[_Process] = []
        self._busy: set[_Process] = set()
        self._at_once, self._most = min(usual, _cores()), usual + spare
        self._queue, self._changed = trio.Lock(), Wakeup()
        self._shares = WeakValueDictionary[Hashable, trio.Semaphore]()
        self._for_address = math.ceil((usual + spare) / 2)
        self._address_shares = WeakValueDictionary[Hashable, trio.Semaphore]()

    def share_of_address(self) -> contextlib.AbstractAsyncContextManager[object]:
        """On a host. It holds for guests too, and however many names an address has."""
        if not (asker := current_asker.get()):
            return contextlib.nullcontext()
        share = trio.Semaphore(round(self._for_address * asker.weight))
        return self._address_shares.setdefault(asker.origin, share)

    @contextlib.asynccontextmanager
    async def share_of(self, who: Hashable) -> AsyncIterator[None]:
        if who is None:
            yield
            return
        share = self._shares.setdefault(who, trio.Semaphore(self._for_one))
        if share.statistics().tasks_waiting >= WAITING_FOR_ONE:
            raise UserError("too much of your work is waiting: try again in a moment")
        async with share:
            yield

    async def take(self) -> "_Process":
        """An idle process, or else the next to be put back, or a new one."""
        async with self._queue:
            while not (process := self._take_idle()) and trio.current_time() < self._next_start:
                with trio.move_on_at(self._next_start):
                    await self._changed.wait()
            if not process:
                process = _Process(self._niceness, self._changed.wake)
                is_last = not self._queue.statistics().tasks_waiting
                if is_last and self._at_once <= len(self._busy) < self._most - 1:
                    # All are busy with long jobs, so the next short one should find one ready.
                    self._idle.append(_Process(self._niceness, self._changed.wake))
            self._busy.add(process)
            return process

    def put_back(self, process: "_Process") -> None:
        self._busy.remove(process)
        self._changed.wake()
        if len(self._idle) < self._most_idle and process.alive:
            self._idle.append(process)
        else:
            process.close()

    @property
    def _next_start(self) -> float:
        """Beyond one for each core, only once every job in progress has turned out to be long.

        A queue of short jobs gets no more: starting a process would cost more than all of them.
        """
        if len(self._busy) < self._at_once:
            return -math.inf
        if len(self._busy) >= self._most:
            return math.inf
        return max(process.job_began for process in self._busy) + PATIENCE_SECONDS

    def _take_idle(self) -> "_Process | None":
        while self._idle:
            if (process := self._idle.pop()).alive:
                process.job_began = trio.current_time() if process.started else math.inf
                return process
            process.close()
        return None

    def close(self) -> None:
        for process in self._idle:
            process.close()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _load_from(connection: socket.socket) -> Any:
    """Unpickling holds the interpreter, but lets go at each read. So a thread reads as it goes."""
    with connection, connection.makefile("rb") as file:
        return pickle.load(file)


class _Process:
    """It exits when its socket closes, so it cannot outlive this process for long."""

    def __init__(self, niceness: int, on_started: Callable[[], None]) -> None:
        self._on_started, self.started = on_started, False
        self.job_began = math.inf
        """The time that the process takes to start is no part of its first job."""
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _WORKER.format(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                process_group=0,  # in a session of its own, Linux would ignore its niceness
            )
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, self._process.pid, os.nice(0) + niceness)
        self.games: set[int] = set()
        self._stream = trio.SocketStream(trio.socket.from_stdlib_socket(ours))

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    async def send(self, job: bytes, games: set[int]) -> int:
        """Returns the size of the answer, once there is one."""
        new_games = {number: worker_games.packed(number) for number in games - self.games}
        if not self.started:
            await self.receive(1)
            self.started, self.job_began = True, trio.current_time()
            self._on_started()
        await self._stream.send_all(pickle.dumps((new_games, job)))
        return int.from_bytes(await self.receive(8))

    def blocking_socket(self) -> socket.socket:
        connection = socket.socket(fileno=os.dup(self._stream.socket.fileno()))
        connection.settimeout(ANSWER_SECONDS)  # unlike setblocking, it leaves the original as it is
        return connection

    async def receive(self, size: int) -> bytearray:
        data = bytearray()
        while len(data) < size:
            if not (part := await self._stream.receive_some(min(size - len(data), 1 << 18))):
                raise trio.BrokenResourceError
            data += part
        return data

    def close(self) -> None:
        self._stream.socket.close()
        self._process.kill()
        self._process.wait()
