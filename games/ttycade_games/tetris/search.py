"""Rates each placement of the falling piece by what can follow it, knowing only hold and previews.

It is a beam search: piece by piece, only the best stacks so far are built on.
"""

from collections.abc import Collection, Iterator
from operator import itemgetter
from typing import NamedTuple

from ttycade import Plan
from ttycade_games.tetris.bitboard import height, hole_count, masks, without_rows
from ttycade_games.tetris.evaluation import ATTACKING, DIGGING, Judge, Weights
from ttycade_games.tetris.hand import FASTEST_RACED_MS, INSTANT, Hand, Pace, Route, cells_of
from ttycade_games.tetris.pieces import STRIDE, Offset
from ttycade_games.tetris.places import Place, Places
from ttycade_games.tetris.scoring import Clear
from ttycade_games.tetris.well import Well

HIGHEST_ATTACKING_STACK = 13
CLOSING_LINES = 4  # so near the goal, any clear will do
UNSOLVABLE = -10_000  # for a puzzle that can no longer be emptied
NO_CLEAR = Clear(0)


class Placement(NamedTuple):
    value: int
    """Higher is better. Values compare only within one position."""
    kind: str
    cells: frozenset[Offset]
    clear: Clear
    """Its lines and its T-spin."""
    holes: int
    """How many more covered gaps it leaves than there were. Below 0 if it opens some."""
    hand: Hand
    route: Route

    def plan(self) -> Plan:
        """The inputs that make it, each after its wait."""
        return self.hand.steps(self.route)


def rate(
    well: Well,
    now_ms: int,
    work: int,
    pace: Pace = INSTANT,
    only: Collection[frozenset[Offset]] | None = None,
) -> list[Placement]:
    """Every placement that can be reached at this pace, with or without a hold, the best first.

    It looks ahead at about `work` stacks; with 0, at none. A placement that was given up on the
    way is rated by how far behind it then was. For a closer look at some, name their cells in
    `only`: all the work goes to them, and their values compare with those of a full call.
    """
    if well.shape is None:
        return []
    known = [piece.kind for piece in well.queue[: well.previews]]
    # An empty hold offers the same choices as one that has the next piece in it.
    spare = (well.hold.kind if well.hold else known.pop(0)) if well.can_hold else ""
    hands = {Hand(well, pace, now_ms): spare}
    if pace.expert and (swapped := Hand.after_holding(well, pace, now_ms)):
        hands[swapped] = well.shape.kind

    search, holes = _Search(well, _weights_for(well, work), known), hole_count(well.stack.bits)
    placements: list[Placement] = []
    futures = []
    for hand, held in hands.items():
        # Sorted, so that ties go the same way after each key, and hints lead to one place.
        for place, route in sorted(hand.routes().items()):
            cells = cells_of(route)
            if only is None or cells in only:
                kind = route.shape.kind
                future, clear = search.first(len(placements), kind, place, held)
                made = hole_count(future.bits) - holes
                placements.append(Placement(0, kind, cells, clear, made, hand, route))
                futures.append(future)
    values = search.values(futures, work) if futures else {}
    rated = [each._replace(value=values[index]) for index, each in enumerate(placements)]
    return sorted(rated, key=lambda each: -each.value)


def _weights_for(well: Well, work: int) -> Weights:
    can_afford_to_attack = (
        work > 0  # a T-slot is only a hole to one who does not look ahead
        and well.can_hold
        and well.mode not in ("dig", "survival")
        and len(well.stack.rows) + well.garbage.rows <= HIGHEST_ATTACKING_STACK
        and well.gravity_ms() >= FASTEST_RACED_MS
        and not 0 < well.goal - well.progress() < CLOSING_LINES
    )
    return ATTACKING if can_afford_to_attack else DIGGING


class _Future(NamedTuple):
    """What some placements in a row would lead to."""

    value: int
    earned: int
    """The part of the value that is for the locks, and not for the stack that they leave."""
    bits: int
    spare: str
    combo: int
    last_was_difficult: bool
    first: int
    """Which placement of the falling piece it began with."""


class _Search:
    def __init__(self, well: Well, weights: Weights, known: list[str]) -> None:
        self._well, self._weights, self._known = well, weights, known
        self._width = well.stack.width
        self._judge = Judge(weights, self._width, well.height, well.garbage.rows)
        self._masks = masks(self._width, len(well.stack.rows) + 4 * (len(known) + 1))
        self._for_spare = {"I": weights.spare_i, "T": weights.spare_t}
        self._ratings: dict[int, int] = {}

    def first(self, index: int, kind: str, place: Place, spare: str) -> tuple[_Future, Clear]:
        well = self._well
        fits = self._can_be_cleared(well.stack.bits, len(self._known) + 1, place)
        earned = 0 if fits else UNSOLVABLE
        now = _Future(0, earned, well.stack.bits, "", well.combo, well.last_was_difficult, index)
        return self._after(now, kind, place, spare)

    def values(self, futures: list[_Future], work: int) -> dict[int, int]:
        """Of each first placement."""
        behind = _behind_the_best(futures)
        for depth, kind in enumerate(self._known if work else ()):
            pieces_left = len(self._known) - depth
            further: list[_Future] = []
            for future in _best_first(futures):
                further += self._next(future, kind, pieces_left)
                if len(further) * pieces_left >= work:
                    break
            futures, work = further, work - len(further)
            # One that is given up never ties with one that goes on.
            behind = {first: by + 1 for first, by in behind.items()} | _behind_the_best(futures)
        best = max(future.value for future in futures)
        return {first: best - by for first, by in behind.items()}

    def _next(self, future: _Future, coming: str, pieces_left: int) -> list[_Future]:
        places, bits = Places(future.bits, self._width), future.bits
        if self._well.mode == "puzzle":
            fit = [at for at in places.every(coming) if self._can_be_cleared(bits, pieces_left, at)]
            stuck = future._replace(value=future.value + UNSOLVABLE, earned=UNSOLVABLE)
            return [self._after(future, coming, place, "")[0] for place in fit] or [stuck]
        choices = {future.spare or coming: coming, coming: future.spare}
        return [
            self._after(future, kind, place, spare)[0]
            for kind, spare in choices.items()
            for place in places.promising(kind)
        ]

    def _can_be_cleared(self, bits: int, pieces_left: int, place: Place) -> bool:
        """In a puzzle, whether the piece stays in the rows that the last pieces can fill."""
        rows = (bits.bit_count() + 4 * pieces_left) // self._width
        return self._well.mode != "puzzle" or height(place[0]) <= rows

    def _after(self, future: _Future, kind: str, place: Place, spare: str) -> tuple[_Future, Clear]:
        _, earned, bits, _, combo, was_difficult, first = future
        (cells, spin), weights = place, self._weights
        spin = spin if self._well.pays_for_spins else ""
        bits |= cells
        bottom, top = (cells & -cells).bit_length() - 1, cells.bit_length() - 1
        earned += weights.landing * (bottom // STRIDE + top // STRIDE)
        if full := bits + self._masks.first_column & self._masks.right_wall:
            bits, lines = without_rows(bits, full), full.bit_count()
            difficult = lines == 4 or bool(spin)
            clear = Clear(lines, spin, difficult and was_difficult, combo, not bits)
            if not self._well.pays_for_spins:
                clear = Clear(lines)
            earned += weights.of_clear(clear)
            combo, was_difficult = combo + 1, difficult
        else:
            clear, combo = Clear(0, spin) if spin else NO_CLEAR, 0
        if kind == "T":
            earned += weights.t_spins[clear.lines if spin == "full" else 0]
        if (rating := self._ratings.get(bits)) is None:
            rating = self._ratings[bits] = self._judge.rate(bits)
        rating += self._for_spare.get(spare, 0) + weights.back_to_back * was_difficult
        return _Future(earned + rating, earned, bits, spare, combo, was_difficult, first), clear


def _best_first(futures: list[_Future]) -> Iterator[_Future]:
    """Of several ways to the same position, only the best."""
    seen = set()
    for future in sorted(futures, key=itemgetter(0), reverse=True):
        if (position := (future.bits, future.spare, future.last_was_difficult)) not in seen:
            seen.add(position)
            yield future


def _behind_the_best(futures: list[_Future]) -> dict[int, int]:
    """For each first placement among them, by how much its best future trails the best of all."""
    rising = sorted(futures, key=itemgetter(0))
    best = rising[-1].value
    return {future.first: best - future.value for future in rising}
