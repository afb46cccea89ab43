"""Inputs as text: `MS SEAT ACTION [EDGE]` on each line, and `#` for comments.

The comment `# until: MS` says how far time runs on after the last input.
"""

import re
import shlex
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ttycade.engine.game import Input
from ttycade.engine.simulate import checked_input
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.graphics.text import printable
from ttycade.plain_text import decoded
from ttycade.replay.codec import looks_like_replay
from ttycade.replay.records import Replay

_UNTIL = re.compile(r"#\s*until:\s*([0-9]{1,12})[\s,;]*")
_WHOLE_NUMBER = re.compile(r"([0-9]{1,12})(\.00?)?")  # but 1.000 could be a thousand
_COMMENT = re.compile(r"#(?!(n/a|div/0!|(value|ref|num|null)!|name\?)[\t,;]).*")  # not a bad cell
_HEADINGS = (["ms", "seat", "action"], ["ms", "seat", "action", "edge"])


class Script(NamedTuple):
    inputs: list[Input]
    until_ms: int | None


def parse(data: bytes, spec: GameSpec, players: int) -> Script:
    """Takes a script as an editor or a spreadsheet saves it. A bad line is named by number."""
    if looks_like_replay(data):
        raise UserError("it is a replay, not a script: make one with ttycade inspect --script")
    inputs: list[Input] = []
    until_ms = None
    actions = {action.lower(): action for action in spec.actions}
    for number, line in enumerate(decoded(data).split("\n"), 1):
        line = unicodedata.normalize("NFKC", line).lower().strip()
        if until := _UNTIL.fullmatch(line):
            until_ms = int(until[1])
        words = re.findall(r'[^\s,;"]+', _COMMENT.sub("", line))
        if words and (inputs or words not in _HEADINGS):
            row = [int(m[1]) if (m := _WHOLE_NUMBER.fullmatch(w)) else w for w in words[:2]]
            row += [actions.get(word, word) for word in words[2:3]] + words[3:]
            try:
                inputs.append(checked_input(spec, players, row))
            except UserError as error:
                raise UserError(f"line {number}: {error}") from None
    if until_ms is not None:  # lines added by hand may go past it
        until_ms = max([until_ms, *(item.ms for item in inputs)])
    return Script(inputs, until_ms)


def lines(replay: Replay, until_ms: int) -> Iterator[str]:
    setup = replay.header.setup
    command = ["ttycade", "sim", replay.header.game, "--seed", str(setup.seed)]
    command += ["--players", str(setup.players), "--inputs", "-"]
    for name, value in setup.options.items():
        command += ["--set", f"{name}={value}"] if value != "" else []
    yield printable(f"# {shlex.join(command)}")
    yield f"# until: {until_ms}"
    for ms, seat, action, edge in replay.inputs():
        yield f"{ms} {seat} {action}" + ("" if edge == "tap" else f" {edge}")
