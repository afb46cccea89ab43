"""The only time loop: live play, replays, seeking, verifying and bots all go through it.

Timers due at or before an instant fire before the inputs of that instant. Only that order gives
one result whether or not a ticker woke first. The end is judged after all the timers of an
instant, so that timers can draw, and after each input.
"""

import hashlib
import json
import pickle
from collections.abc import Sequence
from typing import Any

from ttycade.engine import contract, seeds
from ttycade.engine.game import Edge, Facts, Forfeit, Game, Input, InputValue, Outcome, run_timers
from ttycade.engine.options import OptionError, Setup, refusal
from ttycade.engine.resolve import mode_named, teams_of
from ttycade.engine.spec import GameSpec
from ttycade.engine.teams import TEAM, side_of, sides, winners_by
from ttycade.engine.versus import SideBySide
from ttycade.errors import blamed, blaming

MAX_GAME_MS = 24 * 60 * 60 * 1000
MAX_FIRINGS = 1000  # at one instant; more is a timer that never moves on
_STATE = ("game", "now_ms", "due_ms", "outcome", "forfeited", "listed_options", "seed")


class Simulation:
    def __init__(self, spec: GameSpec, setup: Setup, snapshot: bytes | None = None) -> None:
        """Start a game, or carry on from `snapshot()` of one with the same spec and setup."""
        self.spec, self.setup = spec, setup
        self.game: Game
        self.outcome: Outcome | None
        self.now_ms: int
        self.due_ms: int
        """The next instant at which something happens without an input."""
        self.forfeited: tuple[int, ...]
        """The seats whose players have left, in order."""
        self.listed_options: tuple[str, ...]
        """Those that the result shows. An old replay leaves out the options added since."""
        self.seed: int
        """As the game has it. A long one counts the draws of this simulation alone."""
        if snapshot is None:
            is_long = isinstance(setup.seed, int) and seeds.is_long(setup.seed)
            self.seed = seeds.LongSeed(setup.seed) if is_long else setup.seed
            self.now_ms, self.forfeited, self.listed_options = 0, (), tuple(setup.options)
            with blaming(spec.id):
                self.game = _create(spec, setup._replace(seed=self.seed))
                self._settle()
        else:
            with blaming(spec.id):
                for name, value in pickle.loads(snapshot).items():
                    setattr(self, name, value)

    def snapshot(self) -> bytes:
        try:
            return pickle.dumps({name: getattr(self, name) for name in _STATE})
        except Exception as error:
            raise contract.bad_state(self.spec, self.game, error) from error

    def copy(self) -> "Simulation":
        return Simulation(self.spec, self.setup, self.snapshot())

    def advance(self, to_ms: int) -> None:
        """Let time pass. It stops at the end of the game, and never runs backwards."""
        try:  # cheaper than `with blaming`
            while self.due_ms <= to_ms and self.outcome is None:
                self.now_ms = self.due_ms
                self._settle()
        except Exception as error:
            raise blamed(self.spec.id, error)  # noqa: B904
        if self.outcome is None and to_ms > self.now_ms:
            self.now_ms = to_ms

    def apply(
        self, ms: int, seat: int, action: str, edge: Edge = "tap", value: InputValue | None = None
    ) -> None:
        if ms >= self.due_ms:
            self.advance(ms)
        if self.outcome is not None:
            return
        if ms > self.now_ms:
            self.now_ms = ms
        if seat in self.forfeited:
            return
        if edge != "tap" and action not in self.spec.held:
            if edge == "release":
                return
            edge = "tap"
        try:
            if value is None:
                self.game.apply(self.now_ms, seat, action, edge)
            else:
                self.game.apply(self.now_ms, seat, action, edge, value)  # type: ignore[call-arg]
            self.outcome = self.game.outcome()
            if self.outcome is None:
                due_ms = self.game.due_ms()
                if due_ms is None or due_ms > MAX_GAME_MS:
                    self.due_ms = MAX_GAME_MS
                elif due_ms > self.now_ms and type(due_ms) is int:
                    self.due_ms = due_ms
                else:
                    self._settle()
            else:
                contract.check_outcome(self.spec, self.game, self.outcome, self.setup.players)
        except Exception as error:
            raise blamed(self.spec.id, error)  # noqa: B904

    def stop(self, winner: int | None = None) -> None:
        """End the game from outside its rules: by choice, by forfeit or at a limit."""
        if self.outcome is None:
            self.outcome = Outcome(winner)

    def stop_and_place(self) -> None:
        """End the game as it stands. Those still in come first: by teammates in, then by score.

        In a race for points, being out costs nobody the points that they have.
        """
        if self.outcome is not None:
            return
        race = self.game if isinstance(self.game, SideBySide) and self.game._by_score else None
        if race and len(race.boards) == self.setup.players > 1 and not self.cooperative:
            self.outcome = race._as_it_stands()
            return
        seats, teams, rest = range(self.setup.players), self.teams, self.copy()
        still_in = {seat for seat in seats if not self.is_out(seat)}
        for seat in sorted(still_in):  # so that the game itself places those who are out
            rest.forfeit(seat)
        rest.stop()
        merits = [
            (len(still_in.intersection(side_of(teams, seat))), facts["score"])
            if seat in still_in
            else (0, -place)
            for seat, facts, place in zip(seats, self.facts(), rest.places() or (), strict=True)
        ]
        self.outcome = Outcome() if self.cooperative else Outcome.from_scores(merits, teams)

    def is_out(self, seat: int) -> bool:
        """Whether a seat can do no more, though the others may play on."""
        with blaming(self.spec.id):
            if seat in self.forfeited or self.spec.is_out(self.game, seat):
                return True
        boards = self.game.boards if isinstance(self.game, SideBySide) else ()
        return len(boards) == self.setup.players and bool(boards[seat].over)

    @property
    def teams(self) -> tuple[int, ...]:
        return teams_of(self.spec, self.setup)

    @property
    def cooperative(self) -> bool:
        return mode_named(self.spec, self.setup.mode).cooperative

    def forfeit(self, seat: int) -> None:
        """A player has left. The rest play on, until only one of them is there to win."""
        if self.outcome is not None or seat in self.forfeited:
            return
        self.forfeited += (seat,)
        if self.setup.players > 2:
            with blaming(self.spec.id):
                self.game.forfeit(self.now_ms, seat)
                self._settle()
        present = [seat for seat in range(self.setup.players) if seat not in self.forfeited]
        if len(present) <= 1:
            self.stop(*() if self.cooperative else present)

    def places(self) -> Sequence[int] | None:
        """By seat, from 1. If the game gives none: the winner, the rest, then those who left."""
        if self.outcome is None:
            return None
        if self.cooperative and not self.outcome.places and self.outcome.winner is None:
            return (2,) * self.setup.players  # the game has beaten them
        left = {seat: order - len(self.forfeited) for order, seat in enumerate(self.forfeited)}
        merits = [left.get(seat, seat == self.outcome.winner) for seat in range(self.setup.players)]
        return self.outcome.places or Outcome.from_scores(merits, self.teams).places

    def winners(self) -> tuple[int, ...]:
        """The seat that has won, or all of the team that has."""
        if any(self.teams):
            return winners_by(self.places() or (), self.teams)
        return () if self.outcome is None or self.outcome.winner is None else (self.outcome.winner,)

    def irreversible(self) -> object:
        """Changes when something happens that must never be shown and then taken back."""
        with blaming(self.spec.id):
            return self.outcome, self.spec.irreversible and self.spec.irreversible(self.game)

    def _settle(self) -> None:
        """Fire every timer of this instant, then judge."""
        game, now_ms, firings = self.game, self.now_ms, 0
        while (due_ms := game.due_ms()) is not None and due_ms <= now_ms:
            run_timers(game, now_ms)
            if (firings := firings + 1) > MAX_FIRINGS:
                if game.outcome() is not None:
                    break  # a finished game need not tidy its timers away
                cause = f"due_ms() is stuck at {due_ms}: fire must move it on"
                raise contract.broken(self.spec, game, "due_ms", cause)
        self.due_ms = MAX_GAME_MS if due_ms is None else min(due_ms, MAX_GAME_MS)
        if not isinstance(self.due_ms, int):
            raise contract.bad_timer(self.spec, game, due_ms)
        self.outcome = game.outcome()
        if self.outcome is not None:
            contract.check_outcome(self.spec, game, self.outcome, self.setup.players)
        if now_ms >= MAX_GAME_MS:
            self.stop()

    def facts(self) -> list[Facts]:
        """A copy, made of JSON values alone."""
        facts: list[Facts] = json.loads(self._facts_as_json())
        return facts

    def hash(self) -> str:
        facts = self._facts_as_json(sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(f"[{self.now_ms:d},{facts}]".encode()).hexdigest()[:16]

    def _facts_as_json(self, **form: Any) -> str:
        with blaming(self.spec.id):
            facts = contract.facts_of(self.spec, self.game, self.setup.players)
            try:
                return json.dumps(facts, **form)
            except (TypeError, ValueError):
                raise contract.bad_fact(self.spec, self.game) from None

    def result(self) -> dict[str, Any]:
        result: dict[str, Any] = {
            "game": self.spec.id,
            "seed": seeds.written(self.setup.seed),
            "options": {name: self.setup.options[name] for name in self.listed_options},
            "ms": self.now_ms,
            "over": self.outcome is not None,
            "winner": None if self.outcome is None else self.outcome.winner,
            "hash": self.hash(),
            "seats": self.facts(),
        }
        if self.setup.players > 2:
            places = self.places()
            result["places"] = places and list(places)
        if any(self.teams):
            result["winners"] = list(self.winners())
        return result


def play_step(game: Any, step: Input | Forfeit | int) -> None:
    """On a Simulation or its Recorder. A number is an instant to wait for."""
    if isinstance(step, Input):
        game.apply(*step)
    elif isinstance(step, Forfeit):
        game.advance(step.ms)
        game.forfeit(step.seat)
    else:
        game.advance(step)


def _create(spec: GameSpec, setup: Setup) -> Game:
    try:
        teams = teams_of(spec, setup)
        if any(teams) and len(sides(teams)) < 2 and not mode_named(spec, setup.mode).cooperative:
            raise OptionError(TEAM.name, "that team would have nobody to play against")
        return contract.checked_game(spec, spec.create(setup))
    except OptionError as error:
        options = {option.name: option for option in mode_named(spec, setup.mode).options}
        raise refusal(options[error.option], setup.options[error.option], error.cause) from None
