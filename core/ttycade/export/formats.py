"""The kinds of moving picture, by the ending of their file's name."""

from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec

from ttycade.errors import UserError
from ttycade.export.clip import Clip, Progress

MODULES = {".gif": "gif", ".html": "page", ".cast": "cast"}
Writer = Callable[[Clip, Progress], Iterator[bytes]]


def writer(suffix: str) -> Writer:
    if suffix == ".gif" and not find_spec("PIL"):
        raise UserError("a GIF needs Pillow: install ttycade with its extra, as ttycade[gif]")
    parts: Writer = import_module(f"ttycade.export.{MODULES[suffix]}").parts
    return parts
