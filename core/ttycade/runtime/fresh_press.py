"""Keeping the keys that were meant for a game from answering the dialog that interrupts it."""

from collections.abc import Callable, Container

from ttycade.terminal.keys import Key, Mouse

READING_SECONDS = 0.5  # nobody has read the dialog yet
REST_SECONDS = 0.75  # longer than a keyboard waits before it repeats a held key


class FreshPressFilter:
    """Made when a dialog comes unasked. A key that was in use counts only after a rest."""

    def __init__(
        self,
        now: float,
        in_use: Callable[[Key], bool],
        last_used_at: float,
        heard_at_once: Container[str],
    ) -> None:
        self._hears_from, self._heard_at_once = now + READING_SECONDS, heard_at_once
        self._in_use, self._last_used_at = in_use, last_used_at
        self._rested = False

    def admits(self, event: Key | Mouse, now: float) -> bool:
        if self._rested:
            return True
        if isinstance(event, Key) and not self._in_use(event):
            return now >= self._hears_from or event.name in self._heard_at_once
        rest, self._last_used_at = now - self._last_used_at, now
        held = isinstance(event, Key) and event.edge == "repeat"
        self._rested = rest >= REST_SECONDS and now >= self._hears_from and not held
        return self._rested
