"""`play --watch`: whenever a game's files are saved, play its inputs again under the new code."""

import contextlib
import os
import textwrap
from collections.abc import Callable
from pathlib import Path

import trio

from ttycade import ranking
from ttycade.config.settings import Settings
from ttycade.engine import game_files
from ttycade.engine.game import Input
from ttycade.engine.options import Setup
from ttycade.engine.spec import GameSpec
from ttycade.errors import BrokenGameError, UserError, described, leaves
from ttycade.files import stamp_of
from ttycade.gameplay.gameplay import Gameplay
from ttycade.gameplay.pause_menu import MenuOffers
from ttycade.gameplay.preferences import Preferences, local_jukebox
from ttycade.gameplay.results import Results
from ttycade.gameplay.standalone import header_for
from ttycade.graphics.canvas import Canvas
from ttycade.match.match import Match
from ttycade.match.messages import Pause
from ttycade.replay.codec import decode
from ttycade.replay.recorder import Recorder, save
from ttycade.runtime import debugging
from ttycade.runtime.scene import Frame, Scene
from ttycade.runtime.session import Session
from ttycade.runtime.ticker import Ticker
from ttycade.runtime.workers import Workers
from ttycade.terminal.keys import Key

POLL_SECONDS = 0.05  # a game has few files, and this works with every editor and file system

Load = Callable[[int], tuple[GameSpec, Setup]]
"""Reads the game's files afresh, and sets it up with a seed."""


class Reloader:
    def __init__(
        self,
        path: Path,
        load: Load,
        settings: Settings,
        *,
        seed: int | None,
        bot: str | None,
        record: Path | None,
    ) -> None:
        self._path, self._load, self._settings = path, load, settings
        self._chosen_seed, self._bot, self._record = seed, bot, record
        self._stamps: dict[Path, object] = {}
        self._start_again()

    async def run(self, session: Session) -> None:
        """Until the player leaves."""
        with local_jukebox() as jukebox:
            preferences = Preferences(session, self._settings, jukebox)
            while True:
                self._stamps = {file: stamp_of(file) for file in self._stamps}
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._cancel_on_save, nursery.cancel_scope)
                    if await self._play_or_explain(session, preferences) == "leave":
                        session.quit()
                    else:
                        self._start_again()
                    nursery.cancel_scope.cancel()
                await trio.lowlevel.checkpoint()

    def _start_again(self) -> None:
        fresh = int.from_bytes(os.urandom(ranking.SHORT_SEED_BYTES))
        self._seed = fresh if self._chosen_seed is None else self._chosen_seed
        self._inputs: list[Input] = []
        self._now_ms, self._paused = 0, False

    async def _play_or_explain(self, session: Session, preferences: Preferences) -> str:
        try:
            return await self._play(session, preferences)
        except Exception as error:
            debugging.log_error(error)
            cause = leaves(error)[0]
        # A module that failed to load is not among the game's, but it is beside them.
        self._watch(self._path / "pyproject.toml", *self._modules())
        self._watch(
            *(file for folder in {f.parent for f in self._stamps} for file in folder.glob("*.py"))
        )
        text = str(cause) if isinstance(cause, UserError | BrokenGameError) else described(cause)
        return await session.show(_Fault(text.replace(f"{Path.cwd()}/", "")))

    async def _play(self, session: Session, preferences: Preferences) -> str:
        self._watch(self._path)
        spec, setup = self._load(self._seed)
        self._watch(*self._modules())
        data = bytearray()
        recorder = Recorder.start(header_for(spec, setup, self._bot), spec, data.extend)
        for item in self._inputs:
            if item.seat < setup.players:
                recorder.apply(*item)
        recorder.advance(self._now_ms)
        edges = {(item.seat, item.action): item.edge for item in self._inputs if item.edge != "tap"}
        held = [key for key, edge in edges.items() if edge == "press"]
        match, replayed = Match(recorder, held=held, countdown_seconds=0.0), recorder.inputs
        try:
            with contextlib.closing(Workers()) as workers:  # the last ones hold the old code
                ticker = Ticker(match, workers)
                people = range(match.header.bots.count(None))
                gameplay = Gameplay(session, preferences, ticker, people)
                async with ticker.running():
                    if self._paused:
                        ticker.send(Pause(0, "choice"))
                    gameplay.opens_paused = self._paused
                    ending = await gameplay.run(MenuOffers(restart=True), lambda: None)
        finally:
            # If the new rules end the game sooner, the later inputs wait for the next save.
            self._inputs += decode(bytes(data)).inputs(replayed)
            self._now_ms = max(self._now_ms, match.simulation.now_ms)
            self._paused = bool(match.seats[0].paused)
            if self._record:
                save(self._record, bytes(data))
        if ending == "over":
            return await session.show(Results(match, people, gameplay.view, {}))
        return ending

    def _modules(self) -> list[Path]:
        return list(game_files.modules_of(self._path).values())

    def _watch(self, *files: Path) -> None:
        for file in files:
            if not file.is_dir():
                self._stamps.setdefault(file, stamp_of(file))

    async def _cancel_on_save(self, scope: trio.CancelScope) -> None:
        while all(stamp_of(file) == stamp for file, stamp in self._stamps.items()):
            await trio.sleep(POLL_SECONDS)
        scope.cancel()


class _Fault(Scene[str]):
    """Stands in for the game until the next save."""

    unasked = True

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text

    def size(self) -> tuple[int, int]:
        return 20, 6

    def press(self, key: Key) -> None:
        if answer := key.meaning({"q": "leave", "escape": "leave", "r": "restart"}):
            self.finish(answer)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        canvas.text(1, 1, "Save the file to go on. R starts again, Q leaves.", frame.theme.accent)
        lines = textwrap.wrap(self._text, canvas.width - 2, break_on_hyphens=False)
        for y, line in enumerate(lines, 3):
            canvas.text(1, y, line)
