"""Changing config.toml, and keeping its comments and layout. A bad file is never overwritten."""

import contextlib
import fcntl
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from ttycade import files
from ttycade.config import reading
from ttycade.config.reading import Config, place_of
from ttycade.config.settings import Changes, SettingPath, SettingValue
from ttycade.errors import UserError

NEW_FILE = "version = 1\n"


def save(path: Path, account: str, changes: Changes) -> None:
    """Store changes to one player's settings."""

    def change(text: str, config: Config) -> str:
        config.players.setdefault(account, {}).update(changes)
        for setting, value in changes.items():
            text = _with(text, place_of(("players", account, *setting)), _as_toml(value))
        return text

    _edit(path, change)


def forget(path: Path, account: str) -> None:
    """Take out all of one player's settings. Headers and lines of comment stay."""

    def change(text: str, config: Config) -> str:
        import tomlkit

        config.players.pop(account, None)
        for keys, _ in list(reading.leaves(tomlkit.parse(text).unwrap())):
            if place_of(keys)[:2] == ("players", account):
                document: Any = tomlkit.parse(text)
                del reduce(getitem, keys[:-1], document)[keys[-1]]
                text = document.as_string()
        return text

    if account in reading.load(path).players:
        _edit(path, change)


def _edit(path: Path, change: Callable[[str, Config], str]) -> None:
    """`change` returns the new text, and alters the Config to what that text should mean."""
    with _locked(path):
        before = reading.read_text(path)
        text = reading.as_strict_toml(before) or NEW_FILE
        intended = reading.parse_file(path, text)
        text = change(text.removesuffix("\n") + "\n", intended)
        if replace(reading.parse_text(text), warnings=intended.warnings) != intended:
            raise UserError(
                f"{path.name} is laid out in a way that cannot be edited: use an editor"
            )
        if "\r\n" in before:
            text = text.replace("\n", "\r\n")
        files.replace(path, text.encode(errors="surrogateescape"))


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path.with_name(f".{path.name}.lock"), "ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise UserError(f"{path.name} cannot be written ({cause}): check the disk") from None


def _with(text: str, place: SettingPath, value: Any) -> str:
    """Change the value where it is, or add it to its table. A new table goes at the end."""
    import tomlkit
    from tomlkit.items import InlineTable

    document: Any = tomlkit.parse(text)
    written = _spelling(document.unwrap(), place)
    keys, depth = (*written, *place[len(written) :]), min(len(written), len(place) - 1)
    tables = [reduce(getitem, keys[:count], document) for count in range(depth + 1)]
    if depth < len(keys) - 1 and not any(isinstance(table, InlineTable) for table in tables):
        # Given a new table beside dotted keys, tomlkit would put the later ones inside it.
        new = tomlkit.dumps(reduce(lambda inner, key: {key: inner}, reversed(keys), value))
        return f"{text.rstrip()}\n\n{new}"
    for key in reversed(keys[depth + 1 :]):
        value = tomlkit.inline_table().add(key, value)
    tables[-1][keys[depth]] = value
    return str(document.as_string())


def _spelling(table: Any, place: SettingPath, above: SettingPath = ()) -> SettingPath:
    """As much of the place as the file has, in the file's own letter case."""
    step = place[: len(above) + 1]
    names = table if isinstance(table, dict) else ()
    found = (
        _spelling(table[name], place, (*above, name))
        for name in names
        if place_of((*above, name)) == step
    )
    return max(found, key=len, default=above)


def _as_toml(value: SettingValue) -> object:
    if isinstance(value, tuple):
        return list(value)
    return {"on": True, "off": False}.get(str(value), value)
