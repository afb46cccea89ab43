"""The series at one keyboard, as it is kept while its players are in the menus or cut off."""

from dataclasses import dataclass

import trio

from ttycade.rooms.room import Room


@dataclass
class KeyboardSeries:
    room: Room
    played: object
    """What they chose to play. Choosing anything else begins another series."""
    replay: str | None = None
    """Its latest game, which may be continued."""


class KeptSeries:
    """Those of keyboards whose links have dropped, by their account or else by their last game."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._kept = seconds, dict[str, tuple[KeyboardSeries, float]]()

    def keep(self, series: KeyboardSeries, account: str | None) -> None:
        self._forget_old()
        if key := account or series.replay:
            self._kept[key] = series, trio.current_time() + self._seconds

    def take(self, account: str | None, resume: str | None) -> KeyboardSeries | None:
        self._forget_old()
        kept = self._kept.get(key := account or resume or "")
        return self._kept.pop(key)[0] if kept and (account or kept[0].replay == key) else None

    def _forget_old(self) -> None:
        now = trio.current_time()
        self._kept = {key: kept for key, kept in self._kept.items() if kept[1] > now}
