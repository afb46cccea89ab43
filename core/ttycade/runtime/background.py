"""Tasks that outlive the session that started them."""

import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVarTuple

import trio

from ttycade.errors import UserError

Args = TypeVarTuple("Args")
log = logging.getLogger("ttycade")


class Background:
    """A task's failure is logged, and ends nothing else."""

    def __init__(self, nursery: trio.Nursery) -> None:
        self._nursery = nursery

    def start(self, task: Callable[[*Args], Awaitable[object]], *arguments: *Args) -> None:
        async def guarded() -> None:
            try:
                await task(*arguments)
            except UserError as error:
                log.warning("failure %a", str(error))
            except Exception:
                log.exception("crash in a background task")

        self._nursery.start_soon(guarded)


@contextlib.asynccontextmanager
async def open_background() -> AsyncIterator[Background]:
    """Leaving the block cancels what is still running."""
    async with trio.open_nursery() as nursery:
        yield Background(nursery)
        nursery.cancel_scope.cancel()
