"""The name of the running command, for messages and for its data folder."""

import contextlib
from collections.abc import Iterator

_names = ["ttycade"]


def name() -> str:
    return _names[-1]


@contextlib.contextmanager
def named(new_name: str) -> Iterator[None]:
    _names.append(new_name)
    try:
        yield
    finally:
        _names.pop()
