"""What a joined client is told, so that it can draw a game just as the host would."""

from datetime import datetime
from typing import Any, NamedTuple

from ttycade.graphics.view import View

MAX_REPLAY_BYTES, MAX_REPLAY_MS = 256 * 1024, 2 * 60 * 60 * 1000  # the host draws a longer game


class Handover(NamedTuple):
    """Every field is as msgpack gives it back. One from a host is checked by `from_message`."""

    seats: list[int]
    layouts: list[dict[str, list[str]]]
    """For each of `seats`. A watcher has none."""
    remote: bool
    unranked: bool
    resumes: int
    now_ms: int
    countdown_ms: int
    started: str
    theme: str
    ascii: bool
    terminal: list[bool]
    names: list[str]
    keys: list[list[list[str]]]
    best: str
    best_figures: dict[str, str]
    effects: bool
    ghost: bool

    @staticmethod
    def from_message(fields: dict[str, Any]) -> "Handover":
        """Raises ValueError."""
        for name, kind in Handover.__annotations__.items():
            if not _is(fields.get(name), kind):
                raise ValueError(name)
        return Handover(*(fields[name] for name in Handover._fields))

    def view(self) -> View:
        return View(
            names=tuple(self.names),
            keys=tuple(tuple((label, keys) for label, keys in rows) for rows in self.keys),
            best=self.best,
            best_figures=self.best_figures,
            effects=self.effects,
            ghost=self.ghost,
            viewers=tuple(self.seats),
        )

    def time_of_day(self) -> datetime:
        started = datetime.fromisoformat(self.started)
        if not 1900 < started.year < 9000:
            raise ValueError(started)
        return started


def _is(value: Any, kind: Any) -> bool:
    inner: Any = getattr(kind, "__args__", ())
    if type(value) is not getattr(kind, "__origin__", kind):
        return False
    if isinstance(value, int):
        return value >= 0  # each is a count, a seat or a time
    if isinstance(value, dict):
        return all(_is(key, inner[0]) and _is(item, inner[1]) for key, item in value.items())
    return not isinstance(value, list) or all(_is(item, inner[0]) for item in value)
