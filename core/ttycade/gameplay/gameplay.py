"""One game at one keyboard, from the countdown until it is over or left."""

from collections.abc import Callable, Sequence
from typing import Literal

import trio

from ttycade import ranking
from ttycade.errors import UserError
from ttycade.gameplay.controls import Controls, key_hints, layouts_of
from ttycade.gameplay.drawing import base_view
from ttycade.gameplay.ghost import Ghost
from ttycade.gameplay.match_view import MatchView
from ttycade.gameplay.pause_menu import MenuOffers, PauseMenu
from ttycade.gameplay.preferences import Preferences
from ttycade.match.messages import (
    Disconnect,
    Entered,
    Event,
    Forfeit,
    Paused,
    PauseRanOut,
    Reconnect,
    Resume,
    Sounded,
    State,
    Stop,
    Unrank,
)
from ttycade.runtime.session import Session
from ttycade.runtime.ticker import Ticker
from ttycade.runtime.waking import Wakeup

Ending = Literal["over", "restart", "leave"]
SILENT_SECONDS = 2.5  # a live link answers every second
RECHECK_SECONDS = 0.25  # for a silent link to come back
ANSWER_SECONDS = 0.6  # by now a terminal that can report releases has said so
UNTIL_NEXT_FRAME = 0.01  # a notice goes with the first frame after its time


class Gameplay:
    def __init__(
        self,
        session: Session,
        preferences: Preferences,
        ticker: Ticker,
        seats: Sequence[int],
        *,
        wins: Sequence[int] = (),
        ghost: Ghost | None = None,
    ) -> None:
        """`seats` are those played at this keyboard: none, for somebody who watches a bot."""
        self._session, self._speaker, self._ticker = session, preferences.speaker, ticker
        self.match, self.seats = ticker.match, seats
        self.layouts = layouts_of(self.match, seats, preferences.settings)
        keys = key_hints(self.match, seats, self.layouts)
        base = base_view(preferences.settings, self.match.header.names, keys, wins)
        self.view = MatchView(self.match, base, ghost)
        self._seat, self._hint_wanted = min(self.layouts), Wakeup()
        handlers = {"mute": preferences.toggle_sound, "hint": self._ask_for_hint}
        self._controls = Controls(ticker, seats, self.view, self.layouts, handlers)
        self._menu_scope = trio.CancelScope()

    async def run(self, offers: MenuOffers, disk_error: Callable[[], str | None]) -> Ending:
        menu = PauseMenu(self._session, self.match, self.view, self.layouts, offers)
        disk_changed, told = Wakeup(), None

        async def warn_of_disk() -> None:
            nonlocal told
            while True:
                if told := disk_error():
                    self._session.announce(f"Not saving: {told}. The game goes on", 8)
                await disk_changed.wait()

        def wake() -> None:
            self._session.redraw()
            if disk_error() != told:
                disk_changed.wake()

        with self._ticker.following(wake) as events:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._follow, events)
                for task in (warn_of_disk, self._guard_link, self._give_tip, self._give_hints):
                    nursery.start_soon(task)
                ending = await self._play(menu)
                nursery.cancel_scope.cancel()
        return ending

    async def _play(self, menu: PauseMenu) -> Ending:
        match, send = self.match, self._ticker.send
        while match.live:
            send(Resume(self._seat))
            request = await self._session.show(self._controls)
            at_milestone = match.seats[self._seat].paused == "milestone"
            with trio.CancelScope() as self._menu_scope:
                decision = await menu.follow("milestone" if at_milestone else request)
                if decision == "end":
                    send(Forfeit(self._seat) if match.remote else Stop())
                elif decision:
                    return decision
        if not match.over:
            raise UserError("the match has crashed: it is saved, and the host's log has more")
        return "over"

    async def _follow(self, events: trio.MemoryReceiveChannel[Event]) -> None:
        """Keep the right scene on the screen and the right sound playing."""
        try:
            self._hear(Entered(self.match.state))
            async for event in events:
                self._hear(event)
        finally:
            self._speaker.music(None)

    def _hear(self, event: Event) -> None:
        match event:
            case Sounded(moment):
                self._speaker.effect(moment.kind)
            case Entered(State.COUNTDOWN | State.RUNNING):
                self._speaker.music(self.match.spec.id)
            case Entered(State.PAUSED):
                self._speaker.music(None)
            case Entered(State.OVER | State.CLOSED):
                self._controls.finish("pause")
                self._menu_scope.cancel()
            case Paused(self._seat) if self.match.seats[self._seat].paused:
                self._controls.finish("pause")
            case PauseRanOut(self._seat):
                self._menu_scope.cancel()

    async def _guard_link(self) -> None:
        connection, was_silent = self._session.connection, False
        while (silence := connection.silence()) is not None:
            silent = silence >= SILENT_SECONDS
            if silent != was_silent:
                was_silent = silent
                self._ticker.send(Disconnect(self._seat) if silent else Reconnect(self._seat))
            await trio.sleep(RECHECK_SECONDS if silent else SILENT_SECONDS - silence + 0.01)

    async def _give_tip(self) -> None:
        spec = self.match.spec
        if len(self.seats) > 1 and spec.held and spec.tap_tip:
            await trio.sleep(ANSWER_SECONDS)
            if not self._session.display.releases:
                tip = f"This terminal cannot hold two keys at once: {spec.tap_tip}"
                self._session.notify_once(tip)

    def _ask_for_hint(self) -> None:
        if self.match.spec.bot:
            self._ticker.send(Unrank(ranking.HINT))
            self._hint_wanted.wake()

    async def _give_hints(self) -> None:
        while True:
            await self._hint_wanted.wait()
            asked_at = self.match.recorder.inputs
            plan = await self._ticker.plan(0, "best")
            advice = next((action for _, action in plan if action), None)
            if advice and self.match.recorder.inputs == asked_at:
                self._session.announce(f"Hint: {advice}", UNTIL_NEXT_FRAME)
