import contextlib
import math
import operator
import os
import pickle
import signal
import threading
from functools import partial

import pytest
import trio
import trio.testing

from ttycade.errors import BrokenGameError, UserError
from ttycade.runtime.workers import JOBS_FOR_ONE, MAX_PROCESSES, NICENESS, WAITING_FOR_ONE, Workers
from ttycade.store import passwords
from ttycade.store.index import judging


@pytest.fixture
async def workers():
    with contextlib.closing(Workers()) as opened:
        yield opened


async def test_one_process_does_job_after_job_and_survives_their_errors(workers):
    pid = await workers.compute(os.getpid)
    with pytest.raises(UserError, match="at least 4"):
        await workers.compute(passwords.hashed, "")
    with pytest.raises(BrokenGameError, match="ZeroDivisionError"):
        await workers.compute(operator.truediv, 1, 0)
    assert len(await workers.compute(bytes, 3_000_000)) == 3_000_000
    assert await workers.compute(os.getpid) == pid != os.getpid()


async def test_a_process_that_dies_is_reported_and_replaced(workers):
    with pytest.raises(UserError, match="try again"):
        await workers.compute(os._exit, 1)
    assert await workers.compute(operator.add, 1, 2) == 3


async def test_a_process_that_died_while_idle_costs_no_job(workers):
    pid = await workers.compute(os.getpid)
    os.kill(pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert await workers.compute(os.getpid) != pid


async def test_cancelling_ends_the_process_and_frees_its_place(workers):
    pid = await workers.compute(os.getpid)
    async with trio.open_nursery() as nursery:
        for _ in range(MAX_PROCESSES + 1):
            nursery.start_soon(workers.compute, signal.pause)
        await trio.testing.wait_all_tasks_blocked()
        nursery.cancel_scope.cancel()
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
    assert await workers.compute(operator.add, 1, 2) == 3


async def test_a_cancelled_call_still_finishes_in_its_turn(workers):
    gate, done = threading.Event(), []
    with trio.move_on_after(0):
        await workers.wait_for("database", lambda: done.append(gate.wait()))
    assert await workers.wait_for("disk", len, done) == 0, "another lane does not wait"
    gate.set()
    assert await workers.wait_for("database", len, done) == 1


async def test_a_worker_yields_the_processor_to_players(workers):
    assert await workers.compute(os.nice, 0) == min(19, os.nice(0) + NICENESS)
    assert await workers.compute(os.getsid, 0) == os.getsid(0)


async def test_long_jobs_never_keep_anothers_short_job_waiting(workers):
    async with trio.open_nursery() as nursery:
        for who in ["ann"] * 10 + ["bob"] * 2:
            nursery.start_soon(partial(workers.compute, signal.pause, who=who))
        await trio.testing.wait_all_tasks_blocked()
        with trio.fail_after(30):
            assert await workers.compute(operator.add, 1, 2, who="cy") == 3
        nursery.cancel_scope.cancel()


@pytest.mark.parametrize("pool", ["bots", "reviews"])
async def test_bots_and_reviews_keep_no_result_waiting_and_give_way_to_it(workers, pool):
    prompt = await workers.compute(os.nice, 0)
    assert await workers.compute(os.nice, 0, pool=pool) > prompt or prompt == 19
    async with trio.open_nursery() as nursery:
        for who in ["ann"] * 5 + list(range(20)):
            nursery.start_soon(partial(workers.compute, signal.pause, who=who, pool=pool))
        await trio.testing.wait_all_tasks_blocked()
        with trio.fail_after(15):
            assert await workers.compute(operator.add, 1, 2, who="ann") == 3
        nursery.cancel_scope.cancel()


async def test_one_players_queue_is_bounded(workers):
    async with trio.open_nursery() as nursery:
        for _ in range(JOBS_FOR_ONE + WAITING_FOR_ONE):
            nursery.start_soon(partial(workers.compute, signal.pause, who="ann"))
        await trio.testing.wait_all_tasks_blocked()
        with pytest.raises(UserError, match="too much of your work"):
            await workers.compute(os.getpid, who="ann")
        nursery.cancel_scope.cancel()
    assert await workers.compute(operator.add, 1, 2, who="ann") == 3


async def test_what_a_worker_prints_goes_to_the_debug_file(workers, monkeypatch, tmp_path):
    monkeypatch.setenv("TTYCADE_DEBUG", str(tmp_path / "log"))
    await workers.compute(print, "thinking")
    assert (tmp_path / "log").read_text() == "thinking\n"


@pytest.mark.parametrize(("cores", "most"), [(1, 1), (2, 2), (64, MAX_PROCESSES)])
async def test_a_queue_of_short_jobs_starts_no_spare_process_however_slowly_one_starts(
    monkeypatch, autojump_clock, cores, most
):
    started = []

    class Process:
        alive, started, job_began = True, False, math.inf

        def __init__(self, niceness, on_started):
            self.games, self._on_started = set(), on_started
            started.append(self)

        async def send(self, job, games):
            if not self.started:
                await trio.sleep(5)
                self.started, self.job_began = True, trio.current_time()
                self._on_started()
            await trio.sleep(0.15)
            return 0

        async def receive(self, size):
            return pickle.dumps((True, None))

    monkeypatch.setattr("ttycade.runtime.workers._Process", Process)
    monkeypatch.setattr("ttycade.runtime.workers._cores", lambda: cores)
    workers = Workers()
    async with trio.open_nursery() as nursery:
        for _ in range(10 * MAX_PROCESSES):
            nursery.start_soon(workers.compute, bool)
    assert len(started) == most


async def test_a_process_is_ready_beside_long_jobs(monkeypatch):
    monkeypatch.setattr("ttycade.runtime.workers._cores", lambda: 1)
    with contextlib.closing(Workers()) as workers, trio.fail_after(30):
        async with trio.open_nursery() as nursery:
            for _ in range(2):
                nursery.start_soon(workers.compute, signal.pause)
            while not (idle := workers._pools["prompt"]._idle):
                await trio.sleep(0.05)
            ready = idle[0]._process.pid
            assert await workers.compute(os.getpid) == ready
            nursery.cancel_scope.cancel()


async def test_judging_loads_neither_trio_nor_sqlite_into_a_worker(workers):
    await workers.compute(bool, judging.summarise)
    loaded = await workers.compute(eval, "set(__import__('sys').modules)")
    assert judging.__name__ in loaded
    assert not loaded & {"trio", "sqlite3"}
