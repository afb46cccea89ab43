"""Random numbers that are the same on every machine and in every version of Python."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from ttycade.engine.seeds import KEYED, HiddenSeed, HiddenState, LongSeed, keyed_draw

T = TypeVar("T")
MASK = (1 << 64) - 1
FNV_OFFSET, FNV_PRIME = 0xCBF29CE484222325, 0x100000001B3


class Generator:
    """SplitMix64, or for a long seed a keyed hash of the stream's name and a count.

    A named stream of SplitMix64 starts from the seed xor the FNV-1a hash of its name.
    `state` is the whole of it: keep that integer and put it back to undo draws.
    """

    __slots__ = ("_stream", "_used", "state")

    def __init__(self, seed: int, stream: str = "") -> None:
        self.state: Any
        self._stream, self._used = stream, seed.used if isinstance(seed, LongSeed) else None
        if isinstance(seed, LongSeed):
            self.state = seed.first_state(stream)
            seed.used.setdefault(stream, 0)
        elif isinstance(seed, HiddenSeed):
            self.state = HiddenState(seed, stream)
        elif not hasattr(seed, "__index__"):
            raise TypeError(f"a Generator takes setup.seed, not a {type(seed).__name__}")
        else:
            name_hash = FNV_OFFSET if stream else 0
            for byte in stream.encode():
                name_hash = (name_hash ^ byte) * FNV_PRIME & MASK
            self.state = (seed ^ name_hash) & MASK

    def below(self, limit: int) -> int:
        """An integer from 0 to `limit` - 1, from one draw."""
        state, draw = self.state, 0
        if isinstance(state, HiddenState):
            draw, self.state = state.draw()
        elif state >= KEYED:
            draw, self.state = keyed_draw(state), state + 1
            if self._used is not None:
                self._used[self._stream] = max(self._used[self._stream], self.state & MASK)
        else:
            self.state = mixed = (state + 0x9E3779B97F4A7C15) & MASK
            mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & MASK
            mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & MASK
            draw = mixed ^ mixed >> 31
        try:
            return draw * limit >> 64
        except (TypeError, OverflowError):
            raise TypeError(f"below takes a whole number, not {limit!r}: divide with //") from None

    def choice(self, items: Sequence[T]) -> T:
        if not len(items):
            raise IndexError("there is nothing to choose from")
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result = list(items)
        for last in range(len(result) - 1, 0, -1):
            other = self.below(last + 1)
            result[last], result[other] = result[other], result[last]
        return result
