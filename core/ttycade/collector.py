"""All tuning of Python's garbage collector."""

import contextlib
import gc
from collections.abc import Iterator


def begin_loading() -> None:
    """Importing makes many objects and no garbage, so collecting meanwhile only costs time."""
    gc.disable()


def end_loading() -> None:
    """What exists by now lives for good, so no collection need walk through it again."""
    gc.freeze()
    gc.enable()


@contextlib.contextmanager
def loading() -> Iterator[None]:
    begin_loading()
    try:
        yield
    finally:
        end_loading()


def tune_for_host(connections: int) -> None:
    """A full collection stops every game. With more players it takes longer, so it is made rarer.

    The middle generation is kept small: drawing's caches would fill it for 10 to 50 ms.
    """
    gc.set_threshold(gc.get_threshold()[0], 1, 4 + 2 * connections)
