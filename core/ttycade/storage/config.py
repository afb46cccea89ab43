"""Reading config.toml. Names and values may be in any letter case. A fault is named by its line."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ttycade.engine import catalog, keymaps
from ttycade.engine.options import Option, parse
from ttycade.errors import UserError, quoted
from ttycade.plain_text import decoded
from ttycade.storage.players import account_of
from ttycade.storage.settings import (
    HOST_OPTIONS,
    PLAYER_OPTIONS,
    REQUIRE_LOGIN,
    SettingPath,
    Settings,
    SettingValue,
    personal_options,
)

VERSION = Option("version", 1, range(1, 2))


@dataclass
class Config:
    require_login: bool = False
    host: dict[str, int] = field(default_factory=dict)
    everyone: dict[SettingPath, SettingValue] = field(default_factory=dict)
    players: dict[str, dict[SettingPath, SettingValue]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def settings(self, account: str | None) -> Settings:
        return Settings(self.everyone).changed(self.players.get(account or "", {}))


def folded(name: str) -> str:
    return name.strip().lower()


def read_text(path: Path) -> str:
    try:
        return decoded(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise UserError(f"{path.name} cannot be read ({error.strerror}): check {path}") from None


def load(path: Path) -> Config:
    try:
        return parse_text(read_text(path))
    except ConfigError as error:
        raise UserError(f"{path}, {error}") from None


class ConfigError(UserError):
    pass


def parse_text(text: str) -> Config:
    config = Config()
    if not text:
        return config
    text, written = with_small_booleans(text), {}
    for path, value in _leaves(_document(text)):
        try:
            place = _take(config, path, value)
            if place in written:
                raise UserError(f"{quoted(path[-1])} is set twice: remove one")
            written[place] = path
        except UserError as error:
            raise ConfigError(f"line {_line_of(text, path)}: {error}") from None
    for account in ("", *config.players):
        if found := _clash(config.settings(account)):
            place, sentence = found
            path = written.get(("players", account, *place)) or written[place]
            raise ConfigError(f"line {_line_of(text, path)}: {sentence}: choose another key")
    return config


def with_small_booleans(text: str) -> str:
    """TOML knows only true and false; people also write True and FALSE."""
    pattern = r"(?im)^([^#=\n]*=\s*)(true|false)(?=\s*(#|$))"
    return re.sub(pattern, lambda match: match[1] + match[2].lower(), text)


def _document(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        number = re.match(r"line (\d+)", place)
        line = number[1] if number else text.rstrip().count("\n") + 1
        raise ConfigError(f"line {line}: {cause}: it must be valid TOML") from None


def _leaves(table: Mapping[str, Any], above: SettingPath = ()) -> Iterator[tuple[SettingPath, Any]]:
    for name, value in table.items():
        if isinstance(value, dict) and len(above) < 8:
            yield from _leaves(value, (*above, name))
        else:
            yield (*above, name), value


def _take(config: Config, path: SettingPath, value: Any) -> SettingPath:
    """Put one value into the config. Returns its path as this program spells it."""
    place = tuple(map(folded, path))
    match place:
        case ("version",):
            if isinstance(value, int) and value > 1:
                raise UserError(f"it is from a newer ttycade (version {value}): upgrade")
            parse(VERSION, value)
        case ("require_login",):
            config.require_login = parse(REQUIRE_LOGIN, value) == "on"
        case ("host", name):
            config.host[name] = int(parse(_one_of(HOST_OPTIONS, name, "limit"), value))
        case ("players", name, *rest) if rest:
            place = ("players", account_of(name), *rest)
            _take_setting(config, config.players.setdefault(place[1], {}), tuple(rest), value)
        case _:
            _take_setting(config, config.everyone, place, value)
    return place


def _take_setting(
    config: Config, values: dict[SettingPath, SettingValue], place: SettingPath, value: Any
) -> None:
    if place[0] != "games" or len(place) < 3:
        names = {**PLAYER_OPTIONS, "a table such as [games.tetris]": VERSION}
        values[place] = parse(_one_of(names, ".".join(place), "setting"), value)
        return
    try:
        spec = catalog.find(place[1])
    except UserError as error:  # its settings wait for it
        config.warnings.append(f"config.toml: {error}")
        return
    if place[2] != "keys" or len(place) != 5:
        names = {**personal_options(spec), f"a table such as [games.{spec.id}.keys.solo]": VERSION}
        values[place] = parse(_one_of(names, ".".join(place[2:]), f"{spec.id} setting"), value)
        return
    layouts = keymaps.default_layouts(spec)
    layout = {folded(name): name for name in layouts}
    layout_name = _one_of(layout, place[3], "key layout")
    action = _one_of({folded(name): name for name in layouts[layout_name]}, place[4], "action")
    keys = value if isinstance(value, list) else str(value).split() or [" "] * len(value)
    values[*place[:3], layout_name, action] = tuple(keymaps.key_named(str(key)) for key in keys)


def _one_of(known: Mapping[str, Any], name: str, what: str) -> Any:
    if name not in known:
        raise UserError(f"there is no {what} {quoted(name)}: use {', '.join(known)}")
    return known[name]


def _clash(settings: Settings) -> tuple[SettingPath, str] | None:
    """The last setting that gives a key a second meaning."""
    for place, keys in reversed(list(settings.values.items())):
        if isinstance(keys, tuple):
            found = keymaps.clash(settings.layouts(catalog.find(place[1])))
            if found and found[0] in keys:
                return tuple(map(folded, place)), found[1]
    return None


def _line_of(text: str, path: SettingPath) -> int:
    """The first line by which the file, read that far, has this value."""
    lines = text.split("\n")
    mentions = [n for n, line in enumerate(lines, 1) if path[-1] in line] or [1]
    for number in mentions:
        with contextlib.suppress(ConfigError):
            if path in dict(_leaves(_document("\n".join(lines[:number])))):
                return number
    return mentions[-1]
