"""One game at one keyboard, from the countdown until it is over or left."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal

import trio

from ttycade import ranking
from ttycade.config.settings import Settings
from ttycade.errors import UserError
from ttycade.gameplay.controls import Controls, Request, key_hints, layouts_of
from ttycade.gameplay.drawing import base_view
from ttycade.gameplay.ghost import Ghost
from ttycade.gameplay.link_quality import LinkQuality
from ttycade.gameplay.match_view import DrawElsewhere, LiveScreen, MatchView
from ttycade.gameplay.pacing import Pacing
from ttycade.gameplay.pause_menu import MenuOffers, PauseMenu, Step
from ttycade.gameplay.preferences import Preferences
from ttycade.match import messages
from ttycade.match.messages import Event, State
from ttycade.runtime.session import Session, Task
from ttycade.runtime.ticker import Ticker
from ttycade.runtime.waking import Wakeup

Ending = Literal["over", "restart", "leave"]
ANSWER_SECONDS = 1.0  # two slow round trips: by now a terminal that can report releases has said so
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
        hints: bool = True,
        draw_elsewhere: DrawElsewhere | None = None,
        own_settings: Mapping[int, Settings] = {},
    ) -> None:
        """`seats` are those played at this keyboard: none, for somebody who watches a bot.

        Without `hints`, the keys are listed only while the game is not running. `own_settings`
        has, by seat, those of a second player who brought their own.
        """
        self._session, self._preferences, self._ticker = session, preferences, ticker
        self._speaker, self.match, self.seats = preferences.speaker, ticker.match, seats
        self._own_settings = own_settings
        self.layouts = layouts_of(self.match, seats, preferences.settings, own_settings)
        base = base_view(preferences.settings, self.match.header.names, (), wins)
        base.viewers = tuple(seats)
        # A ghost is drawn only here, and somebody who watches a bot still needs the pause menu.
        self._draw_elsewhere = draw_elsewhere if seats and not ghost else None
        self._link = LinkQuality(session, preferences, ticker, seats)
        self.view = MatchView(self.match, base, ghost, self._link.measure, hints=hints)
        self._seat, self._hint_wanted = min(self.layouts), Wakeup()
        self._menu_scope, self._asking_for_hint = trio.CancelScope(), False
        self.opens_paused = False
        """Whether it begins at the pause menu, for a match that has been paused already."""
        self._use_settings()

    async def run(self, offers: MenuOffers, disk_error: Callable[[], str | None]) -> Ending:
        menu = PauseMenu(self._session, self.match, self.view, self.layouts, offers)
        pacing, warned = Pacing(self._session, self.match, self.seats), None

        def wake() -> None:
            nonlocal warned
            pacing.redraw()
            if (error := disk_error()) and error != warned:
                self._session.announce(f"Not saving: {error}. The game goes on", 8)
            warned = error

        with self._ticker.following(wake) as events, self._ticker.shown_on(self._session):
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._follow, events)
                nursery.start_soon(self._link.watch_for_silence)
                nursery.start_soon(self._give_tip)
                nursery.start_soon(self._give_hints)
                ending = await self._play(menu)
                nursery.cancel_scope.cancel()
        del self._controls  # they refer back to this, and a busy host seldom collects cycles
        return ending

    async def _play(self, menu: PauseMenu) -> Ending:
        match, send = self.match, self._ticker.send
        while match.live:
            request: Request = "pause"
            if not self.opens_paused:
                send(messages.Resume(self._seat))
                request = await self._session.show(self._controls, *self._beside_controls())
            self.opens_paused = False
            if match.remote:  # leaving is a forfeit, so it is only ever chosen from the menu
                request = "pause"
            at_milestone = match.seats[self._seat].paused == "milestone"
            with trio.CancelScope() as self._menu_scope:
                asking, self._asking_for_hint = self._asking_for_hint, False
                step: Step = "milestone" if at_milestone else "hint" if asking else request
                decision = await menu.follow(step)
                if decision == "end" and match.remote:
                    for seat in self.seats:
                        send(messages.Forfeit(seat))
                    if len(match.seats) > 2 and match.live:
                        return "leave"  # the rest play on
                elif decision == "end":
                    send(messages.Stop())
                elif decision == "hint":
                    send(messages.Unrank(ranking.HINT))
                    self._hint_wanted.wake()
                elif decision:
                    return decision
            self._use_settings()
        if not match.over:
            raise UserError("the match has crashed: it is saved, and the host's log has more")
        return "over"

    def _use_settings(self) -> None:
        """They may have been changed from the pause menu."""
        settings, base = self._preferences.settings, self.view.base
        self.layouts.update(layouts_of(self.match, self.seats, settings, self._own_settings))
        base.keys = tuple(key_hints(self.match, self.seats, self.layouts))
        base.effects, base.ghost = settings.on("effects"), settings.on("ghost")
        handlers = {"mute": self._preferences.toggle_sound, "hint": self._ask_for_hint}
        self._controls = Controls(
            self.match, self._ticker.send, self.seats, self.view, self.layouts, handlers
        )

    def _beside_controls(self) -> list[Task]:
        screen = LiveScreen(self._ticker, self.view, self.layouts, self._controls.command)
        return [partial(self._draw_elsewhere, screen)] if self._draw_elsewhere else []

    async def _follow(self, events: trio.MemoryReceiveChannel[Event]) -> None:
        """Keep the right scene on the screen and the right sound playing."""
        try:
            self._hear(messages.Entered(self.match.state))
            async for event in events:
                self._hear(event)
        finally:
            self._speaker.music(None)

    def _hear(self, event: Event) -> None:
        match event:
            case messages.Sounded(moment):
                if not self._session.drawn_elsewhere:  # or that program has played it already
                    self._speaker.effect(moment)
            case messages.Entered(State.COUNTDOWN | State.RUNNING):
                self._speaker.music(self.match.spec)
            case messages.Entered(State.PAUSED):
                self._speaker.music(None)
            case messages.Entered(State.OVER | State.CLOSED):
                self._controls.finish("pause")
                self._menu_scope.cancel()
            case messages.Paused(self._seat) if self.match.seats[self._seat].paused:
                self._controls.finish("pause")
            case messages.PauseRanOut(self._seat):
                self._menu_scope.cancel()

    async def _give_tip(self) -> None:
        spec = self.match.spec
        if len(self.seats) > 1 and spec.held and spec.tap_tip:
            await trio.sleep(ANSWER_SECONDS)
            if not self._session.display.releases:
                tip = f"This terminal cannot hold two keys at once: {spec.tap_tip}"
                self._session.notify_once(tip)

    def _ask_for_hint(self) -> None:
        if self.match.spec.bot and not self.match.stakes.counts:
            self._hint_wanted.wake()
        elif self.match.spec.bot:  # it would cost the rank, so the player is asked first
            self._asking_for_hint = True
            self._controls.command("pause")

    async def _give_hints(self) -> None:
        while True:
            await self._hint_wanted.wait()
            asked_at = self.match.recorder.inputs
            plan = await self._ticker.plan(0, "best")
            advice = next((step[1] for step in plan if step[1]), None)
            if advice and self.match.recorder.inputs == asked_at:
                self._session.announce(f"Hint: {advice}", UNTIL_NEXT_FRAME)
