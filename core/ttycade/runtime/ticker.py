"""The task that keeps time for a match, and the bots that play in it."""

import contextlib
import math
from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import Path

import trio

from ttycade.engine.bots import Step, think_from
from ttycade.match import messages
from ttycade.match.match import Match
from ttycade.match.messages import Act, Command, Event, State, Tick
from ttycade.replay.codec import encode_header
from ttycade.runtime.playing_out import remaining_steps
from ttycade.runtime.waking import Alarm
from ttycade.runtime.workers import PoolName, Workers

STEPS_AT_ONCE = 20  # of bots that finish a match; other tasks have a turn in between


class Ticker:
    """Drives a match by trio's clock, and tells its followers what happens.

    Followers are only woken, and read their events in tasks of their own. So none can re-enter the
    match, and the match waits for none.
    """

    def __init__(self, match: Match, workers: Workers, replay: Path | None = None) -> None:
        """`replay` is the file that the match is recorded in."""
        self.match, self._workers, self._replay = match, workers, replay
        self._alarm = Alarm()
        self._followers: dict[trio.MemorySendChannel[Event], tuple[Callable[[], None], bool]] = {}
        self._crash: Exception | None = None
        self.screens = 0
        """How many show the match, whether the host draws them or not."""

    def send(self, command: Command) -> None:
        """Takes effect at once. If the game crashes, it is `running` that raises the error."""
        if self._crash and not isinstance(command, messages.Close):
            return
        try:
            self.match.update(command, trio.current_time())
        except Exception as error:
            self._crash = self._crash or error
        events = self.match.take_events()
        self._alarm.set(-math.inf if self._crash else self.match.deadline)
        for channel, (wake, wants_inputs) in self._followers.items():
            for event in events:
                if wants_inputs or not isinstance(event, messages.Accepted):
                    channel.send_nowait(event)
            wake()

    @contextlib.contextmanager
    def following(
        self, wake: Callable[[], None] = lambda: None, *, inputs: bool = False
    ) -> Iterator[trio.MemoryReceiveChannel[Event]]:
        """The match's events. `wake` is called after every change, and must only wake a task."""
        channel, events = trio.open_memory_channel[Event](math.inf)
        self._followers[channel] = wake, inputs
        try:
            yield events
        finally:
            del self._followers[channel]

    @contextlib.contextmanager
    def shown_on(self, screen: object) -> Iterator[None]:
        self.send(messages.Show(screen, True))
        self.screens += 1
        try:
            yield
        finally:
            self.screens -= 1
            self.send(messages.Show(screen, False))

    @contextlib.asynccontextmanager
    async def running(self, head_start: float = 0.0) -> AsyncIterator[None]:
        """Starts the match. However the block ends, the match is then over or closed."""
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._keep_time)
                for seat, level in enumerate(self.match.header.bots):
                    if level:
                        nursery.start_soon(self._play_bot, seat, level)
                if any(self.match.header.bots):
                    nursery.start_soon(self._finish_for_bots)
                self.send(messages.Start(head_start))
                yield
                nursery.cancel_scope.cancel()
        finally:
            self.send(messages.Close())
        if self._crash:
            raise self._crash

    async def ended(self) -> None:
        """Wait until the match is over or closed."""
        with self.following() as events:
            while self.match.live:
                await events.receive()

    async def plan(self, seat: int, level: str, pool: PoolName = "prompt") -> list[Step]:
        """What a bot would do now. It thinks in another process, so it never delays a frame."""
        simulation, who = self.match.present(), self.match.header.accounts[0] or self
        game = simulation.spec, simulation.setup, simulation.snapshot()
        return await self._workers.compute(think_from, *game, seat, level, who=who, pool=pool)

    async def replay_so_far(self) -> bytes | None:
        """As of this call. None if the disk does not have it all."""
        recorder, path = self.match.recorder, self._replay
        if not recorder.inputs and not self.match.simulation.forfeited:
            return encode_header(recorder.header)
        size = recorder.size
        with contextlib.suppress(OSError):
            data = await self._workers.wait_for("disk", path.read_bytes) if path else b""
            return data[:size] if len(data) >= size else None
        return None

    async def _keep_time(self) -> None:
        while not self._crash:
            await self._alarm.wait()
            self.send(Tick())
        raise self._crash

    async def _play_bot(self, seat: int, level: str) -> None:
        match = self.match
        with self.following() as events:
            while match.live and match.people_out_ms is None and not match.simulation.is_out(seat):
                at_ms = match.now_ms
                for wait_ms, action, *value in await self.plan(seat, level, "bots"):
                    at_ms += wait_ms
                    while not self._has_reached(at_ms):
                        with trio.move_on_at(match.clock.time_of(at_ms)):
                            await events.receive()  # a pause moves that time
                    self.send(Tick() if action is None else Act(seat, action, "tap", *value))

    async def _finish_for_bots(self) -> None:
        match, simulation = self.match, self.match.simulation
        with self.following() as events:
            while match.state is not State.FINISHING:
                await events.receive()
        bots = enumerate(match.header.bots)
        levels = {seat: level for seat, level in bots if level and not simulation.is_out(seat)}
        game = simulation.spec, simulation.setup, simulation.snapshot()
        steps = await self._workers.compute(remaining_steps, *game, levels, who=self)
        for at in range(0, len(steps) - 1, STEPS_AT_ONCE):
            self.send(messages.PlayOut(steps[at : min(at + STEPS_AT_ONCE, len(steps) - 1)]))
            await trio.lowlevel.checkpoint()
        self.send(messages.Finish(steps[-1:]))

    def _has_reached(self, ms: int) -> bool:
        return trio.current_time() >= self.match.clock.time_of(ms)
