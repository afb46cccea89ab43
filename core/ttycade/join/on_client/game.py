"""One stretch of a host's game, run and drawn here: from a countdown until a pause or the end."""

import contextlib
import math
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from typing import Any, cast

import trio

from ttycade.engine import catalog
from ttycade.engine.game import Edge, Input
from ttycade.engine.inputs import checked_input
from ttycade.engine.seeds import OutOfDraws
from ttycade.engine.simulation import MAX_GAME_MS
from ttycade.errors import BrokenGameError
from ttycade.gameplay.attempt_label import AttemptLabel
from ttycade.gameplay.controls import Controls
from ttycade.gameplay.match_view import MatchView
from ttycade.gameplay.watching import Watching
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.theme import THEMES
from ttycade.graphics.view import View
from ttycade.join import messages
from ttycade.join.footer import HostsFooter
from ttycade.join.on_client.mirror import Mirror
from ttycade.join.sound import SoundReceiver
from ttycade.match.input_window import FORFEIT
from ttycade.match.messages import Act, Command, State
from ttycade.replay.playback import check_text, play
from ttycade.replay.records import Replay
from ttycade.runtime.scene import Frame, Scene
from ttycade.runtime.session import Session
from ttycade.runtime.waking import Alarm, waiting_in
from ttycade.terminal.connection import Connection
from ttycade.terminal.decoder import KeyDecoder
from ttycade.terminal.display import Display, Findings
from ttycade.terminal.keys import Key
from ttycade.widgets.page import box

SILENT = "The host is silent: waiting"
MAX_WAITING = 5000  # inputs that the host has stamped and not recorded


class SharedTerminal(Connection):
    """The real terminal, with only the keys that are pressed while a game has it."""

    def __init__(self, terminal: Connection) -> None:
        super().__init__(terminal.profile, terminal.size)
        self._terminal = terminal
        self.keys, self._received = trio.open_memory_channel[bytes](1024)

    async def receive(self) -> bytes:
        return await self._received.receive()

    def unread(self) -> bytes:
        return b"".join(waiting_in(self._received))

    def write(self, data: bytes) -> None:
        self._terminal.write(data)
        self.congested = self._terminal.congested

    async def drain(self) -> None:
        await self._terminal.drain()
        self.congested = False


class Silence(Scene[None]):
    """The game as it stopped. Keys do nothing, or they would land in the host's pause menu."""

    def __init__(self, view: MatchView) -> None:
        super().__init__()
        self._view = view

    def size(self) -> tuple[int, int]:
        return self._view.size()

    def press(self, key: Key) -> None:
        pass

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        self._view.draw(canvas, frame)
        inside = box(canvas, len(SILENT), 1, "Stopped", frame.theme)
        inside.text(0, 0, SILENT)


class JoinedGame:
    def __init__(
        self,
        terminal: Connection,
        replay: Replay,
        start: messages.Start,
        send: Callable[..., None],
        speaker: SoundReceiver,
    ) -> None:
        """Raises ValueError, or the game's own error, if this client cannot run that game."""
        header, seats = replay.header, range(replay.header.setup.players)
        if not (
            max(replay.end_ms, start.now_ms, start.countdown_ms) <= 2 * messages.MAX_REPLAY_MS
            and len(set(start.seats) & set(seats)) == len(start.seats) == len(start.layouts)
            and len(start.names) == len(start.keys) == len(seats)
            and len(start.terminal) == len(Findings._fields)
            and start.theme in THEMES
            and 1900 < datetime.fromisoformat(start.started).year < 9000
        ):
            raise ValueError(start)
        self._write, self._speaker, self.start = send, speaker, start
        self._unsent: list[messages.FromClient] = []
        self._inputs_can_wait = False
        began, self.spec = trio.current_time(), catalog.find(header.game)
        self.mirror = Mirror(header, play(replay, self.spec), start, began)
        self.terminal = SharedTerminal(terminal)
        self.session = Session(self.terminal, Display(self.terminal, Findings(*start.terminal)))
        self.session.footer = self.footer = HostsFooter(watching=not start.seats)
        self.session.set_look(start.theme, ascii=start.ascii)
        self._view = MatchView(self.mirror, _view_of(start))
        self._view.label = AttemptLabel(*start.label) if start.label else None
        self._alarm, self._playing = Alarm(), trio.CancelScope()
        self._lacked_draw = False
        self.has_the_screen = self.in_play = True

    async def run(self) -> None:
        """Returns when the host or the player has stopped it."""
        try:
            await self.session.run(self._show, self._keep_time)
        except* (BrokenGameError, OutOfDraws):
            pass
        self.stop(messages.DRAW)

    def took_ctrl_c(self) -> bool:
        """After `run`. The host may have stopped the game before that key was read."""
        unread = KeyDecoder().feed(self.terminal.unread())
        names = [event.name for event in unread if isinstance(event, Key)]
        return self.session.left_on_purpose or "ctrl+c" in names

    def stop(self, request: str = "") -> None:
        """Give the screen back."""
        self._end_play(request)
        self.has_the_screen = False
        self.session.drawn_elsewhere = lambda notice: None  # not one more frame
        self.session.quit()

    def confirm(self, report: messages.Report) -> None:
        """Raises ValueError if the host has sent nonsense."""
        mirror, now = self.mirror, trio.current_time()
        latest_ms = min(mirror.clock.ms_at(now) + 60_000, MAX_GAME_MS)
        if len(report.floors) != mirror.header.setup.players or len(mirror.waiting) > MAX_WAITING:
            raise ValueError(report)
        if max(*report.floors, report.now_ms) > latest_ms:
            raise ValueError(report)
        inputs = list(map(self._input, report.inputs))
        self._inputs_can_wait = self.start.wants_heard and not report.watched
        with self._or_host_draws():
            mirror.confirm(report, inputs, now)
            if report.check and report.check != check_text(mirror.simulation):
                self.stop(messages.DRAW)
            self._update()
        if self.start.wants_heard and self.in_play:
            self._send(messages.Heard(mirror.now_ms))

    def use_new_draws(self) -> None:
        if self.mirror.lacks_draw:
            self.mirror.predict_afresh()
            with self._or_host_draws():
                self._update()

    @contextlib.contextmanager
    def _or_host_draws(self) -> Iterator[None]:
        try:
            yield
        except (BrokenGameError, OutOfDraws):
            self.stop(messages.DRAW)

    def _input(self, row: tuple[int, int, str, Edge]) -> Input:
        ms, seat, action, edge = row
        checked = next(iter(self.spec.actions)) if action == FORFEIT else action
        checked_input(self.spec, self.mirror.header.setup.players, (ms, seat, checked, edge))
        return Input(*row)

    async def _show(self) -> None:
        start, scene = self.start, cast(Scene[Any], Watching(self.mirror, self._view))
        if start.seats:
            layouts = dict(zip(start.seats, start.layouts, strict=True))
            handlers = {n: partial(self._send, messages.Command(n)) for n in ("mute", "hint")}
            scene = Controls(self.mirror, self._obey, start.seats, self._view, layouts, handlers)
        with self._playing:
            self._update()
            self.stop(await self.session.show(scene) or "leave")
        await self.session.show(Silence(self._view))

    async def _keep_time(self) -> None:
        while True:
            await self._alarm.wait()
            self._update()

    def _obey(self, command: Command) -> None:
        self._update(command if isinstance(command, Act) else None)

    def _update(self, act: Act | None = None) -> None:
        mirror, input_ms = self.mirror, -1
        if not self.in_play:
            self._alarm.set(math.inf)
            return
        for item in mirror.update(trio.current_time(), act):
            input_ms = item.ms
            self._unsent.append(messages.Input(*item[:4]))
        # The host must hear of a lock or a death, which others wait to see, and of a missing draw.
        urgent, self._lacked_draw = mirror.lacks_draw and not self._lacked_draw, mirror.lacks_draw
        for moment in (moments := mirror.take_sounds()):
            self._speaker.play(moment, self.spec)
            urgent |= moment.at_ms > input_ms
        if mirror.state is State.PAUSED:
            self._end_play("")
        elif urgent and self.start.seats:
            self._send(messages.Passed(mirror.now_ms))
        elif self._unsent and (moments or not self._inputs_can_wait):
            self._send()
        self._alarm.set(mirror.deadline)
        self.session.redraw()

    def _send(self, *last: messages.FromClient) -> None:
        """After the inputs that were waiting, in one packet: each packet wakes the host."""
        self._write(*self._unsent, *last)
        self._unsent = []

    def _end_play(self, request: str) -> None:
        if self.in_play:
            self.in_play = False
            self._send(messages.Stopped(self.mirror.now_ms, request))
            self._playing.cancel()


def _view_of(start: messages.Start) -> View:
    return View(
        names=start.names,
        keys=start.keys,
        best=start.best,
        best_figures=start.best_figures,
        effects=start.effects,
        ghost=start.ghost,
        viewers=start.seats,
    )
