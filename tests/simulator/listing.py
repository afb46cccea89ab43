"""What a host lists: scores, ratings, head-to-head records, replays and contests' entries."""

import contextlib
import json
from typing import NamedTuple

from ttycade.errors import UserError

EVERYTHING = 1000


class Entry(NamedTuple):
    replay: str
    finished: bool
    value: int | None


class Listing(NamedTuple):
    scores: dict
    """Rows of `scores --json`, by replay and ranking."""
    rated: dict
    """The rating and the number of matches, by game and account."""
    records: dict
    """Wins, losses and draws, by account, game and the opponent's name."""
    replays: dict
    """Ids, by account."""
    entries: dict
    """By contest and account, as that account is shown it."""
    at: float
    """When the reading began."""


async def read_ratings(host, games):
    return {
        (game, row.account): (row.rating, row.matches)
        for game in games
        for row in await host.store.scores.ratings(game, EVERYTHING)
    }


async def _read_entries(host, contests, accounts):
    store, entries = host.store.contests, {}
    for name, terms in contests.items():
        for account in terms["entrants"] or accounts[:1]:
            with contextlib.suppress(UserError):  # the disk had no room for it
                table = await store.table(await store.find(name, account), account)
                for each in table.standings:
                    if each.account == account or not terms["entrants"]:
                        entries[name, each.account] = Entry(each.replay, each.finished, each.value)
    return entries


async def read_listing(host, games, accounts, contests, now):
    entries = await _read_entries(host, contests, accounts)
    printed, error = await host.printed(f"scores --json --limit {EVERYTHING}", "auditor")
    assert not error, f"scores: {error}"
    scores = {(row["replay"], row["ranking"]): row for row in json.loads(printed)}
    records, replays = {}, {}
    for account in accounts:
        for row in await host.store.scores.head_to_head(account):
            records[account, row.game, row.name] = row.wins, row.losses, row.draws
        replays[account] = {
            entry.replay
            for which in ("all", "abandoned")
            for entry in await host.store.games.page(account, None, which, "date", EVERYTHING)
        }
    return Listing(scores, await read_ratings(host, games), records, replays, entries, now)
