"""The time of day by which contests open and close, and its form in JSON."""

import time
from datetime import UTC, datetime


def now() -> float:
    return time.time()


def iso_time(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
