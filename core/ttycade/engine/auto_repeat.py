"""Key repeat in game time, so that it replays exactly."""

from ttycade.engine.game import Edge


class AutoRepeat:
    """Repeats the latest of the held actions: first after `delay_ms`, then every `interval_ms`.

    Releasing it resumes the one before, after the delay. With an interval of 0 it fires once,
    and `charged` tells the game to keep acting on it.
    """

    def __init__(self, delay_ms: int, interval_ms: int) -> None:
        self._delay_ms, self._interval_ms = delay_ms, interval_ms
        self._held: list[str] = []
        self.due_ms: int | None = None
        self.charged: str | None = None
        """The action whose delay has passed, while it is still held."""

    def update(self, now_ms: int, action: str, edge: Edge) -> None:
        if edge == "tap":
            return
        was_latest = self._held[-1:] == [action]
        if action in self._held:
            self._held.remove(action)
        if edge == "press":
            self._held.append(action)
        if edge == "press" or was_latest:
            self.due_ms = now_ms + self._delay_ms if self._held else None
            self.charged = None

    def charge(self, now_ms: int) -> None:
        """Skip the delay of the action that has just been pressed."""
        if self._held:
            self.due_ms = now_ms + self._interval_ms

    def fire(self, now_ms: int) -> str | None:
        """The action to repeat, if one is due."""
        if self.due_ms is None or self.due_ms > now_ms:
            return None
        self.due_ms = now_ms + self._interval_ms if self._interval_ms else None
        self.charged = self._held[-1]
        return self.charged
