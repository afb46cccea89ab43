"""One seed: a host and some local programs that share a data folder."""

import contextlib
import hashlib
import math
import os
import signal
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import trio
import trio.testing

from tests.simulator.audit import Audit
from tests.simulator.habits import NAMES, Habits
from tests.simulator.person import Person, noting_frames
from tests.simulator.screen import QuickTerminal
from tests.simulator.world import DISK_FAULTS, SlowWorkers, World
from tests.support.in_memory import open_arcade
from tests.support.slow_links import SlowLink
from ttycade.gameplay.controls import Controls
from ttycade.gameplay.results import Results
from ttycade.store.paths import Paths
from ttycade.store.records import StorageError

STEPS = 60
PATIENCE = 10  # seconds on the mock clock, for a scene to come or a session to end
TERMS = (*["xterm-256color"] * 5, "tmux-256color", "linux", "vt100")
SIZES = (*[(80, 24)] * 8, (100, 30), (132, 43), (79, 23), (60, 20), (30, 8), (1, 1))
WAITS = (*[0] * 6, 0.03, 0.03, 0.25, 0.25, 0.6)
KITTY_ANSWER = "\x1b[?0u"
MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None


class Report(NamedTuple):
    tally: Counter
    digest: str
    """Of every byte that was sent to a terminal."""


class SeedFailedError(AssertionError):
    pass


def simulate(seed, steps=STEPS, *, real_seconds=120, trace=lambda line: None):
    world, audit = World(seed), Audit()
    try:
        with (
            tempfile.TemporaryDirectory(dir=MEMORY) as folder,
            world.installed(),
            audit.installed(),
            noting_frames(),
            _watchdog(real_seconds),
        ):
            run = Run(world, audit, Path(folder), trace)
            trio.run(run.main, steps, clock=world.clock)
            audit.check_log()
            world.disk.refused.clear()
            audit.check_folder(Paths.under(Path(folder)))
    except Exception as error:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        command = f"python -m tests.simulator {seed} 1 --steps {steps} --trace"
        raise SeedFailedError(f"seed {seed} failed: {error!r:.300}\nRerun: {command}") from error
    output = b"".join(terminal.output for terminal in run.terminals)
    return Report(+audit.tally, hashlib.sha256(output).hexdigest())


def attempt(seed, steps, trace):
    """The tally, the failure if any, and the CPU time."""
    began, tally, failure = time.process_time(), Counter(), None
    try:
        tally = simulate(seed, steps, trace=print if trace else lambda line: None).tally
    except SeedFailedError as error:
        failure = traceback.format_exc() if trace else str(error)
    return tally, failure, time.process_time() - began


@contextlib.contextmanager
def _watchdog(seconds):
    """A loop that never waits, or a wait that cannot be cancelled, stops the mock clock too."""

    def bark(*_):
        raise AssertionError(f"hang: still running after {seconds} real seconds")

    before = signal.signal(signal.SIGALRM, bark)
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def scene_event(kind):
    return f"scene {kind.__name__}"


class Run:
    def __init__(self, world, audit, folder, trace):
        self._world, self._audit, self._folder, self._trace = world, audit, folder, trace
        self._chance = chance = world.chance
        self._habits = Habits(chance)
        self._trouble = chance.choice((0.02, 0.08, 0.2))
        social = self._habits.mood == "lobby"
        count = chance.choice((2, 2, 3) if social else (1, 2, 2))
        self._people = [
            Person(chance.choice((name, name, name, name, NAMES[0], None)), social or remote)
            for name in chance.sample(NAMES, count)
            for remote in [chance.random() < 0.6]
        ]
        self.terminals = []
        settings = ['effects = "off"'] * (chance.random() < 0.6)
        settings += ["require_login = true"] * (chance.random() < 0.05)
        settings += ["[host]\nplayer_storage_kb = 1\nguest_storage_kb = 1"] * (
            chance.random() < 0.1
        )
        Paths.under(folder).config.write_text("\n".join(settings))

    async def main(self, steps):
        first = self._chance.choice((steps, steps, self._chance.randrange(steps)))
        for share in filter(None, (first, steps - first)):
            self._note("start")
            async with self._open(hosted=True) as self._host, trio.open_nursery() as self._locals:
                with contextlib.suppress(StorageError):
                    await self._host.store.catch_up()
                for _ in range(share):
                    await self._step(self._chance.choice(self._people))
                self._locals.cancel_scope.cancel()
            for person in self._people:
                person.visitor = None

    def _open(self, hosted):
        return open_arcade(self._folder, hosted=hosted, workers=SlowWorkers(self._world))

    def _note(self, event, detail=""):
        self._audit.tally[event] += 1
        self._trace(f"{trio.current_time():8.3f} {event} {detail}")

    async def _step(self, person):
        chance = self._chance
        if not person.present:
            await self._arrive(person)
        elif chance.random() < self._trouble:
            await self._make_trouble(person)
        else:
            await self._press_keys(person)
        await trio.sleep(
            chance.choice(WAITS) + (person.link.round_trip_ms / 1000 if person.link else 0)
        )
        await trio.testing.wait_all_tasks_blocked()
        self._audit.check_log()
        if person.present:
            person.check_screen()

    async def _press_keys(self, person):
        chance, terminal = self._chance, person.visitor.terminal
        session = person.visitor.session
        if chance.random() < 0.4:
            self._recover(person)
        if chance.random() < 0.9:  # the others type ahead
            await _until(lambda: person.scene or not person.present, "no scene came")
        if isinstance(session.scene, Results):
            await trio.sleep(chance.choice((0, 0.5, 0.5)))
        elif isinstance(session.scene, Controls) and chance.random() < 0.9:
            countdown = session.scene.match.clock.starts_at - trio.current_time()
            await trio.sleep(countdown if 0 < countdown < math.inf else 0)
        if person.connection.heard_at is None:
            keys = [self._click(terminal)] if chance.random() < 0.05 else self._habits.keys(session)
            self._note(scene_event(type(session.scene)), f"{person.name} {keys}")
            if keys:
                terminal.send(*keys)

    def _click(self, terminal):
        chance, (columns, rows) = self._chance, terminal.size
        self._audit.tally["clicks"] += 1
        x, y = chance.randint(columns // 3, columns * 2 // 3) + 1, chance.randint(1, rows)
        return f"\x1b[<{chance.choice((0, 0, 0, 2, 64, 65))};{x};{y}M"

    def _recover(self, person):
        terminal, person.connection.heard_at = person.visitor.terminal, None
        person.connection.stall(False)
        if person.link:
            person.link.stall(False)
        if terminal.size < (80, 24):
            terminal.resize(80, 24)
        if self._chance.random() < 0.3:
            self._world.disk.refused.clear()

    async def _make_trouble(self, person):
        chance, terminal, disk = self._chance, person.visitor.terminal, self._world.disk
        kinds = ("resize", "stall", "silence", "drop", "ctrl+c", "full disk", "idle", "freeze")
        (kind,) = chance.choices(kinds, (4, 2, 2, 2, 1, 4, 0.6, 1))
        self._note(f"fault {kind}", person.name)
        if kind == "resize":
            terminal.resize(*chance.choice(SIZES))
        elif kind == "stall":
            person.connection.stall(True)
        elif kind == "silence" and person.remote:
            person.connection.heard_at = trio.current_time()
            if person.link:
                person.link.stall(True)
            await trio.sleep(chance.choice((0, 3)))
        elif kind in ("drop", "ctrl+c"):
            if person.link:
                person.link.stall(False)
            terminal.hang_up() if kind == "drop" else terminal.send("ctrl+c")
            await _until(lambda: not person.present, f"the session outlived a {kind}")
        elif kind == "full disk":
            disk.refused = set(chance.sample(DISK_FAULTS, chance.randint(1, 3)))
            disk.spare_bytes = chance.choice((0, 1, 30))
        elif kind == "idle":
            await trio.sleep(chance.choice((21, 31, 61)))
        elif kind == "freeze":
            self._world.clock.jump(chance.choice((0.5, 3, 100)))

    async def _arrive(self, person):
        chance = self._chance
        terminal = QuickTerminal(term=chance.choice(TERMS), remote=person.remote)
        self.terminals.append(terminal)
        self._note("arrival", f"{person.name} remote={person.remote}")
        if person.remote and chance.random() < 0.6:
            how = {"joined": chance.random() < 0.5, "seed": chance.random(), "near": terminal}
            link = SlowLink(chance.choice((20, 80, 150, 400)), **how)
            self._audit.tally["joined" if link.joined else "over a slow link"] += 1
            self._locals.start_soon(link.run)
            await self._enter(self._host, person, link.far, link)
        elif person.remote:
            await self._enter(self._host, person, terminal)
        else:
            await self._locals.start(self._run_locally, person, terminal)
        terminal.send(chance.choice((KITTY_ANSWER, "")), "x")

    async def _enter(self, arcade, person, terminal, link=None):
        name = person.name or (None if person.remote else "carol")
        try:
            visitor = await arcade.enter(name, terminal=terminal)
        except StorageError:
            visitor = await arcade.enter(None, terminal=terminal)
        person.sit(visitor, link, self._audit)

    async def _run_locally(self, person, terminal, task_status):
        async with self._open(hosted=False) as arcade:
            await self._enter(arcade, person, terminal)
            task_status.started()
            await person.visitor.gone.wait()


async def _until(condition, complaint):
    waited, wait = 0, 0.002
    while not condition():
        assert waited < PATIENCE, f"hang: {complaint}"
        await trio.sleep(wait)
        waited, wait = waited + wait, wait * 3
