"""What the site shows. The store must be open as a host's, and is asked as by a guest."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ttycade import contests
from ttycade.accounts import account_of
from ttycade.contests import Total
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.ranking import Leaderboard
from ttycade.store.contest_tables import Table, Trophy
from ttycade.store.news import Event
from ttycade.store.records import Player, Score
from ttycade.store.store import Store

LEADERS, PLAYABLE_LEADERS = 25, 3  # of each leaderboard
CLOSED_DAILIES, CUP_ROUNDS, SEASONS, HEADLINES, PLOTTED = 42, 60, 12, 10, 200
NEWS_KINDS = "record", "match", "daily closed", "cup", "cup closed", "season"


@dataclass(frozen=True)
class Ranking:
    """A leaderboard, with each player's best."""

    leaderboard: Leaderboard
    scores: Sequence[Score]


@dataclass(frozen=True)
class Cup:
    rounds: Sequence[Table]
    totals: Sequence[Total]


@dataclass(frozen=True)
class Curve:
    """A player's latest results on one leaderboard, oldest first, and the best of them all."""

    leaderboard: Leaderboard
    latest: Sequence[Score]
    best: Score
    count: int


@dataclass(frozen=True)
class Profile:
    player: Player
    curves: Sequence[Curve]
    daily_points: Sequence[tuple[float, float]]
    """The start of each recent day that they played, and their points on it."""
    trophies: Sequence[Trophy]


@dataclass(frozen=True)
class Playable:
    replay: str
    path: Path
    name: str
    """Its player's name today, which the replay may not have."""


@dataclass(frozen=True)
class Content:
    rankings: Sequence[Ranking]
    dailies: Sequence[Table]
    cups: Sequence[Cup]
    seasons: Sequence[tuple[str, Sequence[Total]]]
    news: Sequence[Event]
    profiles: Sequence[Profile]
    games: Sequence[Playable]

    def game_title(self, game: str) -> str:
        return next((spec.title for spec in catalog.games() if spec.id == game), game)

    def player_named(self) -> Callable[[str], Player | None]:
        players = [profile.player for profile in self.profiles]
        found = {name: each for each in players for name in (each.account, each.alias) if name}
        return lambda name: found.get(account_of(name))


async def gather(store: Store) -> Content:
    rankings = [
        Ranking(each, (await store.scores.standings(each, None, LEADERS, best=True)).scores)
        for each in await store.scores.leaderboards()
        if not each.daily
    ]
    still_open = [each for each in await store.contests.listed(None) if not each.settled]
    recent = [
        *sorted(still_open, key=lambda each: -each.opens),
        *await store.contests.closed("daily", CLOSED_DAILIES),
        *await store.contests.closed("cup", CUP_ROUNDS),
    ]
    days = {each.id: each for each in recent if each.kind == "daily"}.values()
    dailies = [await store.contests.table(each, None) for each in days]
    cups = [await _cup(store, cup) for cup in dict.fromkeys(each.cup for each in recent) if cup]
    seasons = [
        (season, await store.contests.season_totals(season))
        for season in (await store.contests.seasons())[:SEASONS]
    ]
    news = [each for each in await store.news.visible(None) if each.kind in NEWS_KINDS]
    tables = [*dailies, *(table for cup in cups for table in cup.rounds)]
    entrants = {each.account for table in tables for each in table.standings if each.finished}
    entrants |= {each.account for _, totals in seasons for each in totals}
    points = _daily_points(dailies)
    profiles = [
        await _profile(store, each, rankings, points[each.account])
        for each, _ in await store.admin.players()
    ]
    profiles = [each for each in profiles if each.curves or each.player.account in entrants]
    games = await _best_games(store, rankings, tables)
    return Content(rankings, dailies, cups, seasons, news[::-1][:HEADLINES], profiles, games)


async def _cup(store: Store, cup: str) -> Cup:
    rounds = [await store.contests.table(each, None) for each in await store.contests.rounds(cup)]
    return Cup(rounds, await store.contests.cup_totals(cup))


def _daily_points(dailies: Sequence[Table]) -> Mapping[str, Mapping[float, float]]:
    """By account, and then by the start of each day."""
    points = defaultdict[str, defaultdict[float, float]](lambda: defaultdict(float))
    for table in dailies:
        for each in table.standings:
            if each.finished:
                points[each.account][table.contest.opens] += each.points
    return points


async def _profile(
    store: Store, player: Player, rankings: Sequence[Ranking], points: Mapping[float, float]
) -> Profile:
    """From the leaderboards, and not from their Statistics, which has their challenges too."""
    account, curves = player.account, []
    played = {each.key for each in await store.scores.played_by(account)}
    for board in (each.leaderboard for each in rankings if each.leaderboard.key in played):
        count = (await store.scores.standings(board, account, 0)).records
        if scores := (await store.scores.standings(board, account, count)).scores:
            latest = sorted(scores, key=lambda score: score.played)[-PLOTTED:]
            curves.append(Curve(board, latest, scores[0], count))
    trophies = (await store.contests.trophies([account]))[account]
    return Profile(player, curves, sorted(points.items()), trophies)


async def _best_games(
    store: Store, rankings: Sequence[Ranking], tables: Sequence[Table]
) -> list[Playable]:
    names = {each.replay: each.name for one in rankings for each in one.scores[:PLAYABLE_LEADERS]}
    for table in tables:
        winners = contests.winners(table.standings)[:PLAYABLE_LEADERS]
        names |= {each.replay: each.name for each in winners}
    games = []
    for replay, name in names.items():
        try:
            games.append(Playable(replay, await store.games.viewable(replay, None), name))
        except UserError:  # it is hidden, or was deleted
            continue
    return games
