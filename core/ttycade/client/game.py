"""One stretch of a host's game, run and drawn here: from a countdown until a pause or the end."""

from collections.abc import Callable
from functools import partial
from typing import Any

import trio

from ttycade.client.mirror import Mirror
from ttycade.engine import catalog
from ttycade.engine.game import Input
from ttycade.engine.inputs import checked_input
from ttycade.engine.simulation import MAX_GAME_MS
from ttycade.errors import BrokenGameError
from ttycade.gameplay.controls import Controls
from ttycade.gameplay.handover import MAX_REPLAY_MS, Handover
from ttycade.gameplay.match_view import MatchView
from ttycade.gameplay.watching import Watching
from ttycade.graphics.theme import THEMES
from ttycade.match.input_window import FORFEIT
from ttycade.match.messages import Accepted, Sounded, Tick
from ttycade.replay.codec import decode
from ttycade.replay.playback import check_text, play
from ttycade.runtime.scene import Scene
from ttycade.runtime.session import Session
from ttycade.runtime.ticker import Ticker
from ttycade.runtime.waking import Wakeup, waiting_in
from ttycade.runtime.workers import Workers
from ttycade.terminal.connection import Connection
from ttycade.terminal.decoder import KeyDecoder
from ttycade.terminal.display import Display, Findings
from ttycade.terminal.keys import Key

HEARTBEAT_SECONDS = 0.5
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


class JoinedGame:
    def __init__(
        self,
        terminal: Connection,
        replay_bytes: bytes,
        handover: Handover,
        send: Callable[..., None],
        sound: Callable[..., None],
    ) -> None:
        """Raises ValueError if this client cannot run that game."""
        now, replay = trio.current_time(), decode(replay_bytes)
        header, self.spec = replay.header, catalog.find(replay.header.game)
        seats = range(header.setup.players)
        if not (
            max(replay.end_ms, handover.now_ms, handover.countdown_ms) <= 2 * MAX_REPLAY_MS
            and len(set(handover.seats) & set(seats))
            == len(handover.seats)
            == len(handover.layouts)
            and len(handover.names) == len(handover.keys) == len(seats)
            and len(handover.terminal) == len(Findings._fields)
            and handover.theme in THEMES
        ):
            raise ValueError(handover)
        self._send, self._sound, self._seats = send, sound, handover.seats
        self.mirror = mirror = Mirror(header, play(replay, self.spec), handover.seats)
        mirror.remote, mirror.resumes, mirror.started = (
            handover.remote,
            handover.resumes,
            handover.time_of_day(),
        )
        mirror.unranked = "the host says so" if handover.unranked else None
        mirror.begin(handover.now_ms, now + handover.countdown_ms / 1000)
        self._ticker, self._changed = Ticker(mirror, Workers()), Wakeup()
        self._sent_at = now
        self.terminal = SharedTerminal(terminal)
        self.session = Session(self.terminal, Display(self.terminal, Findings(*handover.terminal)))
        self.session.set_look(handover.theme, ascii=handover.ascii)
        self._scene = self._scene_for(handover)
        self._stopped = False

    @property
    def has_the_screen(self) -> bool:
        return not self._stopped

    async def run(self) -> None:
        """Returns when the host or the player has stopped it."""
        try:
            with (
                self._ticker.following(self._wake, inputs=True) as self._events,
                self._ticker.shown_on(self.session),
            ):
                async with self._ticker.running():
                    await self.session.run(self._show, self._tell_host, self._keep_alive)
        except* BrokenGameError:
            if not self._stopped:
                self.give_up()

    def took_ctrl_c(self) -> bool:
        """After `run`. The host may have stopped the game before that key was read."""
        unread = KeyDecoder().feed(self.terminal.unread())
        names = [event.name for event in unread if isinstance(event, Key)]
        return self.session.left_on_purpose or "ctrl+c" in names

    def stop(self) -> None:
        self._stopped = True
        self.session.drawn_by_client = lambda notice: None  # not one more frame
        self.session.quit()

    def give_up(self) -> None:
        self._send("draw")
        self.stop()

    def confirm(
        self, rows: list[Any], own: int, floors: list[Any], host_ms: int, check: str
    ) -> None:
        """Raises ValueError if the host has sent nonsense."""
        mirror = self.mirror
        latest_ms = min(mirror.clock.ms_at(trio.current_time()) + 60_000, MAX_GAME_MS)
        in_range = all(type(ms) is int and 0 <= ms <= latest_ms for ms in (*floors, host_ms))
        if not in_range or len(floors) != len(mirror.seats) or len(mirror.confirmed) > MAX_WAITING:
            raise ValueError(floors)
        try:
            mirror.confirm(list(map(self._input, rows)), own, floors, host_ms, trio.current_time())
            agreed = not check or check == check_text(mirror.simulation)
        except BrokenGameError:
            agreed = False
        if agreed:
            self._ticker.send(Tick())
        else:
            self.give_up()

    def _input(self, row: Any) -> Input:
        players = len(self.mirror.seats)
        match row:
            case [ms, seat, action, edge] if action == FORFEIT:
                any_action = next(iter(self.spec.actions))
                item = checked_input(self.spec, players, [ms, seat, any_action, edge])
                return item._replace(action=FORFEIT)
            case [_, _, _, _]:
                return checked_input(self.spec, players, row)
        raise ValueError(row)

    def _scene_for(self, handover: Handover) -> Scene[Any]:
        if not handover.seats:
            return Watching(self.mirror, handover.view(), any_key_leaves=False)
        layouts = {
            seat: {name: tuple(keys) for name, keys in layout.items()}
            for seat, layout in zip(handover.seats, handover.layouts, strict=True)
        }
        handlers = {name: partial(self._send, "command", name) for name in ("mute", "hint")}
        view = MatchView(self.mirror, handover.view())
        return Controls(self._ticker, handover.seats, view, layouts, handlers)

    async def _show(self) -> None:
        request = None
        try:
            request = await self.session.show(self._scene) or "leave"
        finally:
            if not self._stopped:
                self._stopped = True
                self._send_news(always=True)
                self._send(*(("command", request) if request else ("draw",)))

    def _wake(self) -> None:
        self.session.redraw()
        self._changed.wake()

    async def _tell_host(self) -> None:
        while True:
            await self._changed.wait()
            self._send_news()

    def _send_news(self, *, always: bool = False) -> None:
        """The keys so far. After a lock or a death, which others wait to see, the time too."""
        now, sent_ms = trio.current_time(), -1
        for event in waiting_in(self._events):
            if isinstance(event, Accepted):
                sent_ms, self._sent_at = event.input.ms, now
                self._send("input", *event.input[:4])
            elif isinstance(event, Sounded):
                self._sound(event.moment, self.spec)
                always |= event.moment.at_ms > sent_ms
        if always and self._seats:
            self._sent_at = now
            self._send("passed", self.mirror.now_ms)

    async def _keep_alive(self) -> None:
        while self._seats:
            await trio.sleep_until(self._sent_at + HEARTBEAT_SECONDS)
            if trio.current_time() >= self._sent_at + HEARTBEAT_SECONDS:
                self._ticker.send(Tick())
                self._send_news(always=True)
