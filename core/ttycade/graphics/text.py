"""Text as terminal cells. Whatever a user typed, it stays text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ttycade.graphics.arguments import check_style, check_text
from ttycade.graphics.style import PLAIN, Style

# Characters known to be one column wide, which saves loading the width tables.
NARROW = re.compile(r"[ -~·×•…‹›←-↓─-▟▸◆✓]*")
JOINER = "\u200d"
# Unseen characters that shape the one before: the non-joiner of Persian and of India's scripts,
# Mongolian's vowel separator, and the tags that make a black flag Scotland's.
_SHAPING = re.compile(
    "(?<=[\u0600-\u1cff])[\u180e\u200c]|(?<=\U0001f3f4)[\U000e0020-\U000e007f]{1,8}"
)
MAX_GLYPH = 16  # code points; an emoji family takes 11
_UNPRINTABLE = frozenset(("Cc", "Cf", "Cs", "Co", "Zl", "Zp"))
_ASCII = {
    **dict.fromkeys("╭╮╰╯┌┐└┘├┤┬┴┼", "+"),
    **dict.fromkeys("█▀▄▌▐▖▗▘▝▙▚▛▜▞▟▓■", "#"),
    **dict.fromkeys("•●◆★✦✓", "*"),
    **dict(zip("─━│╷╵←→↑↓‹›▸·…×░▒▁▂▃▅▆▇○", "-=|||<>^v<>>..x::__.###o", strict=True)),
}


class Cell(NamedTuple):
    """A glyph and its style. The right half of a wide glyph is the empty string.

    Cells come from `cell`, which shares equal ones, so frames are compared by identity. A pair
    that it failed to share costs only a needless repaint.
    """

    glyph: str
    style: Style


Cell.__hash__ = object.__hash__  # type: ignore[method-assign]
BLANK = Cell(" ", PLAIN)


@lru_cache(maxsize=1 << 14)
def cell(glyph: str, style: Style) -> Cell:
    check_style(style)
    if glyph != " " or style.reverse:
        return Cell(glyph, style)
    # A space shows only its background, so spaces that look the same are the same.
    if style.bg is None:
        return BLANK
    paper = Style(bg=style.bg)
    return Cell(glyph, paper) if style == paper else cell(glyph, paper)


def printable(text: str) -> str:
    """The text without control characters, direction overrides and the like."""
    if text.isprintable():
        return text
    shaping = {at for found in _SHAPING.finditer(text) for at in range(*found.span())}
    return "".join(
        char
        if unicodedata.category(char) not in _UNPRINTABLE or char == JOINER or at in shaping
        else "?"
        for at, char in enumerate(text)
    )


def without_shaping(text: str) -> str:
    """For names and passwords, which must not differ by what cannot be seen."""
    return _SHAPING.sub("", text)


@lru_cache(maxsize=4096)
def glyphs(text: str) -> tuple[str, ...]:
    """One string for each column that the text takes."""
    check_text(text)
    if NARROW.fullmatch(text):
        return tuple(text)
    import wcwidth  # here, so that `import ttycade` does not load its tables

    columns: list[str] = []
    for glyph in wcwidth.iter_graphemes(unicodedata.normalize("NFC", printable(text))):
        size = wcwidth.wcswidth(glyph)
        if size in (1, 2) and len(glyph) <= MAX_GLYPH and wcwidth.wcwidth(glyph[0]):
            columns += (glyph, "")[:size]
        else:
            columns.append("?")
    return tuple(columns)


def width(text: str) -> int:
    return len(glyphs(text))


def shortened(text: str, columns: int) -> str:
    parts = glyphs(text)
    if len(parts) <= columns:
        return "".join(parts)
    if columns <= 0:
        return ""
    return "".join(parts[: columns - 1 - (parts[columns - 1] == "")]) + "…"


def padded(text: str, columns: int, *, right: bool = False) -> str:
    """Exactly so many columns, for tables."""
    text = shortened(text, columns)
    padding = " " * (columns - width(text))
    return padding + text if right else text + padding


@lru_cache(maxsize=1024)
def in_ascii(glyph: str) -> str:
    """One ASCII character that stands in for a glyph."""
    base = _ASCII.get(glyph) or unicodedata.normalize("NFD", glyph)[:1]
    return base if base and base.isascii() else "?"


def duration(ms: int, *, precise: bool = False) -> str:
    minutes, seconds = divmod(ms // 1000, 60)
    text = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
    return f"{text}:{seconds:02}" + (f".{ms % 1000 // 10:02}" if precise else "")


def relative_time(moment: float, now: float) -> str:
    """Such as "3 h ago" or "in 5 h", which is right in every time zone. Both are timestamps."""
    minutes = int(abs(moment - now) // 60)
    if not minutes:
        return "in under 1 min" if moment > now else "just now"
    hours = minutes // 60
    days = (hours + 12) // 24  # the nearest, so that a week does not begin as 6 days
    span = f"{days} days" if hours >= 48 else f"{hours} h" if hours else f"{minutes} min"
    return f"in {span}" if moment > now else f"{span} ago"


def listed(names: Sequence[str]) -> str:
    """Such as "Ann, Bob and Cy"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
