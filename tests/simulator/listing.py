"""What a host lists: scores, ratings, head-to-head records and each member's replays."""

import json
from typing import NamedTuple

EVERYTHING = 1000


class Listing(NamedTuple):
    scores: dict
    """Rows of `scores --json`, by replay and ranking."""
    rated: dict
    """The rating and the number of matches, by game and account."""
    records: dict
    """Wins, losses and draws, by account, game and the opponent's name."""
    replays: dict
    """Ids, by account."""


async def read_ratings(host, games):
    return {
        (game, row.account): (row.rating, row.matches)
        for game in games
        for row in await host.store.scores.ratings(game, EVERYTHING)
    }


async def read_listing(host, games, accounts):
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
    return Listing(scores, await read_ratings(host, games), records, replays)
