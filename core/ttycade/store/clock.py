"""The time of day by which contests open and close."""

import time


def now() -> float:
    return time.time()
