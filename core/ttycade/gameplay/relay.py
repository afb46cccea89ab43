"""The host's side of a game that a joined client runs and draws. The host stays the authority."""

import math
from collections.abc import Callable, Mapping

import trio

from ttycade import ranking
from ttycade.engine.game import EDGES, Input
from ttycade.engine.keymaps import Layout
from ttycade.engine.simulation import MAX_GAME_MS
from ttycade.gameplay.handover import MAX_REPLAY_BYTES, MAX_REPLAY_MS, Handover
from ttycade.graphics.view import View
from ttycade.match.messages import Accepted, Act, Entered, Passed, SetLink, Show, State, Tick
from ttycade.replay.playback import check_text
from ttycade.runtime.session import Session
from ttycade.runtime.ticker import Ticker
from ttycade.runtime.waking import Wakeup, waiting_in
from ttycade.terminal.join_protocol import Message

CHUNK_BYTES, CHUNK_INPUTS = 16 * 1024, 500
ALONE_SECONDS = 0.9  # between answers to a client that plays alone
COMPANY_SECONDS = 0.1  # between reports of how far the other seats have got
CHECK_SECONDS = 5.0


class Relay:
    """Run it beside the scene that shows the match. With a plain terminal it only waits."""

    def __init__(
        self,
        session: Session,
        ticker: Ticker,
        base: View,
        layouts: Mapping[int, Layout],
        on_command: Callable[[str], None],
        *,
        hints: bool = True,
    ) -> None:
        """`layouts` has the seats that are played at this screen: none for a watcher."""
        self._session, self._client, self._ticker = session, session.client, ticker
        self._match, self._base, self._layouts = ticker.match, base, layouts
        self._on_command = on_command
        self._declined, self._hints = False, hints
        self._alone, self._changed = len(layouts) == len(ticker.match.seats), Wakeup()
        self.drawing = False
        """Whether the client has the screen."""

    async def run(self) -> None:
        await self._client.joined.wait()
        while self._may_hand_over():
            with self._ticker.following() as events:
                while self._match.state not in (State.COUNTDOWN, State.RUNNING):
                    await events.receive()
            with self._ticker.following(self._wake, inputs=True) as self._events:
                await self._hand_over()

    def _may_hand_over(self) -> bool:
        match, spec = self._match, self._match.spec
        has_game = (
            self._client.games.get(spec.id)
            == match.header.setup.rules_version
            == spec.rules_version
        )
        short = match.recorder.size <= MAX_REPLAY_BYTES and match.now_ms <= MAX_REPLAY_MS
        playing, only_keys = bool(self._layouts), not (spec.clicks or spec.text_action)
        allowed = ranking.client_may_simulate(
            spec, match.header, playing=playing, unranked=match.unranked
        )
        return has_game and short and only_keys and allowed and not self._declined

    async def _hand_over(self) -> None:
        """Returns when the host is to draw again."""
        match, client = self._match, self._client
        self._unsent: list[Input] = list(match.window.waiting)
        self._received, self._notice = 0, ""
        self._reported_at, self._checked_at = -math.inf, trio.current_time()
        if (replay := await self._ticker.replay_so_far()) is None:
            self._declined = True
            return
        for at in range(0, len(replay), CHUNK_BYTES):
            client.send("replay", at, replay[at : at + CHUNK_BYTES])
            if self._session.connection.congested:
                await self._session.connection.drain()
        if match.state not in (State.COUNTDOWN, State.RUNNING):
            return
        self._scope = trio.CancelScope()
        try:
            client.on_message = self._hear
            self._set_joined(True)
            client.send("start", self._handover()._asdict())
            self._set_drawing(True)
            self._report()
            with self._scope:
                await self._keep_reporting()
            self._set_drawing(False)
            while self._match.state is State.PAUSING:  # its keys from before the pause still count
                await self._changed.wait()
        finally:
            client.on_message = lambda message: None
            self._set_drawing(False)
            self._set_joined(False)

    def _wake(self) -> None:
        """A client that plays alone needs no more than the answers to its own messages."""
        if not (self._alone and self._match.state is State.RUNNING):
            self._changed.wake()

    async def _keep_reporting(self) -> None:
        while True:
            with trio.move_on_at(math.inf if self._alone else self._reported_at + COMPANY_SECONDS):
                while not self._take_events():
                    await self._changed.wait()
            if self._session.connection.congested:
                await self._session.connection.drain()
            self._ticker.send(Tick())
            self._report()

    def _take_events(self) -> bool:
        """Says whether the client should hear of them at once."""
        urgent = False
        for event in waiting_in(self._events):
            if isinstance(event, Accepted):
                self._unsent.append(event.input)
                urgent |= event.input.seat not in self._layouts
            elif isinstance(event, Entered) and event.state not in (State.COUNTDOWN, State.RUNNING):
                self._scope.cancel()
        return urgent

    def _report(self) -> None:
        match, now, check = self._match, trio.current_time(), ""
        self._take_events()
        if self._scope.cancel_called:
            return
        if now >= self._checked_at + CHECK_SECONDS:
            self._checked_at, check = now, check_text(match.simulation)
        rows = [item[:4] for item in self._unsent]
        while len(rows) > CHUNK_INPUTS:
            self._client.send(
                "inputs", rows[:CHUNK_INPUTS], 0, [0] * len(match.seats), match.now_ms, ""
            )
            del rows[:CHUNK_INPUTS]
        self._client.send("inputs", rows, self._received, match.window.floors, match.now_ms, check)
        self._unsent, self._reported_at = [], now
        if self._notice:  # another may be waiting behind it
            self._session.redraw()

    def _hear(self, message: Message) -> None:
        send, actions = self._ticker.send, self._match.spec.actions
        match message:
            case ["input", int(ms), int(seat), str(action), str(edge)] if (
                0 <= ms <= MAX_GAME_MS
                and seat in self._layouts
                and action in actions
                and edge in EDGES
            ):
                self._received += 1
                self._session.last_key_at = trio.current_time()
                for each in self._layouts.keys() - {seat}:
                    send(Passed(each, ms))
                send(Act(int(seat), action, EDGES[EDGES.index(edge)], None, int(ms)))
            case ["passed", int(ms)] if 0 <= ms <= MAX_GAME_MS:
                for seat in self._layouts:
                    send(Passed(seat, int(ms)))
            case ["command", str(name)]:
                self._on_command(name)
            case ["draw"]:
                self._declined = True
                self._scope.cancel()
            case _:
                raise self._client.error("a message that makes no sense here")
        if trio.current_time() >= self._reported_at + ALONE_SECONDS:
            self._report()

    def _set_joined(self, joined: bool) -> None:
        for seat in self._layouts:
            self._ticker.send(SetLink(seat, joined=joined))

    def _set_drawing(self, drawing: bool) -> None:
        if drawing != self.drawing:
            self.drawing = drawing
            self._session.drawn_by_client = self._pass_on_notice if drawing else None
            if not drawing:
                self._client.send("stop")
                self._session.repaint()
            self._ticker.send(Show(self._session, not drawing))

    def _pass_on_notice(self, text: str | None) -> None:
        if text and text != self._notice:
            self._client.send("notice", text[:500])
        self._notice = text or ""

    def _handover(self) -> Handover:
        match, base, session = self._match, self._base, self._session
        return Handover(
            seats=list(self._layouts),
            layouts=[
                {name: list(keys) for name, keys in each.items()} for each in self._layouts.values()
            ],
            remote=match.remote,
            unranked=match.unranked is not None,
            resumes=match.resumes,
            now_ms=match.clock.ms_at(trio.current_time()),
            countdown_ms=round(max(0.0, match.clock.starts_at - trio.current_time()) * 1000),
            started=match.started.isoformat(),
            theme=session.look[0],
            ascii=session.look[1],
            terminal=list(session.display.findings),
            names=list(base.names),
            keys=[[list(row) for row in rows if self._hints] for rows in base.keys],
            best=base.best,
            best_figures=dict(base.best_figures),
            effects=base.effects,
            ghost=base.ghost,
        )
