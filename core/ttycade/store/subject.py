"""What every stored subject is made from: a class whose methods hold their own SQL."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Concatenate, Generic, ParamSpec, TypeVar

from ttycade.store.database import Sql
from ttycade.store.gateway import Gateway
from ttycade.store.index.indexer import Indexer

T = TypeVar("T")
S = TypeVar("S", bound="Subject")
P = ParamSpec("P")


class Subject:
    """One kind of thing that is stored, such as players or scores."""

    def __init__(self, gateway: Gateway, indexer: Indexer, limits: Mapping[str, int]) -> None:
        self._gateway, self._indexer, self._limits = gateway, indexer, limits
        self._paths, self._workers = gateway.paths, gateway.workers
        self._read, self._write = gateway.read, gateway.write


@dataclass(frozen=True)
class Transaction(Generic[P, T]):
    """A subject's method that takes `sql`.

    `await players.find(name)` runs it as a transaction of its own, on a thread.
    `players.find.within(sql, name)` runs it as a part of one that is open.
    """

    run: Callable[[Callable[[Sql], T]], Awaitable[T]]
    within: Callable[Concatenate[Sql, P], T]

    async def __call__(self, *arguments: P.args, **named: P.kwargs) -> T:
        return await self.run(lambda sql: self.within(sql, *arguments, **named))


def reads(query: Callable[Concatenate[S, Sql, P], T]) -> cached_property[Transaction[P, T]]:
    return cached_property(lambda subject: Transaction(subject._read, partial(query, subject)))


def writes(change: Callable[Concatenate[S, Sql, P], T]) -> cached_property[Transaction[P, T]]:
    return cached_property(lambda subject: Transaction(subject._write, partial(change, subject)))
