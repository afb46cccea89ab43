"""The host's log. No client and no fault can make it grow fast."""

import asyncio
import logging
import sys
from collections import Counter
from collections.abc import Hashable
from typing import Any

from ttycade.limiter import RateLimit, current_asker
from ttycade.runtime.background import log

# For each kind of line: characters a second, and the seconds' worth that may come at once.
INFO_LIMIT, WARNING_LIMIT = (2000, 30.0), (100, 160.0)
ADDRESS_PART = 0.25  # of each limit
SUMMARY_SECONDS = 10.0

Kind = tuple[str, int]
"""The place in the source that writes a line."""


class LimitedLog(logging.Handler):
    """Each kind of line has a limit, and each address a part of it, so a flood hides no other."""

    def __init__(self) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
        self._stderr = logging.StreamHandler(sys.stderr)
        self._stderr.setFormatter(self.formatter)
        self._limits: dict[tuple[Kind, Hashable], RateLimit] = {}
        """By kind and address. An address of None is all together."""
        self._left_out = Counter[Kind]()
        self._latest: dict[Kind, str] = {}
        self._summaries = RateLimit(1 / SUMMARY_SECONDS, 0.0)

    def emit(self, record: logging.LogRecord) -> None:
        kind = record.pathname, record.lineno
        rate, burst = WARNING_LIMIT if record.levelno >= logging.WARNING else INFO_LIMIT
        limits = [self._limits.setdefault((kind, None), RateLimit(rate, burst))]
        if asker := current_asker.get():
            part = RateLimit(rate * ADDRESS_PART * asker.weight, burst)
            limits.append(self._limits.setdefault((kind, asker.origin), part))
        if any(limit.wait for limit in limits):
            self._left_out[kind] += 1
            self._latest[kind] = record.getMessage()[:100]
        else:
            for limit in limits:
                limit.spend(len(self.format(record)))
            self._stderr.emit(record)

    def summarise_if_due(self) -> None:
        self._limits = {key: each for key, each in self._limits.copy().items() if not each.as_new}
        if self._left_out and not self._summaries.wait:
            self._summaries.spend(1)
            self.summarise()

    def summarise(self) -> None:
        """Say what has been left out."""
        left_out, self._left_out = self._left_out, Counter()
        for kind, count in left_out.items():
            text = f"left out {count} lines like {self._latest[kind]!a}"
            self._stderr.handle(logging.makeLogRecord({"msg": text}))


def start_log() -> LimitedLog:
    """It takes what asyncio, asyncssh and trio have to warn of, too."""
    logging.getLogger().addHandler(handler := LimitedLog())
    handler.addFilter(lambda record: record.name == log.name or record.levelno >= logging.WARNING)
    log.setLevel(logging.INFO)
    logging.getLogger("asyncssh").setLevel(logging.WARNING)  # or it would fill TTYCADE_DEBUG
    asyncio.get_running_loop().set_exception_handler(_log_loop_error)
    return handler


def _log_loop_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    if isinstance(error := context.get("exception"), OSError):
        log.warning("failure %a", f"{context['message']}: {error.strerror}")
    else:
        loop.default_exception_handler(context)
