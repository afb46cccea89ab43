"""The escape sequences of one kind of terminal, from blessed."""

import io
import os
import re
from functools import cache, lru_cache

import blessed
import jinxed

from ttycade.graphics.style import PLAIN, Style

FALLBACK_KIND = "xterm-256color"
# blessed obeys these, but what a terminal can do belongs to its connection, not to this process.
_HIDDEN_VARIABLES = ("NO_COLOR", "COLORTERM", "TERM")
_SHORTEST_ABSOLUTE_MOVE = 6
_ONLY_PRINTS = re.compile(r"\x1b\[(%i)?%p1%d(;%p2%d)?[A-Za-z]")  # %i counts from 1
_TEXT, _BACKGROUND = 30, 40  # SGR's numbers for black


class Terminal(blessed.Terminal):
    """Without the patterns for reading escape sequences, which take 25 ms to compile.

    It overrides a private method, so it needs blessed's class name. If that method is renamed,
    only the saving is lost.
    """

    def __init__capabilities(self) -> None:
        pass


def capabilities_of(term: str) -> "Capabilities":
    """For any value of TERM. An unknown one is an xterm, with the colours that its name says."""
    term = term.lower()
    return _capabilities(term if re.fullmatch(r"[a-z][\w.-]{0,40}", term, re.A) else "unknown")


@lru_cache(maxsize=32)
def _capabilities(kind: str) -> "Capabilities":
    hidden = {name: os.environ.pop(name) for name in _HIDDEN_VARIABLES if name in os.environ}
    try:
        # On a real tty a Terminal sends queries, and blocks until they are answered.
        terminal = Terminal(kind=kind, stream=io.StringIO(), force_styling=True)
        return Capabilities(terminal, kind)
    finally:
        os.environ.update(hidden)


def _colours_by_name(kind: str) -> int:
    """By terminfo's conventions for names."""
    suffixes = set(kind.split("-")[1:])
    if suffixes & {"m", "mono"} or is_dec_terminal(kind):
        return 0
    return 256 if suffixes & {"256color", "256", "direct", "truecolor", "24bit"} else 8


def is_dec_terminal(term: str) -> bool:
    """A vt100 or one of its successors, which know no UTF-8."""
    return bool(re.match(r"vt[0-9]", term, re.IGNORECASE))


class Capabilities:
    """Shared by every connection of its kind, and so are its caches."""

    def __init__(self, terminal: blessed.Terminal, kind: str) -> None:
        self._terminal = terminal
        flag = jinxed.Terminal(terminal.kind).tigetflag
        known = terminal.kind == kind
        colours = terminal.number_of_colors if known else _colours_by_name(kind)
        if known and not re.search("8[;:]5[;:]", terminal.setaf):  # mlterm's entry claims 256
            colours = min(colours, 8)
        self.colours = next((n for n in (256, 8) if colours >= n), 0)
        # Guessing this wrongly makes blocks invisible, as under GNU screen's screen.xterm-256color.
        self.erases_in_colour = known and flag("bce") == 1
        self.last_cell_scrolls = flag("am") == 1 and flag("xenl") != 1
        self.clear = f"{terminal.normal}{terminal.clear}"
        self.enter = f"{terminal.enter_fullscreen}{terminal.hide_cursor}"
        back = terminal.exit_fullscreen or terminal.clear
        self.leave = f"{terminal.normal}{terminal.normal_cursor}{back}"
        self.move = lru_cache(maxsize=1 << 12)(self._move)
        self.change_pen = lru_cache(maxsize=1 << 12)(self._change_pen)
        self.sequence = cache(self._sequence)

    def _sequence(self, name: str, *numbers: int) -> str:
        """A terminfo string, or "" if the terminal has none."""
        template = getattr(self._terminal, name)
        if numbers and _ONLY_PRINTS.fullmatch(template):  # blessed: 0.1 ms for each new one
            first, text = "%i" in template, str(template).replace("%i", "")
            for place, number in enumerate(numbers, 1):
                text = text.replace(f"%p{place}%d", str(number + first))
            return text
        return str(template(*numbers) if numbers and template else template)

    def _move(self, x: int, y: int, to_x: int, to_y: int, newline: bool) -> str:
        """The shortest way there. A negative `x` is a cursor that could be anywhere."""
        relative = ""
        if x >= 0:
            down = self._along(y, to_y, "cud", "cuu", "vpa", newline)
            across = self._along(x, to_x, "cuf", "cub", "hpa", newline)
            if to_x == 0 < x:
                across = self.sequence("cr")
            if down is not None and across is not None:
                relative = down + across
                if len(relative) <= _SHORTEST_ABSOLUTE_MOVE:
                    return relative
        absolute = self.sequence("cup", to_y, to_x)
        return relative if 0 < len(relative) < len(absolute) else absolute

    def _along(
        self, at: int, to: int, on: str, back: str, absolute: str, newline: bool
    ) -> str | None:
        if at == to:
            return ""
        name, steps = (on if to > at else back), abs(to - at)
        step = self.sequence(f"{name}1")
        ways = [self.sequence(name, steps), self.sequence(absolute, to)]
        if newline or step != "\n":
            ways.append(step * steps)
        return min(filter(None, ways), key=len, default=None)

    def _change_pen(self, old: Style, new: Style) -> str:
        loses_colour = (new.fg is None is not old.fg) or (new.bg is None is not old.bg)
        if loses_colour or old.bold > new.bold or old.reverse > new.reverse:
            return _joined(self.sequence("sgr0") + self._added(PLAIN, new))
        return _joined(self._added(old, new))

    def _added(self, old: Style, new: Style) -> str:
        parts = [
            self.sequence("bold") if new.bold and not old.bold else "",
            self.sequence("rev") if new.reverse and not old.reverse else "",
            _colour(_TEXT, new.fg) if new.fg is not None and new.fg != old.fg else "",
            _colour(_BACKGROUND, new.bg) if new.bg is not None and new.bg != old.bg else "",
        ]
        return "".join(parts)


def _colour(black: int, number: int) -> str:
    """Every terminal with colours takes these. blessed misreads some of terminfo's templates."""
    if number >= 16:
        return f"\x1b[{black + 8};5;{number}m"
    return f"\x1b[{black + number if number < 8 else black + 60 + number - 8}m"


def _joined(sequences: str) -> str:
    """Several SGR sequences as one."""
    return sequences.replace("\x1b[m\x1b[", "\x1b[0;").replace("m\x1b[", ";")
