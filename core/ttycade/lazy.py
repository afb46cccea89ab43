"""Imports that load a module only when it is first used, so that a game starts sooner."""

import contextlib
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import LazyLoader
from typing import Any


class _LazyFinder:
    def find_spec(self, name: str, *where: Any) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, *where) if name.startswith("ttycade.") else None
        if spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
        return spec


@contextlib.contextmanager
def imports() -> Iterator[None]:
    """In this block, `from ttycade.package import module` does not run the module yet.

    Import the module itself: taking a name from it is a use.
    """
    sys.meta_path.insert(0, finder := _LazyFinder())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
