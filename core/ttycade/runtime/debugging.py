"""Where a game's `print` and `logging` go, and full tracebacks: the file in TTYCADE_DEBUG."""

import contextlib
import logging
import os
import sys
import traceback
from collections.abc import Iterator
from typing import TextIO

from ttycade.errors import UserError


def debug_file() -> str | None:
    return os.environ.get("TTYCADE_DEBUG") or None


@contextlib.contextmanager
def captured_output(fallback: TextIO | None = None) -> Iterator[None]:
    """Send them to the debug file meanwhile; without one, to `fallback` or nowhere."""
    with contextlib.ExitStack() as stack:
        file = fallback if fallback and not debug_file() else stack.enter_context(_opened())
        root, standard = logging.getLogger(), (sys.stdout, sys.stderr)
        # A game that set up logging as it was imported holds on to the standard streams.
        handlers = [
            handler
            for handler in root.handlers
            if isinstance(handler, logging.StreamHandler) and handler.stream in standard
        ]
        for handler in handlers:
            stack.callback(handler.setStream, handler.stream)
            handler.setStream(file)
        if debug_file() and not handlers:
            root.addHandler(added := logging.StreamHandler(file))
            stack.callback(root.removeHandler, added)
            stack.callback(root.setLevel, root.level)
            root.setLevel(logging.DEBUG)
        stack.enter_context(contextlib.redirect_stdout(file))
        stack.enter_context(contextlib.redirect_stderr(file))
        yield


def log_error(error: BaseException) -> None:
    with contextlib.suppress(OSError, UserError), _opened() as file:
        traceback.print_exception(error, file=file)


def _opened() -> TextIO:
    path = debug_file() or os.devnull
    if path == "-":
        raise UserError("TTYCADE_DEBUG cannot be -, which is the game's screen: name a file")
    try:
        return open(path, "a", buffering=1, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise UserError(f"TTYCADE_DEBUG: {path} cannot be written ({error.strerror})") from None
