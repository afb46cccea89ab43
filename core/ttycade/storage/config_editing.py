"""Changing config.toml, and keeping its comments and layout. A bad file is never overwritten."""

import contextlib
import fcntl
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ttycade.errors import UserError
from ttycade.storage import config, files
from ttycade.storage.players import account_of
from ttycade.storage.settings import SettingPath, SettingValue


def save(path: Path, account: str, changes: Mapping[SettingPath, SettingValue]) -> None:
    """Store changes to one player's settings."""
    with _editing(path) as document:
        players = _table(document, "players", config.folded)
        own = _table(players, account, account_of)
        for (*tables, name), value in changes.items():
            table = own
            for step in tables:
                table = _table(table, step, config.folded)
            table[_spelling(table, name, config.folded)] = _as_toml(value)


def forget(path: Path, account: str) -> None:
    if account in config.load(path).players:
        with _editing(path) as document:
            players = _table(document, "players", config.folded)
            del players[_spelling(players, account, account_of)]


@contextlib.contextmanager
def _editing(path: Path) -> Iterator[Any]:
    import tomlkit

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path.with_name(f".{path.name}.lock"), "ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            config.load(path)
            text = config.with_small_booleans(config.read_text(path)) or "version = 1\n"
            document = tomlkit.parse(text)
            yield document
            text = tomlkit.dumps(document)
            config.parse_text(text)  # never write what cannot be read back
            if path.exists() and b"\r\n" in path.read_bytes():
                text = text.replace("\n", "\r\n")
            files.replace(path, text.encode())
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise UserError(f"{path.name} cannot be written ({cause}): check the disk") from None


def _spelling(table: Any, name: str, fold: Callable[[str], str]) -> str:
    """A name as the file already has it."""
    return next((str(key) for key in table if fold(key) == fold(name)), name)


def _table(parent: Any, name: str, fold: Callable[[str], str]) -> Any:
    name = _spelling(parent, name, fold)
    if name not in parent:
        parent[name] = {}
    return parent[name]


def _as_toml(value: SettingValue) -> object:
    if isinstance(value, tuple):
        return list(value)
    return {"on": True, "off": False}.get(str(value), value)
