"""TOML as a list of statements, so that one can be found by line, or changed and no other.

Whole-document editors lose or move things among dotted keys and out-of-order tables.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

KeyPath = tuple[str, ...]
MAX_DEPTH = 8
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
_KEY = re.compile(rf"""(?:{_STRING}|[^="'])*""")


class Statement(NamedTuple):
    """A table's header, or a key and its value; with no path, a comment or a blank line."""

    text: str
    table: KeyPath = ()
    path: KeyPath = ()
    value: Any = None

    @property
    def is_header(self) -> bool:
        return bool(self.path) and self.path == self.table

    def holding(self, value: Any) -> "Statement":
        """With another value, and the same key, spacing and comment."""
        import tomlkit

        key = _key_text(self.text)
        document = tomlkit.parse("key" + self.text[len(key) :])
        document["key"] = tomlkit.value(_value_text(value))
        return self._replace(text=key + document.as_string().removeprefix("key"), value=value)


def header(table: KeyPath) -> Statement:
    return Statement(f"[{_dotted(table)}]\n", table, table)


def assignment(table: KeyPath, path: KeyPath, value: Any) -> Statement:
    return Statement(f"{_dotted(path[len(table) :])} = {_value_text(value)}\n", table, path, value)


def statements(text: str) -> Iterator[Statement]:
    """The text must be valid TOML. Then each statement is valid by itself."""
    import tomllib

    table: KeyPath = ()
    source = ""
    for line in text.removesuffix("\n").split("\n"):
        source += line + "\n"
        try:
            parsed = tomllib.loads(source)
        except tomllib.TOMLDecodeError:
            continue  # the value goes on in the next line
        if not parsed:
            yield Statement(source)
        elif source.lstrip().startswith("["):
            table = _only_path(parsed)
            yield Statement(source, table, table)
        else:
            key = _only_path(tomllib.loads(_key_text(source) + "= 0"))
            for name in key:
                parsed = parsed[name]
            yield Statement(source, table, table + key, parsed)
        source = ""


def line_of(text: str, path: KeyPath) -> int:
    number = 1
    for statement in statements(text):
        inside = not statement.is_header and statement.path == path[: len(statement.path)]
        if statement.path and (inside or statement.path[: len(path)] == path):
            break
        number += statement.text.count("\n")
    return number


def leaves(table: Mapping[str, Any], above: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    for name, value in table.items():
        if isinstance(value, dict) and len(above) < MAX_DEPTH:
            yield from leaves(value, (*above, name))
        else:
            yield (*above, name), value


def tidied(text: str) -> str:
    """As TOML wants it: people also write True, and paste the odd spaces of web pages."""

    def mended(match: re.Match[str]) -> str:
        if match["word"]:
            return re.sub(r"\s", " ", match[0].lower())
        return " " if match["space"] else match[0]

    pattern = rf"{_STRING}|#.*|(?P<word>=[^\S\n]*(?i:true|false)\b)|(?P<space>[^\S\n\r\t ])"
    return re.sub(pattern, mended, text)


def _only_path(table: Any) -> KeyPath:
    path: KeyPath = ()
    while isinstance(table, dict) and table:
        ((name, table),) = table.items()
        path += (name,)
    return path


def _key_text(source: str) -> str:
    match = _KEY.match(source)
    return match[0].rstrip() if match else ""


def _dotted(path: KeyPath) -> str:
    import tomlkit

    return ".".join(tomlkit.key(name).as_string() for name in path)


def _value_text(value: Any) -> str:
    import tomlkit

    if not isinstance(value, dict):
        return str(tomlkit.item(value).as_string())
    pairs = (f"{_dotted((name,))} = {_value_text(inner)}" for name, inner in value.items())
    return f"{{ {', '.join(pairs)} }}" if value else "{}"
