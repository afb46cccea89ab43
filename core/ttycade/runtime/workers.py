"""Keeping slow work off the event loop: threads for waiting, processes for computing.

trio's own threads are not used: they wake up to retire, and a paused game wakes for nothing.
"""

import contextlib
import os
import pickle
import socket
import subprocess
import sys
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypeVar, TypeVarTuple

import trio

from ttycade.engine import catalog, program
from ttycade.errors import UserError
from ttycade.runtime import worker_games

T = TypeVar("T")
Args = TypeVarTuple("Args")
Lane = Literal["database", "reading", "disk", "hashing"]
MAX_PROCESSES = 4
NICENESS = 10  # players come first
# Not -m: that would fill `__main__`, which is kept for the names of a script's game.
_WORKER = "from ttycade.runtime.worker_main import serve; serve({})"


class Workers:
    def __init__(self) -> None:
        self._threads: dict[Lane, ThreadPoolExecutor] = {}
        self._idle: list[_Process] = []
        self._limit = trio.Semaphore(MAX_PROCESSES)

    async def wait_for(self, lane: Lane, call: Callable[[*Args], T], *arguments: *Args) -> T:
        """Make a blocking call on that lane's one thread. If cancelled, the call still finishes."""
        if lane not in self._threads:
            self._threads[lane] = ThreadPoolExecutor(1, lane)
        done, token = trio.Event(), trio.lowlevel.current_trio_token()

        def tell(_: object) -> None:
            with contextlib.suppress(trio.RunFinishedError):
                token.run_sync_soon(done.set)

        future = self._threads[lane].submit(call, *arguments)
        future.add_done_callback(tell)
        await done.wait()
        return future.result()

    async def compute(
        self, function: Callable[[*Args], T], *arguments: *Args, who: Hashable = None
    ) -> T:
        """Call a module's function in another process. If cancelled, that process is ended."""
        job, games = worker_games.dumps((catalog.selection(), program.name(), function, arguments))
        async with self._limit:
            process = self._take_process()
            try:
                succeeded, answer = pickle.loads(await process.ask(job, games))
            except BaseException:
                process.close()
                raise
            self._idle.append(process)
        if not succeeded:
            raise answer
        process.games |= games
        result: T = answer
        return result

    def _take_process(self) -> "_Process":
        while self._idle:
            if (process := self._idle.pop()).alive:
                return process
            process.close()
        return _Process()

    def close(self) -> None:
        for process in self._idle:
            process.close()
        for lane, thread in self._threads.items():
            thread.shutdown(cancel_futures=lane != "database")


class _Process:
    """It exits when its socket closes, so it cannot outlive this process for long."""

    def __init__(self) -> None:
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
            os.setpriority(os.PRIO_PROCESS, self._process.pid, os.nice(0) + NICENESS)
        self.games: set[int] = set()
        self._stream = trio.SocketStream(trio.socket.from_stdlib_socket(ours))

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    async def ask(self, job: bytes, games: set[int]) -> bytearray:
        new_games = {number: worker_games.packed(number) for number in games - self.games}
        request = pickle.dumps((new_games, job))
        try:
            await self._stream.send_all(request)
            return await self._receive(int.from_bytes(await self._receive(8)))
        except trio.BrokenResourceError:
            raise UserError("a worker process was ended from outside: try again") from None

    async def _receive(self, size: int) -> bytearray:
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
