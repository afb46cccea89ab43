"""One line of text, as it is typed and pasted."""

from wcwidth import iter_graphemes

from ttycade.graphics.text import printable
from ttycade.terminal.keys import Key


class LineEditor:
    def __init__(self, limit: int, suggestion: str = "", *, secret: bool = False) -> None:
        """The first thing typed replaces a suggestion. A secret is erased a star at a time."""
        self.text, self.suggested = suggestion, bool(suggestion)
        self._limit, self._secret = limit, secret

    def press(self, key: Key) -> None:
        if key.name == "backspace":
            self.text = self.text[:-1] if self._secret else _without_last_glyph(self.text)
            self.suggested = False
        elif key.name == "ctrl+u":
            self.text = ""
        elif key.text:
            self.paste(key.text)

    def paste(self, text: str) -> None:
        kept = "" if self.suggested else self.text
        text = "".join(char for char in text if printable(char) == char)
        self.text, self.suggested = (kept + text)[: self._limit], False


def _without_last_glyph(text: str) -> str:
    """An accented letter or an emoji may be several characters."""
    return "".join(list(iter_graphemes(text))[:-1])
