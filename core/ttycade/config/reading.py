"""Reading config.toml. Names and values may be in any letter case. A fault is named by its line."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import webencodings

from ttycade.accounts import account_of
from ttycade.config.settings import (
    HOST_OPTIONS,
    ON_OFF,
    PLAYER_OPTIONS,
    REQUIRE_LOGIN,
    SWITCH,
    SettingPath,
    Settings,
    SettingValue,
    personal_options,
)
from ttycade.engine import catalog, keymaps
from ttycade.engine.options import Option, parse
from ttycade.errors import UserError, quoted

T = TypeVar("T")
VERSION = Option("version", 1, range(1, 2))
MAX_DEPTH = 8
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""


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


def place_of(path: SettingPath) -> SettingPath:
    """A path from the file, as this program spells it."""
    place = tuple(map(folded, path))
    if len(place) > 1 and place[0] == "players":
        return ("players", account_of(path[1]), *place[2:])
    return place


def read_text(path: Path) -> str:
    """A byte that is not UTF-8 becomes a lone surrogate, so that it can be written back."""
    try:
        return webencodings.decode(path.read_bytes(), "utf-8", "surrogateescape")[0]
    except UnicodeDecodeError:
        raise UserError(f"{path} is damaged UTF-16: save it as UTF-8") from None
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise UserError(f"{path.name} cannot be read ({error.strerror}): check {path}") from None


def load(path: Path) -> Config:
    return parse_file(path, read_text(path))


def parse_file(path: Path, text: str) -> Config:
    try:
        return parse_text(text)
    except UserError as error:
        raise UserError(f"{path}, {error}") from None


def parse_text(text: str) -> Config:
    config = Config()
    if not text:
        return config
    text, written = as_strict_toml(text), {}
    _refuse_stray_bytes(text)
    # The version goes first: it explains any setting that is not known here.
    found = leaves(_document(text))
    for path, value in sorted(found, key=lambda leaf: folded(leaf[0][0]) != "version"):
        try:
            if (place := place_of(path)) in written:
                raise UserError(f"{quoted(path[-1])} is set twice: remove one")
            _take(config, place, value)
            written[place] = path
        except UserError as error:
            raise UserError(f"line {_line_of(text, path)}: {error}") from None
    for account in ("", *config.players):
        if clash := clash_in(config.settings(account)):
            places, sentence = clash
            own = [("players", account, *place) for place in places]
            path = next(written[place] for place in (*own, *places) if place in written)
            line = _line_of(text, path)
            raise UserError(f"line {line}: {sentence}: choose another key")
    return config


def _refuse_stray_bytes(text: str) -> None:
    """In a comment they do no harm."""
    uncommented = re.sub(rf"({_STRING})|#.*", r"\1", text)
    if stray := re.search("[\0\udc80-\udcff]", uncommented):
        line = uncommented.count("\n", 0, stray.start()) + 1
        raise UserError(f"line {line}: it has a byte that is not text: save it as UTF-8")


def as_strict_toml(text: str) -> str:
    """People also write True, and paste the odd spaces of web pages. tomllib refuses both."""
    text = re.sub("\r\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a"))

    def mended(match: re.Match[str]) -> str:
        if match["word"]:
            return re.sub(r"\s", " ", match[0].lower())
        return " " if match["space"] else match[0]

    pattern = rf"{_STRING}|#.*|(?P<word>=[^\S\n]*(?i:true|false)\b)|(?P<space>[^\S\n\t ])"
    return re.sub(pattern, mended, text)


def leaves(table: Mapping[str, Any], above: SettingPath = ()) -> Iterator[tuple[SettingPath, Any]]:
    for name, value in table.items():
        if isinstance(value, dict) and len(above) < MAX_DEPTH:
            yield from leaves(value, (*above, name))
        else:
            yield (*above, name), value


def _line_of(text: str, path: SettingPath) -> int:
    """tomllib keeps no positions, so this looks for the most lines that parse without the path."""
    lines = text.split("\n")

    def has_path(count: int) -> bool:
        while True:
            try:
                return path in dict(leaves(_document("\n".join(lines[:count]) + "\n")))
            except UserError:
                count += 1  # the cut fell inside a value

    return bisect_left(range(len(lines)), True, key=has_path)


def _document(text: str) -> dict[str, Any]:
    import tomllib  # here, so that a player with no file does not wait for it

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        number = re.match(r"line (\d+)", place)
        line = number[1] if number else text.rstrip().count("\n") + 1
        advice = 'put words in "quotes"' if cause == "Invalid value" else "it must be valid TOML"
        raise UserError(f"line {line}: {cause}: {advice}") from None


def _take(config: Config, place: SettingPath, value: Any) -> None:
    match place:
        case ("version",):
            if isinstance(value, int) and value > 1:
                raise UserError(f"it is from a newer ttycade (version {value}): upgrade")
            parse(VERSION, value)
        case ("require_login",):
            config.require_login = parse(REQUIRE_LOGIN, value) == "on"
        case ("host", "rank_joined"):  # version 1.1 had it
            pass
        case ("host", name):
            option = _one_of(HOST_OPTIONS, name, "limit")
            if option.accepts == ON_OFF and type(value) is not int:
                value = int(parse(Option(name, "on", SWITCH), value) == "on")
            config.host[name] = int(parse(option, value))
        case ("players", account, *rest) if account and rest:
            take_setting(config, config.players.setdefault(account, {}), tuple(rest), value)
        case _:
            take_setting(config, config.everyone, place, value)


def take_setting(
    config: Config, values: dict[SettingPath, SettingValue], place: SettingPath, value: Any
) -> None:
    if place[0] != "games" or len(place) < 3:
        option = _one_of(PLAYER_OPTIONS, ".".join(place), "setting", "games.tetris")
        values[place] = parse(option, value)
        return
    try:
        spec = catalog.find(place[1])
    except UserError as error:  # its settings wait for it
        if (warning := f"config.toml: {error}") not in config.warnings:
            config.warnings.append(warning)
        return
    if place[2] != "keys" or len(place) != 5:
        name, table = ".".join(place[2:]), f"games.{spec.id}.keys.solo"
        option = _one_of(personal_options(spec), name, f"{spec.id} setting", table)
        values[place] = parse(option, value)
        return
    layouts = keymaps.default_layouts(spec)
    layout = {folded(name): name for name in layouts}
    layout_name = _one_of(layout, place[3], "key layout")
    action = _one_of({folded(name): name for name in layouts[layout_name]}, place[4], "action")
    keys = value if isinstance(value, list) else str(value).split() or [" "] * len(value)
    values[*place[:3], layout_name, action] = tuple(keymaps.key_named(str(key)) for key in keys)


def _one_of(known: Mapping[str, T], name: str, what: str, or_table: str = "") -> T:
    if name not in known:
        choices = [*known, f"a table such as [{or_table}]"] if or_table else known
        raise UserError(f"there is no {what} {quoted(name)}: use {', '.join(choices)}")
    return known[name]


def clash_in(settings: Settings) -> tuple[list[SettingPath], str] | None:
    """The settings that give a key two meanings, the last first, and a sentence that says so."""
    bindings = {place: keys for place, keys in settings.values.items() if isinstance(keys, tuple)}
    for game in dict.fromkeys(place[1] for place in bindings):
        layouts = settings.layouts(catalog.find(game))
        for name in layouts:
            keyboard = keymaps.SIDES if name in keymaps.SIDES else (name,)
            if found := keymaps.clash({each: layouts[each] for each in keyboard}):
                places = [
                    place_of(place)
                    for place, keys in reversed(bindings.items())
                    if place[1] == game and place[3] in keyboard and found[0] in keys
                ]
                if places:  # or else the clash is the game's own
                    return places, found[1]
    return None
