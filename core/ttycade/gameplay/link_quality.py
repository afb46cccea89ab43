"""Telling a match about the link to one screen: how slow it is, and whether it has gone silent."""

import math
from collections.abc import Sequence

import trio

from ttycade.gameplay.preferences import Preferences, is_under_sshd
from ttycade.match.messages import Disconnect, Reconnect, SetDelay, State
from ttycade.runtime.session import Session
from ttycade.runtime.ticker import Ticker

SILENT_SECONDS = 2.5  # a live link answers every second
RECHECK_SECONDS = 0.25  # for a silent link to come back
ASK_SECONDS, ASK_NEAR_SECONDS = 0.9, 5.0  # less often while the link needs no making up for


class LinkQuality:
    def __init__(
        self, session: Session, preferences: Preferences, ticker: Ticker, seats: Sequence[int]
    ) -> None:
        self._session, self._preferences = session, preferences
        self._ticker, self._seats = ticker, seats
        far = session.connection.silence() is not None or is_under_sshd()
        self._measured = bool(far and seats and ticker.match.spec.timed)
        self._asked_at = -math.inf

    def measure(self, now: float) -> int:
        """Call it before each frame, which carries the question. Returns the round trip in ms."""
        if not self._measured:
            return 0
        match, display = self._ticker.match, self._session.display
        round_trip_ms = round(display.round_trip * 1000)
        interval = ASK_SECONDS if match.delay_for(round_trip_ms) else ASK_NEAR_SECONDS
        due = match.state is State.RUNNING and now >= self._asked_at + interval
        if due or match.state is State.COUNTDOWN:
            self._asked_at = now
            display.measure_round_trip()
        wanted_ms = round_trip_ms if self._preferences.settings.on("compensation") else 0
        for seat in self._seats:
            differs = match.delay_for(wanted_ms) != match.seats[seat].delay_ms
            if differs and match.takes_commands and not match.seats[seat].joined:
                self._ticker.send(SetDelay(seat, wanted_ms))
        return round_trip_ms

    async def watch_for_silence(self) -> None:
        connection, was_silent = self._session.connection, False
        while (silence := connection.silence()) is not None:
            silent = silence >= SILENT_SECONDS
            if silent != was_silent:
                was_silent = silent
                for seat in self._seats or [0]:
                    self._ticker.send(Disconnect(seat) if silent else Reconnect(seat))
            await trio.sleep(RECHECK_SECONDS if silent else SILENT_SECONDS - silence + 0.01)
