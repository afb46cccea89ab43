"""Changing config.toml, and keeping its comments and layout. A bad file is never overwritten."""

import contextlib
import fcntl
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ttycade import files
from ttycade.config import reading, toml_text
from ttycade.config.reading import place_of
from ttycade.config.settings import SettingPath, SettingValue
from ttycade.config.toml_text import KeyPath, Statement
from ttycade.errors import UserError

NEW_FILE = "version = 1\n"


def save(path: Path, account: str, changes: Mapping[SettingPath, SettingValue]) -> None:
    """Store changes to one player's settings."""
    with _editing(path) as statements:
        for setting, value in changes.items():
            _set(statements, place_of(("players", account, *setting)), _as_toml(value))


def forget(path: Path, account: str) -> None:
    """Take out all of one player's settings. Lines of comment stay: they may be about others."""
    if account not in reading.load(path).players:
        return
    place = ("players", account)
    with _editing(path) as statements:
        statements[:] = [each for each in statements if place_of(each.path)[:2] != place]
        for index, each in enumerate(statements):
            if place_of(each.path) == place[:1] and not each.is_header:
                others = {n: v for n, v in each.value.items() if place_of((*each.path, n)) != place}
                statements[index] = each.holding(others)


@contextlib.contextmanager
def _editing(path: Path) -> Iterator[list[Statement]]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path.with_name(f".{path.name}.lock"), "ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            text = toml_text.tidied(reading.read_text(path)) or NEW_FILE
            reading.parse_file(path, text)
            statements = list(toml_text.statements(text))
            yield statements
            text = "".join(statement.text for statement in statements)
            reading.parse_text(text)  # never write what cannot be read back
            if path.exists() and b"\r\n" in path.read_bytes().replace(b"\0", b""):  # or UTF-16's
                text = text.replace("\n", "\r\n")
            files.replace(path, text.encode())
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise UserError(f"{path.name} cannot be written ({cause}): check the disk") from None


def _set(statements: list[Statement], place: SettingPath, value: Any) -> None:
    """Change the value where it is. Or else add it to its table, which may have to be begun."""
    table, depth = place[:-1], len(place) - 1
    holders, neighbour = [], None
    for index, each in enumerate(statements):
        own = place_of(each.path)
        if own and not each.is_header and own == place[: len(own)]:
            holders.append(index)  # the setting itself, or an inline table around it
        elif own[:depth] == table and len(each.table) <= depth:
            neighbour = index
    if holders:
        index = max(holders, key=lambda index: _has(statements[index], place))
        each = statements[index]
        statements[index] = each.holding(_changed(each.value, each.path, place, value))
    elif neighbour is not None:
        each = statements[neighbour]
        path = (*each.path[:depth], place[-1])
        statements.insert(neighbour + 1, toml_text.assignment(each.table, path, value))
    else:
        gap = [Statement("\n")] if statements[-1].text.strip() else []
        statements += [*gap, toml_text.header(table), toml_text.assignment(table, place, value)]


def _has(statement: Statement, place: SettingPath) -> bool:
    *above, name = statement.path
    found = toml_text.leaves({name: statement.value}, tuple(above))
    return any(place_of(path) == place for path, _ in found)


def _changed(old: Any, path: KeyPath, place: SettingPath, value: Any) -> Any:
    """What is at `path`, with the value put at `place`, which is there or inside it."""
    if len(path) == len(place):
        return value
    step = place[: len(path) + 1]
    name = next((name for name in old if place_of((*path, name)) == step), step[-1])
    return {**old, name: _changed(old.get(name, {}), (*path, name), place, value)}


def _as_toml(value: SettingValue) -> object:
    if isinstance(value, tuple):
        return list(value)
    return {"on": True, "off": False}.get(str(value), value)
