"""Random numbers that are the same on every machine and in every version of Python."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
MASK = (1 << 64) - 1
FNV_OFFSET, FNV_PRIME = 0xCBF29CE484222325, 0x100000001B3


class Generator:
    """SplitMix64. A named stream starts from the seed xor the FNV-1a hash of its name.

    `state` is the whole of it: keep that integer and put it back to undo draws.
    """

    __slots__ = ("state",)

    def __init__(self, seed: int, stream: str = "") -> None:
        name_hash = FNV_OFFSET if stream else 0
        for byte in stream.encode():
            name_hash = (name_hash ^ byte) * FNV_PRIME & MASK
        self.state = (seed ^ name_hash) & MASK

    def below(self, limit: int) -> int:
        """An integer from 0 to `limit` - 1, from one draw."""
        self.state = mixed = (self.state + 0x9E3779B97F4A7C15) & MASK
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & MASK
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & MASK
        return (mixed ^ mixed >> 31) * limit >> 64

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result = list(items)
        for last in range(len(result) - 1, 0, -1):
            other = self.below(last + 1)
            result[last], result[other] = result[other], result[last]
        return result
