"""News: what has happened in the arcade, such as a record or a challenge, and who may know it.

An event has a row for each account that it is addressed to or names, and one under "" if it is for
everybody. Each account's rows are limited apart, so a busy host cannot crowd out a player's own.
"""

import json
import re
import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ttycade.graphics.text import printable
from ttycade.store.database import Sql
from ttycade.store.gateway import Gateway

KEPT_FOR_EVERYBODY, KEPT_FOR_EACH = 500, 100
_NAMES_THEM = "EXISTS (SELECT 1 FROM json_each(accounts) WHERE value = ?)"


class Target(NamedTuple):
    """Where a line of news leads: a "contest", "leaderboard", "replay" or "room", and which."""

    kind: str = ""
    id: str = ""


class Event(NamedTuple):
    id: int
    """A later post has a larger one."""
    at: float
    kind: str
    accounts: tuple[str, ...]
    names: tuple[str, ...]
    text: str
    target: Target
    personal: bool
    """It names the reader, or is addressed to them."""


def post(
    sql: Sql,
    key: str,
    kind: str,
    text: str,
    *,
    accounts: Sequence[str] = (),
    audience: Collection[str] | None = None,
    target: Target = Target(),  # noqa: B008 (a tuple)
    at: float | None = None,
) -> None:
    """Add an event, unless one with this `key` has been posted already.

    `accounts` are those whom it names, and first whoever did it. An `audience` of None is
    everybody. `at` is when it happened, if that is not now.
    """
    if sql.row("SELECT 1 FROM news WHERE key = ?", key):
        return
    now = time.time()
    at = now if at is None else at
    # From the clock, so that the id of an event that was removed is not given again.
    (number,) = sql.row("SELECT max(coalesce(max(id), 0) + 1, ?) FROM news", int(now * 1000))
    event = key, at, kind, json.dumps(list(accounts)), printable(text), *target
    for reader in {"", *accounts} if audience is None else set(audience) - {""}:
        if oldest := _next_to_go(sql, reader, accounts[0] if accounts else None):
            if at < oldest[1]:  # it may have been posted, and dropped since
                continue
            sql.execute("DELETE FROM news WHERE account = ? AND id = ?", (reader, oldest[0]))
        sql.put("news", number, reader, *event)


def _next_to_go(sql: Sql, reader: str, doer: str | None) -> tuple[int, float] | None:
    """The id and time of the oldest event, if there is no room for another.

    Whoever has made a quarter of them pushes out only their own.
    """
    kept = KEPT_FOR_EACH if reader else KEPT_FOR_EVERYBODY
    if sql.row("SELECT count(*) FROM news WHERE account = ?", reader)[0] < kept:
        return None
    query = "SELECT id, at, json_extract(accounts, '$[0]') FROM news WHERE account = ? ORDER BY id"
    events = sql.rows(query, reader)
    own = [event for event in events if doer and event[2] == doer]
    number, at, _ = (own if len(own) >= kept / 4 else events)[0]
    return number, at


def withdraw(sql: Sql, key: str) -> None:
    sql.execute("DELETE FROM news WHERE key = ?", [key])


def withdraw_naming(sql: Sql, account: str, key: str | None = None) -> None:
    """Every event that names the player, or only the one with this key."""
    sql.execute(f"DELETE FROM news WHERE key = coalesce(?, key) AND {_NAMES_THEM}", [key, account])


def rename(sql: Sql, account: str, old: str, new: str) -> None:
    for key, text in sql.rows(f"SELECT DISTINCT key, text FROM news WHERE {_NAMES_THEM}", account):
        sql.execute("UPDATE news SET text = ? WHERE key = ?", (with_name(text, old, new), key))


def with_name(text: str, old: str, new: str) -> str:
    """An event's text, with other words in place of a name."""
    return new.join(re.split(rf"(?<!\w){re.escape(old)}(?!\w)", text, maxsplit=1))


def visible(sql: Sql, account: str | None, after: int = 0, most: int = -1) -> list[Event]:
    """What a player, or with None a guest, may see of the events after that id. Oldest first.

    With `most`, only so many of the latest for everybody, and as many of their own.
    """
    latest = "AND id > :after ORDER BY id DESC LIMIT :most"
    query = f"""WITH public AS (SELECT * FROM news WHERE account = '' {latest}),
            own AS (SELECT * FROM news WHERE account = :account {latest})
        SELECT id, at, kind, accounts, text, target_kind, target, max(account) != ''
        FROM (SELECT * FROM public UNION ALL SELECT * FROM own) GROUP BY id ORDER BY at, id"""
    found = sql.rows(query, account=account, after=after, most=most)
    rows = [(*row, json.loads(row[3])) for row in found]
    named = json.dumps(list({each for row in rows for each in row[-1]}))
    query = "SELECT account, name FROM json_each(?) JOIN players ON account = value"
    names = dict(sql.rows(query, named))
    events = []
    for number, at, kind, _, text, leads_to, which, personal, accounts in rows:
        shown, target = tuple(names.get(each, each) for each in accounts), Target(leads_to, which)
        events.append(Event(number, at, kind, tuple(accounts), shown, text, target, bool(personal)))
    return events


def waiting_key(account: str) -> str:
    """The same for ten minutes, so that nobody can fill the news by opening rooms."""
    return f"waiting {account} {time.time() // 600:.0f}"


class News:
    """`Store.news`. It is no `Subject`, because the index posts news and so cannot be needed."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway

    async def visible(self, account: str | None, after: int = 0, most: int = -1) -> list[Event]:
        return await self._gateway.read(visible, account, after, most)

    async def withdraw(self, key: str) -> None:
        await self._gateway.write(withdraw, key)

    async def post_waiting(self, key: str, account: str, game: str, room: str) -> None:
        """Not for a silenced player, since a room's name is their own text."""

        def change(sql: Sql) -> None:
            query = "SELECT name FROM players WHERE account = ? AND NOT silenced"
            for name in sql.column(query, account):
                text = f"{name} is waiting to play {game} in the room {room}"
                post(sql, key, "waiting", text, accounts=[account], target=Target("room", room))

        await self._gateway.write(change)
