"""The only time loop: live play, replays, seeking, verifying and bots all go through it.

Timers due at or before an instant fire before the inputs of that instant. Only that order gives
one result whether or not a ticker woke first. The end is judged after all the timers of an
instant, so that timers can draw, and after each input.
"""

import hashlib
import json
import pickle
from typing import Any

from ttycade.engine.game import Edge, Game, Outcome
from ttycade.engine.options import OptionError, Setup, refusal
from ttycade.engine.resolve import mode_named
from ttycade.engine.spec import GameSpec
from ttycade.errors import BrokenGameError

MAX_GAME_MS = 24 * 60 * 60 * 1000
MAX_FIRINGS = 1000  # at one instant; more is a timer that never moves on
_STATE = ("game", "now_ms", "due_ms", "outcome", "listed_options")


class Simulation:
    def __init__(self, spec: GameSpec, setup: Setup, snapshot: bytes | None = None) -> None:
        """Start a game, or carry on from `snapshot()` of one with the same spec and setup."""
        self.spec, self.setup = spec, setup
        self.game: Game
        self.outcome: Outcome | None
        self.now_ms: int
        self.due_ms: int
        """The next instant at which something happens without an input."""
        self.listed_options: tuple[str, ...]
        """Those that the result shows. An old replay leaves out the options added since."""
        if snapshot is None:
            self.game, self.now_ms = _create(spec, setup), 0
            self.listed_options = tuple(setup.options)
            self._settle()
        else:
            vars(self).update(pickle.loads(snapshot))

    def snapshot(self) -> bytes:
        return pickle.dumps({name: getattr(self, name) for name in _STATE})

    def copy(self) -> "Simulation":
        return Simulation(self.spec, self.setup, self.snapshot())

    def advance(self, to_ms: int) -> None:
        """Let time pass. It stops at the end of the game, and never runs backwards."""
        while self.due_ms <= to_ms and self.outcome is None:
            self.now_ms = self.due_ms
            self._settle()
        if self.outcome is None and to_ms > self.now_ms:
            self.now_ms = to_ms

    def apply(self, ms: int, seat: int, action: str, edge: Edge = "tap") -> None:
        if ms >= self.due_ms:
            self.advance(ms)
        if self.outcome is not None:
            return
        if ms > self.now_ms:
            self.now_ms = ms
        if edge != "tap" and action not in self.spec.held:
            if edge == "release":
                return
            edge = "tap"
        self.game.apply(self.now_ms, seat, action, edge)
        self.outcome = self.game.outcome()
        if self.outcome is None:
            due_ms = self.game.due_ms()
            if due_ms is None or due_ms > MAX_GAME_MS:
                self.due_ms = MAX_GAME_MS
            elif due_ms > self.now_ms:
                self.due_ms = due_ms
            else:
                self._settle()

    def stop(self, winner: int | None = None) -> None:
        """End the game from outside its rules: by choice, by forfeit or at a limit."""
        if self.outcome is None:
            self.outcome = Outcome(winner)

    def _settle(self) -> None:
        """Fire every timer of this instant, then judge."""
        game, now_ms, firings = self.game, self.now_ms, 0
        while (due_ms := game.due_ms()) is not None and due_ms <= now_ms:
            game.fire(now_ms)
            if (firings := firings + 1) > MAX_FIRINGS:
                if game.outcome() is not None:
                    break  # a finished game need not tidy its timers away
                raise BrokenGameError(f"{self.spec.id}: due_ms() is stuck at {due_ms}")
        self.due_ms = MAX_GAME_MS if due_ms is None else min(due_ms, MAX_GAME_MS)
        self.outcome = game.outcome()
        if now_ms >= MAX_GAME_MS:
            self.stop()

    def hash(self) -> str:
        state = json.dumps([self.now_ms, self.game.facts()], sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(state.encode()).hexdigest()[:16]

    def result(self) -> dict[str, Any]:
        return {
            "game": self.spec.id,
            "seed": self.setup.seed,
            "options": {name: self.setup.options[name] for name in self.listed_options},
            "ms": self.now_ms,
            "over": self.outcome is not None,
            "winner": None if self.outcome is None else self.outcome.winner,
            "hash": self.hash(),
            "seats": json.loads(json.dumps(self.game.facts())),
        }


def _create(spec: GameSpec, setup: Setup) -> Game:
    try:
        return spec.create(setup)
    except OptionError as error:
        options = {option.name: option for option in mode_named(spec, setup.mode).options}
        raise refusal(options[error.option], setup.options[error.option], error.cause) from None
