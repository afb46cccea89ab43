"""Inputs as text: `MS SEAT ACTION [EDGE]` on each line, and `#` for comments.

Under a heading, columns are read by name, in any order, and others (notes, say) are left out.
A click or a typed line ends in its value, as JSON: `5 0 open = [3, 4]`, `9 1 say = "Hi"`.
The comment `# until: MS` says how far time runs on after the last input, and
`# forfeit: MS SEAT` that a player left while the others played on.
"""

import csv
import json
import re
import shlex
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

import webencodings

from ttycade.engine import program
from ttycade.engine.game import Forfeit, Input
from ttycade.engine.inputs import checked_input, checked_seat
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import printable
from ttycade.replay.codec import looks_like_replay
from ttycade.replay.records import Replay

_UNTIL = re.compile(r"#\s*until:\s*([0-9]{1,12})[\s,;]*")
_FORFEIT = re.compile(r"#\s*forfeit:\s*([0-9]{1,12})\s+([0-9])[\s,;]*")
_WHOLE_NUMBER = re.compile(r"([0-9]{1,12})(\.00?)?")  # but 1.000 could be a thousand
_COMMENT = re.compile(r"#(?!(n/a|div/0!|(value|ref|num|null)!|name\?)[\t,;]).*")  # not a bad cell
_WITH_VALUE = re.compile(r"([0-9]+[\s,;]+[0-9]+[\s,;]+[^\s,;=#]+)\s*=\s*(.*)")
_WORD = re.compile(r'[^\s,;"]+')
_NEEDED_COLUMNS = ("ms", "seat", "action")
_COLUMNS = (*_NEEDED_COLUMNS, "edge")

_Row = tuple[int, list[str]]
"""A line's number, and its words in the order of _COLUMNS."""


class Script(NamedTuple):
    inputs: list[Input | Forfeit]
    until_ms: int | None


def parse(data: bytes, spec: GameSpec, players: int) -> Script:
    """Takes a script as an editor or a spreadsheet saves it. A bad line is named by number."""
    if looks_like_replay(data):
        raise UserError("it is a replay, not a script: make one with inspect --script")
    decoded, _ = webencodings.decode(data, "utf-8")
    text, values = re.split("\r\n?|\n", decoded.lstrip("\ufeff").rstrip("\x1a")), {}
    for number, line in enumerate(text, 1):
        if "=" in line and (parts := _WITH_VALUE.fullmatch(line.strip())):
            line, values[number] = parts.groups()
        text[number - 1] = unicodedata.normalize("NFKC", line).lower()
    actions = {action.lower(): action for action in spec.actions}
    by_line: dict[int, Input | Forfeit] = {}
    for number, words in _rows(text):
        row = [int(m[1]) if (m := _WHOLE_NUMBER.fullmatch(w)) else w for w in words[:2]]
        row += [actions.get(word, word) for word in words[2:3]] + words[3:]
        try:
            _refuse_stray_bytes("".join(words))
            if number in values:
                row += ["tap", _value(values[number])]
            by_line[number] = checked_input(spec, players, row)
        except UserError as error:
            raise UserError(f"line {number}: {error}") from None
    for number, line in enumerate(text, 1):
        if players > 2 and (forfeit := _FORFEIT.fullmatch(line.strip())):
            try:
                by_line[number] = Forfeit(int(forfeit[1]), checked_seat(players, int(forfeit[2])))
            except UserError as error:
                raise UserError(f"line {number}: {error}") from None
    inputs = [by_line[number] for number in sorted(by_line)]
    untils = [int(until[1]) for line in text if (until := _UNTIL.fullmatch(line.strip()))]
    # Lines added by hand may go past it.
    return Script(inputs, max([untils[-1], *(item.ms for item in inputs)]) if untils else None)


def _refuse_stray_bytes(text: str) -> None:
    if "\ufffd" in text or "\0" in text:
        raise UserError("it has a byte that is not text: save it as UTF-8")


def _value(text: str) -> Any:
    try:
        value, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        pass
    else:
        if not _words(text[end:]):
            _refuse_stray_bytes(text[:end])
            return value
    _refuse_stray_bytes(text)
    raise UserError(f'a value cannot be {quoted(text)}: use [X, Y] or "text"')


def _words(line: str) -> list[str]:
    return _WORD.findall(_COMMENT.sub("", line))


def _rows(text: list[str]) -> Iterator[_Row]:
    rows = [(number, words) for number, line in enumerate(text, 1) if (words := _words(line))]
    if rows and set(rows[0][1]) & set(_COLUMNS) and not any(map(str.isdigit, rows[0][1])):
        return _rows_by_heading(text, rows[0][0])
    return iter(rows)


def _rows_by_heading(text: list[str], heading_number: int) -> Iterator[_Row]:
    table = _cells(text, heading_number)
    heading = [name.strip() for name in next(table)[1]]
    for name in _COLUMNS:
        if heading.count(name) > 1 or (name in _NEEDED_COLUMNS and name not in heading):
            raise UserError(
                f"line {heading_number}: the heading {quoted(', '.join(heading), 60)} needs one "
                f"column called {name}"
            )
    for number, cells in table:
        row: dict[str, str] = {}
        # An edge may follow the last column with no heading of its own.
        for name, cell in zip([*heading, "edge"], cells, strict=False):
            if name in _COLUMNS:
                comment = _COMMENT.search(f"{cell},")
                row.setdefault(name, cell[: comment.start() if comment else None].strip())
                if comment:
                    break
            elif cell.strip() in ("press", "release") and "edge" not in heading:
                raise UserError(f"line {number}: call the column {quoted(name)} edge")
        if any(row.values()):
            needed = [row.get(name, "") for name in _NEEDED_COLUMNS]
            yield number, needed + row.get("edge", "").split()


def _cells(text: list[str], first_number: int) -> Iterator[tuple[int, list[str]]]:
    """From the heading on, split at what the heading is split at."""
    heading, *rest = text[first_number - 1 :]
    heading = _COMMENT.sub("", heading)
    rest = ["" if _COMMENT.match(line.lstrip()) else line for line in rest]
    delimiter = next((mark for mark in "\t;," if mark in heading.strip()), None)
    if delimiter is None:
        yield from enumerate(map(_words, [heading, *rest]), first_number)
        return
    reader = csv.reader([heading, *rest], delimiter=delimiter, skipinitialspace=True, strict=True)
    number = first_number
    try:
        for cells in reader:
            # A line added by hand may have only spaces between its words.
            yield number, _words(cells[0]) if len(cells) == 1 else cells
            number = first_number + reader.line_num
    except csv.Error as error:
        raise UserError(f"line {number}: check its quotation marks ({error})") from None


def lines(replay: Replay, until_ms: int, game: str | None = None) -> Iterator[str]:
    """`game` is the word for the game on a command line, if that is not its id."""
    setup = replay.header.setup
    command = [program.name(), "sim", game or replay.header.game, "--seed", str(setup.seed)]
    command += ["--players", str(setup.players), "--inputs", "-"]
    for name, chosen in setup.options.items():
        command += ["--set", f"{name}={chosen}"] if chosen != "" else []
    yield printable(f"# {shlex.join(command)}")
    yield f"# until: {until_ms}"
    for record in replay.records():
        if isinstance(record, Input):
            yield _line(record)
        elif record.name == "forfeit" and setup.players > 2:
            yield printable(f"# forfeit: {record.ms} {record.text}")


def _line(item: Input) -> str:
    start = f"{item.ms} {item.seat} {item.action}"
    if item.value is not None:
        return f"{start} = {json.dumps(item.value)}"
    return start if item.edge == "tap" else f"{start} {item.edge}"
