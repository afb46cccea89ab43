"""Seeds: short ones that people share, and long ones that can be kept from a player.

A few draws give a short seed away. A long seed's draws come from a keyed hash, so a host can tell
a client some of them and nothing about the rest.
"""

import hashlib
from dataclasses import dataclass
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from ttycade.errors import UserError, quoted

SHORT_SEEDS, SEEDS = range(1 << 64), range(1 << 128)
KEYED = 1 << 192
"""Marks the state of a long seed's stream. Below it are a 128-bit key and a 64-bit count."""


def is_long(seed: int) -> bool:
    return seed >= SHORT_SEEDS.stop


def checked_seed(seed: object) -> Any:
    """Takes a long seed as it is written, too."""
    if isinstance(seed, HiddenSeed):
        return seed
    is_digits = isinstance(seed, str) and seed.isascii() and seed.isdigit() and len(seed) < 40
    number = int(str(seed)) if is_digits and is_long(int(str(seed))) else seed
    if type(number) is not int or number not in SEEDS:
        raise UserError(f"the seed cannot be {quoted(seed)}: use 0 to {SEEDS[-1]}")
    return number


def written(seed: int) -> int | str:
    """For files and JSON, whose numbers cannot hold a long seed."""
    return str(seed) if is_long(seed) else seed


def keyed_draw(state: int) -> int:
    return int.from_bytes(hashlib.blake2b(state.to_bytes(25), digest_size=8).digest())


class LongSeed(int):
    """A long seed as its game gets it. It counts the draws that the game has taken.

    The type, and not the size, makes `Generator` use the keyed hash. A game may multiply a short
    seed past 64 bits, and its replays must keep their results.
    """

    def __init__(self, _seed: int) -> None:
        self.used: dict[str, int] = {}
        """By stream."""

    def first_state(self, stream: str) -> int:
        key = hashlib.blake2b(stream.encode(), key=self.to_bytes(16), digest_size=16).digest()
        return KEYED | int.from_bytes(key) << 64

    def draws(self, stream: str, start: int, stop: int) -> list[int]:
        state = self.first_state(stream)
        return [keyed_draw(state + count) for count in range(start, stop)]


class OutOfDraws(BaseException):
    """The host has not told this draw yet. It is no Exception, so that no game can catch it."""


class HiddenSeed:
    """Stands for a long seed on a joined client, which has only the draws that it was told.

    Only `Generator` accepts it. Copies of a game share one, and so hear of later draws.
    """

    _existing: ClassVar["WeakValueDictionary[int, HiddenSeed]"] = WeakValueDictionary()
    __hash__ = None  # type: ignore[assignment]

    def __init__(self) -> None:
        self.told: dict[str, list[int]] = {}
        """By stream."""
        self._existing[id(self)] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return _existing_seed, (id(self),)

    def __str__(self) -> str:
        raise TypeError("the seed is hidden")


def _existing_seed(number: int) -> HiddenSeed:
    return HiddenSeed._existing[number]


@dataclass(frozen=True)
class HiddenState:
    """A place in one stream of a hidden seed."""

    seed: HiddenSeed
    stream: str
    count: int = 0

    def draw(self) -> tuple[int, "HiddenState"]:
        told = self.seed.told.get(self.stream, ())
        if self.count >= len(told):
            raise OutOfDraws
        return told[self.count], HiddenState(self.seed, self.stream, self.count + 1)
