"""Catching a game's rules as they read the clock or take chance from outside.

Playing twice does not show it: two runs within one second agree on `int(time.time())`.
"""

import contextlib
import os
import random
import sys
import time
from collections.abc import Iterator
from datetime import date
from types import FrameType
from typing import Any

from ttycade.engine.spec import GameSpec
from ttycade.errors import BrokenGameError, is_authors

_CLOCKS = {
    getattr(time, f"{name}{unit}")
    for name in ("time", "monotonic", "perf_counter", "process_time")
    for unit in ("", "_ns")
}
_GLOBAL_CHANCE: object = random.random.__self__  # type: ignore[attr-defined]
_CLOCK = "read the clock", "use the now_ms that they are given"
_CHANCE = "use the global random generator", "use Generator(setup.seed)"


@contextlib.contextmanager
def refusing_the_outside(spec: GameSpec) -> Iterator[None]:
    """Raises BrokenGameError afterwards, if an author's own line did either meanwhile."""
    faults: list[str] = []
    package = str(getattr(spec.create, "__module__", "")).partition(".")[0]

    def note(frame: FrameType | None, deed: str, advice: str) -> None:
        while frame and frame.f_code.co_filename == random.__file__:
            frame = frame.f_back
        if not frame or faults or not is_authors(file := frame.f_code.co_filename):
            return
        is_own = str(frame.f_globals.get("__name__")).partition(".")[0] == package
        if is_own or "site-packages" not in file:  # a library may well time itself
            place = f"{file}:{frame.f_lineno}, in {frame.f_code.co_name}"
            faults.append(f"{place}: the rules {deed}, which differs when played again: {advice}")

    def watch(frame: FrameType, event: str, called: Any) -> None:
        if event != "c_call":
            return
        owner = getattr(called, "__self__", None)
        is_date = isinstance(owner, type) and issubclass(owner, date)
        if called in _CLOCKS or (is_date and called.__name__ in ("now", "utcnow", "today")):
            note(frame, *_CLOCK)
        elif owner is _GLOBAL_CHANCE or called is os.urandom:
            note(frame, *_CHANCE)

    if sys.getprofile():  # somebody is profiling, and a profiler cannot always be put back
        yield
        return
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(None)
    if faults:
        raise BrokenGameError(faults[0])
