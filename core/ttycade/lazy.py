"""Imports that load a module only when it is first used, so that a game starts sooner."""

import contextlib
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any


class _Unloaded(ModuleType):
    """Unlike with importlib's LazyLoader, a second `import` of it is not a use."""

    def __getattribute__(self, name: str) -> Any:
        if name != "__spec__":  # every import statement reads that
            object.__setattr__(self, "__class__", ModuleType)
            spec = self.__spec__
            assert spec and spec.origin
            self.__loader__ = spec.loader = SourceFileLoader(spec.name, spec.origin)
            spec.loader.exec_module(self)
        return ModuleType.__getattribute__(self, name)


class _LazyLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        module.__class__ = _Unloaded


class _LazyFinder:
    def find_spec(self, name: str, *where: Any) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, *where)
        if not (spec and isinstance(spec.loader, SourceFileLoader)):
            return None
        spec.loader = _LazyLoader(name, spec.loader.path)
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
