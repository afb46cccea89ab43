"""Finding the mistakes in a replay, a short slice of work at a time. A worker can do each."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from operator import attrgetter
from typing import NamedTuple, Self

from ttycade.engine.game import Input
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import Choice, GameSpec, Review
from ttycade.errors import UserError, blaming
from ttycade.replay.records import Header, Mark
from ttycade.replay.resuming import Place
from ttycade.replay.timeline import Survey

MOST_MISTAKES = 5
SLICE_SECONDS, SLICE_RECORDS = 0.15, 500


@dataclass(frozen=True)
class Mistake:
    ms: int
    """When the decision was carried out."""
    seat: int
    retry: Place
    """Where trying again starts."""
    played: Choice
    better: Choice

    @property
    def loss(self) -> int:
        return self.better.value - self.played.value

    @property
    def text(self) -> str:
        return f"{self.played.text}; {self.better.text}"


class _Decision(NamedTuple):
    """One that a seat has yet to carry out, with the game as it was when it began."""

    turn: object
    began: Place
    snapshot: bytes


def review_of(spec: GameSpec) -> Review:
    if spec.review is None:
        raise UserError(f"{spec.id} has no review: watch the replay instead")
    return spec.review


def seats_to_review(header: Header, own: Collection[int] = ()) -> Sequence[int]:
    """One's own seats, or else those of the people, or else those of the bots."""
    seats = range(header.setup.players)
    people = [seat for seat in seats if not header.bots[seat]]
    return [seat for seat in people if seat in own] or people or seats


class Finder:
    """Plays a replay's records, and keeps the largest mistakes so far. It pickles."""

    def __init__(self, survey: Survey, seats: Sequence[int]) -> None:
        self._simulation = Simulation(survey.spec, survey.setup, survey.snapshots[0].state)
        self._inputs, self._end_ms = 0, survey.replay.end_ms
        self._decisions = {seat: self._new_decision(seat) for seat in seats}
        self._records: list[Input | Mark] = []
        self.mistakes: list[Mistake] = []

    @property
    def fraction_done(self) -> float:
        return self._simulation.now_ms / max(1, self._end_ms)

    def take(self, records: Iterator[Input | Mark]) -> bool:
        """Take enough of `records_of` the survey for a slice. False if all the work is done."""
        self._records += islice(records, SLICE_RECORDS - len(self._records))
        return bool(self._records) and self._simulation.outcome is None

    def after_a_slice(self) -> Self:
        simulation, until = self._simulation, time.process_time() + SLICE_SECONDS
        while self._records and simulation.outcome is None and time.process_time() < until:
            if simulation.due_ms <= self._records[0].ms:
                simulation.advance(simulation.due_ms)
            elif isinstance(record := self._records.pop(0), Input):
                simulation.apply(*record)
                self._inputs += 1
            elif record.name == "forfeit":
                simulation.advance(record.ms)
                simulation.forfeit(int(record.text))
                self._decisions.pop(int(record.text), None)
            for seat, decision in self._decisions.items():
                if self._turn(seat) != decision.turn:
                    self._decisions[seat] = self._new_decision(seat)
                    self._judge(seat, decision)
        return self

    def _turn(self, seat: int) -> object:
        spec = self._simulation.spec
        turn = review_of(spec).turn
        with blaming(spec.id):
            return turn(self._simulation.game, seat)

    def _new_decision(self, seat: int) -> _Decision:
        began = Place(self._simulation.now_ms, self._inputs)
        return _Decision(self._turn(seat), began, self._simulation.snapshot())

    def _judge(self, seat: int, decision: _Decision) -> None:
        """The game is given copies, which it may change or keep."""
        spec, setup, now_ms = self._simulation.spec, self._simulation.setup, self._simulation.now_ms
        review, before = review_of(spec), Simulation(spec, setup, decision.snapshot)
        after = Simulation(spec, setup, self._decisions[seat].snapshot)
        with blaming(spec.id):
            choices = list(review.choices(before.game, after.game, seat))
            choices.sort(key=attrgetter("value"), reverse=True)
            played = next((choice for choice in choices if choice.played), None)
        if played and choices[0].value - played.value >= max(1, review.least_loss):
            retry = _earlier(decision.began, review.lead_ms)
            self.mistakes.append(Mistake(now_ms, seat, retry, played, choices[0]))
            self.mistakes.sort(key=attrgetter("loss"), reverse=True)
            del self.mistakes[MOST_MISTAKES:]


def _earlier(place: Place, by_ms: int) -> Place:
    if not by_ms:
        return place
    return Place(place.ms - by_ms) if place.ms >= by_ms else Place(0, inputs=0)


def records_of(survey: Survey) -> Iterator[Input | Mark]:
    replay = survey.replay
    return chain(replay.records(), [Mark(len(replay.times), replay.end_ms, "", "")])


def slices(survey: Survey, seats: Sequence[int]) -> Iterator[Finder]:
    """A whole review in this process. The last one has all the mistakes."""
    finder, records = Finder(survey, seats), records_of(survey)
    yield finder
    while finder.take(records):
        yield finder.after_a_slice()
