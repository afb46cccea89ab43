"""Waiting across the two event loops. They share a thread, so plain calls need none of this."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import trio

from ttycade.runtime.background import Background

T = TypeVar("T")


async def in_asyncio(awaitable: Awaitable[T]) -> T:
    """From trio."""
    done, task = trio.Event(), asyncio.ensure_future(awaitable)
    task.add_done_callback(lambda _: done.set())
    await done.wait()
    return task.result()


async def in_trio(background: Background, task: Callable[[], Awaitable[T]], otherwise: T) -> T:
    """From asyncio. If the task fails, that is logged and the answer is `otherwise`."""
    future = asyncio.Future[T]()

    async def run() -> None:
        result = otherwise
        try:
            result = await task()
        finally:
            if not future.done():
                future.set_result(result)

    background.start(run)
    return await future
