"""The host's side of a game that a joined client runs and draws. The host stays the authority."""

import math
from collections import deque

import trio

from ttycade.engine import seeds
from ttycade.engine.game import Input
from ttycade.engine.simulation import MAX_GAME_MS
from ttycade.gameplay.match_view import LiveScreen
from ttycade.join import messages
from ttycade.join.footer import NO_FOOTER, footer_of
from ttycade.join.on_host.client import JoinedClient
from ttycade.join.on_host.disclosure import DrawsTold, may_run_on_client, without_secrets
from ttycade.join.wire import CLIENT, Message, ProtocolError
from ttycade.match.messages import (
    MOVING,
    Accepted,
    Act,
    Entered,
    Event,
    HandOver,
    Passed,
    Show,
    State,
    TakeBack,
    Telling,
    Tick,
)
from ttycade.replay.playback import check_text
from ttycade.runtime.waking import Wakeup, waiting_in

CHUNK_BYTES, CHUNK_INPUTS = 16 * 1024, 500
REPORT_SECONDS, LONE_REPORT_SECONDS = 0.1, 0.4  # at least, and at most
CHECK_SECONDS = 5.0
HANDOVER_SECONDS = 0.5  # at least, between two: each costs the replay so far
TYPING_SECONDS = 0.1  # between two looks at whether a player is still typing


async def relay(client: JoinedClient, screen: LiveScreen) -> None:
    """Run it beside the scene that shows the match. With a plain terminal it only waits."""
    ticker, match = screen.ticker, screen.ticker.match
    if not (client.is_in_stretch or match.lone_client):  # a connection that died may have them
        ticker.send(TakeBack(tuple(screen.layouts)))
    await client.idle.wait()
    if match.lone_client and screen.layouts:
        Stretch(client, screen).recall(match.lone_client.keys)
        await client.idle.wait()
    versions = client.games.get(match.spec.id), match.header.setup.rules_version
    while set(versions) == {match.spec.rules_version} and may_run_on_client(match):
        while screen.layouts and (footer := client.session.footer) and footer.edits_text:
            await trio.sleep(TYPING_SECONDS)  # the client would play the rest of their sentence
        with ticker.following() as events:
            while match.state not in MOVING:
                await events.receive()
        stretch, next_at = Stretch(client, screen), trio.current_time() + HANDOVER_SECONDS
        await stretch.run()
        if stretch.declined:
            return
        await trio.sleep_until(next_at)


class Stretch:
    """From a Start until the client's Stopped."""

    def __init__(self, client: JoinedClient, screen: LiveScreen) -> None:
        self._client, self._session, self._screen = client, client.session, screen
        self._ticker, self._match = screen.ticker, screen.ticker.match
        self._seats, self._draws = tuple(screen.layouts), DrawsTold(self._match)
        self._name = f"{self._match.header.id} {self._match.history.resumes}" if self._seats else ""
        self._unsent: list[Input] = list(self._match.window.waiting)
        self._unanswered: deque[tuple[float, int]] = deque()
        """For each report to a lone client: when it was sent, and the game time in it."""
        self._round_trip = math.inf
        self._received, self._notice, self._checked_at = 0, "", trio.current_time()
        self._footer = NO_FOOTER
        self._changed, self._drawing = Wakeup(), trio.CancelScope()
        self._unsent_start: list[messages.Start] = []
        """It goes with the first report, or a frame between them would lack the latest keys."""
        self._owes_stop = False
        self.declined = False
        """Whether the host must draw the rest of the game."""

    @property
    def _is_lone(self) -> bool:
        return bool(self._match.lone_client and self._seats)

    def recall(self, received: int) -> None:
        self._client.listen(self._hear)
        self._client.send(messages.Recall(self._name, received))

    async def run(self) -> None:
        with self._ticker.following(self._wake, inputs=True) as events:
            await self._send_replay()
            if self.declined or self._match.state not in MOVING:
                return
            try:
                with self._drawing:
                    await self._report_until_stopped(events)
            finally:
                self._send_stop()
                # Its last keys are on their way, and a frame without them would take moves back.
                if self._match.state is not State.RUNNING:
                    self._take_screen_back()
            await self._client.idle.wait()

    async def _send_replay(self) -> None:
        if (replay := await self._ticker.replay_so_far()) is None:
            self.declined = True
            return
        replay, connection = without_secrets(replay, self._match.header), self._session.connection
        for at in range(0, len(replay), CHUNK_BYTES):
            self._client.send(messages.Replay(at, replay[at : at + CHUNK_BYTES]))
            if connection.congested:
                await connection.drain()

    async def _report_until_stopped(self, events: trio.MemoryReceiveChannel[Event]) -> None:
        self._ticker.send(HandOver(self._seats))
        if self._match.state not in MOVING:  # time had passed for it, and a contest closed, say
            self._ticker.send(TakeBack(self._seats))
            return
        self._client.listen(self._hear)
        self._send_draws()
        self._unsent_start = [self._start()]
        self._owes_stop = True
        self._session.drawn_elsewhere = self._pass_on
        self._session.redraw()
        self._ticker.send(Show(self._session, False))
        while True:
            self._ticker.send(Telling() if self._is_lone else Tick())
            self._take(events)
            if self._drawing.cancel_called or not may_run_on_client(self._match):
                return
            self._report()
            with trio.move_on_after(self._report_seconds()):
                while not self._take(events):
                    await self._changed.wait()
            # Reports to a lone client are bounded without this: it answers them, or is stopped.
            if self._session.connection.congested and not self._is_lone:
                await self._session.connection.drain()

    def _report_seconds(self) -> float:
        """A lone client's game stops if an answer is late, so a slow link is asked more often."""
        if not self._is_lone:
            return REPORT_SECONDS
        spare = self._match.seats[0].delay_ms / 1000 - self._round_trip
        return max(REPORT_SECONDS, min(0.4 * spare, LONE_REPORT_SECONDS))

    def _wake(self) -> None:
        if not (self._is_lone and self._match.state is State.RUNNING):
            self._changed.wake()

    def _take(self, events: trio.MemoryReceiveChannel[Event]) -> bool:
        """Says whether the client should hear of them at once."""
        urgent = False
        for event in waiting_in(events):
            if isinstance(event, Accepted):
                self._unsent.append(event.input)
                urgent |= event.input.seat not in self._seats
            elif isinstance(event, Entered) and event.state not in MOVING:
                self._drawing.cancel()
        return urgent

    def _send_draws(self) -> None:
        for message in self._draws.more():
            self._client.send(message)

    def _report(self) -> None:
        match, now, check = self._match, trio.current_time(), ""
        self._send_draws()
        if now >= self._checked_at + CHECK_SECONDS:
            self._checked_at, check = now, check_text(match.simulation)
        rows, self._unsent = tuple(item[:4] for item in self._unsent), []
        while len(rows) > CHUNK_INPUTS:
            first, rows = rows[:CHUNK_INPUTS], rows[CHUNK_INPUTS:]
            self._send_report(messages.Report(first, 0, (0,) * len(match.seats), match.now_ms, ""))
        state = self._received, tuple(match.window.floors), match.now_ms, check
        self._send_report(messages.Report(rows, *state, watched=self._ticker.screens > 1))
        if self._notice:  # another may be waiting behind it
            self._session.redraw()

    def _send_report(self, report: messages.Report) -> None:
        self._send_after_start(report)
        if self._is_lone:
            self._unanswered.append((trio.current_time(), report.now_ms))

    def _hear(self, message: Message) -> None:
        send, seats = self._ticker.send, self._seats
        match message:
            case messages.Input(ms, seat, action, edge) if (
                ms <= MAX_GAME_MS and seat in seats and action in self._match.spec.actions
            ):
                self._received += 1
                self._session.last_key_at = trio.current_time()
                if len(seats) > 1:
                    send(Passed(seats, ms))
                send(Act(seat, action, edge, None, ms))
            case messages.Passed(ms):
                send(Passed(seats, ms))
            case messages.Heard(ms) if self._unanswered:
                sent_at, heard_ms = self._unanswered.popleft()
                self._round_trip = trio.current_time() - sent_at
                send(Passed(seats, ms, heard_ms))
            case messages.Command(name):
                self._screen.obey(name)
            case messages.Stopped(ms, request):
                send(Passed(seats, ms))
                self.declined = request == messages.DRAW
                if request and not self.declined:
                    self._screen.obey(request)
                send(TakeBack(seats))
                self._take_screen_back()
                self._drawing.cancel()
            case _:
                raise ProtocolError(CLIENT)
        if self._session.drawn_elsewhere and not self._drawing.cancel_called:
            self._send_draws()

    def _send_stop(self) -> None:
        if self._owes_stop:
            self._owes_stop = False
            self._send_after_start(messages.Stop())

    def _send_after_start(self, message: messages.Report | messages.Stop) -> None:
        self._client.send(*self._unsent_start, message)
        self._unsent_start = []

    def _take_screen_back(self) -> None:
        self._send_stop()
        if self._session.drawn_elsewhere:
            self._session.drawn_elsewhere = None
            self._session.painter.repaint()
            self._ticker.send(Show(self._session, True))

    def _pass_on(self, notice: str | None) -> None:
        """In place of a frame: what the window has besides the game."""
        if notice and notice != self._notice:
            self._client.send(messages.Notice(notice[:500]))
        if (footer := footer_of(self._session)) != self._footer:
            self._client.send(footer)
        self._notice, self._footer = notice or "", footer

    def _start(self) -> messages.Start:
        match, session, view = self._match, self._session, self._screen.view
        base, layouts = view.base, self._screen.layouts.values()
        return messages.Start(
            stretch=self._name,
            seed_is_hidden=seeds.is_long(match.header.setup.seed),
            seats=self._seats,
            layouts=tuple({name: tuple(keys) for name, keys in each.items()} for each in layouts),
            now_ms=match.now_ms,
            countdown_ms=round(max(0.0, match.clock.starts_at - trio.current_time()) * 1000),
            started=match.started.isoformat(),
            wants_heard=self._is_lone,
            hides_countdown=match.hides_field,
            hides_pause=match.stakes.leaderboard,
            theme=session.painter.look[0],
            ascii=session.painter.look[1],
            terminal=tuple(session.display.findings),
            names=tuple(base.names),
            keys=tuple(tuple(rows) if view.hints else () for rows in base.keys),
            best=base.best,
            best_figures=dict(base.best_figures),
            effects=base.effects,
            ghost=base.ghost,
            label=view.label,
        )
