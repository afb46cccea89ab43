"""The leaderboards: of each mode's results, and of each game's ratings."""

from typing import NamedTuple

from ttycade.arcade.contests import members
from ttycade.arcade.contests import standings as contest_screen
from ttycade.arcade.menus.replays import title_of
from ttycade.arcade.playing.starts import Start
from ttycade.arcade.playing.watching import race_stored, watch_stored
from ttycade.arcade.user import User
from ttycade.contests import Contest
from ttycade.graphics.text import duration
from ttycade.ranking import Leaderboard
from ttycade.store.records import Rating, Score, ScorePage
from ttycade.widgets.choices import SIDE_STEPS, cycled
from ttycade.widgets.dialog import explained
from ttycade.widgets.listing import Column, Listing
from ttycade.widgets.page import date_text

PAGE = 100
VIEWS = {"best": "each player's best", "mine": "my games", "all": "every game"}


class Ratings(NamedTuple):
    """The leaderboard of a game's matches."""

    game: str


async def show(user: User, shown: Leaderboard | Ratings) -> Start | None:
    """Returns a game to play, or None to go back."""
    every = await _beside(user, shown)
    view, offset, index = "best", 0, 0
    while True:
        if isinstance(shown, Ratings):
            if (command := await _show_ratings(user, shown.game)) == "back":
                return None
            shown = cycled(every, shown, SIDE_STEPS.get(command, 0))
            continue
        account = (user.account or "") if view == "mine" else None
        standings = await user.store.scores.standings(shown, account, PAGE, offset, view == "best")
        daily = next((c for c in await user.store.contests.dailies() if _is_in(c, shown)), None)
        scene = _listing(shown, standings, view, offset, index, daily)
        command = await user.show(scene)
        index, pages = scene.index, -(-standings.records // PAGE) or 1
        if command == "back":
            return None
        if command in ("next", "previous"):
            step = 1 if command == "next" else -1
            offset, index = (offset // PAGE + step) % pages * PAGE, min(0, step)
        elif command in (*SIDE_STEPS, "view"):
            shown = cycled(every, shown, SIDE_STEPS.get(command, 0))
            view, offset, index = cycled(list(VIEWS), view, 1 if command == "view" else 0), 0, 0
        elif command == "daily":
            if daily and (entered := await contest_screen.show(user, daily)):
                return entered
        elif scene.selected:
            replay = scene.selected[1].replay
            start: Start | None = None
            async with explained(user.session):
                if command == "challenge":
                    name = None if scene.selected[1].name == user.name else scene.selected[1].name
                    start = await members.challenge(user, name, shown)
                elif command == "race":
                    start = await race_stored(user, shown.game, replay)
                else:
                    start = await watch_stored(user, replay)
            if start:
                return start


async def _beside(user: User, first: Leaderboard | Ratings) -> list[Leaderboard | Ratings]:
    """What ← and → go through: one game's modes and ratings, or else its past dailies."""
    store, daily = user.store.scores, isinstance(first, Leaderboard) and bool(first.daily)
    ranked = await store.leaderboards(user.account)
    every: list[Leaderboard | Ratings]
    every = [each for each in ranked if each.game == first.game and bool(each.daily) == daily]
    if not daily and await store.ratings(first.game, 1):
        every.append(Ratings(first.game))
    return every if first in every else [first, *every]


def _is_in(daily: Contest, leaderboard: Leaderboard) -> bool:
    return (daily.game, daily.leaderboard.mode) == (leaderboard.game, leaderboard.mode)


async def _show_ratings(user: User, game: str) -> str:
    def cells(row: tuple[int, Rating]) -> tuple[str, ...]:
        return str(row[0]), row[1].name, str(row[1].rating), str(row[1].matches)

    scene = Listing(
        f"{title_of(game)}: ratings",
        (
            Column("", 4, True),
            Column("Name", 16),
            Column("Rating", 7, True),
            Column("Matches", 8, True),
        ),
        list(enumerate(await user.store.scores.ratings(game, PAGE), 1)),
        cells,
        hints=(("leaderboard", "← →"), ("back", "Esc")),
        caption="From matches with no bot or handicap",
    )
    return await user.show(scene)


def _listing(
    leaderboard: Leaderboard,
    standings: ScorePage,
    view: str,
    offset: int,
    index: int,
    daily: Contest | None,
) -> Listing[tuple[int, Score]]:
    levelled = any(score.level is not None for score in standings.scores)
    by_score = leaderboard.ranking == "score"

    def cells(row: tuple[int, Score]) -> tuple[str, ...]:
        rank, score = row
        return (
            str(rank),
            score.name,
            leaderboard.text(score.value),
            duration(score.ms) if by_score else str(score.score),
            "" if score.level is None else str(score.level),
            f"  {date_text(score.played)}",
        )

    columns = (
        Column("", 5, True),
        Column("Name", 16),
        Column(leaderboard.label, 12, True),
        Column("Time" if by_score else "Score", 9, True, priority=1),
        Column("Level" if levelled else "", 6, True, priority=3),
        Column("  Date", 18, priority=2),
    )
    noun = "player" if view == "best" else "record"
    count = f"One {noun}" if standings.records == 1 else f"{standings.records} {noun}s"
    caption = f"{count}, average {leaderboard.text(standings.average)}"
    next_view = cycled(list(VIEWS), view, 1)
    return Listing(
        f"{title_of(leaderboard.game)} {leaderboard.title}: {VIEWS[view]}",
        columns,
        list(enumerate(standings.scores, offset + 1)),
        cells,
        hints=(
            ("leaderboard", "← →"),
            (next_view, "M"),
            ("watch", "Enter"),
            ("race", "R"),
            ("challenge", "C"),
            *([("today's daily", "T")] if daily else []),
            ("back", "Esc"),
        ),
        commands={"m": "view", "tab": "view", "r": "race", "c": "challenge", "t": "daily"},
        caption=caption if standings.records else "No scores here yet.",
        index=index,
        paged=standings.records > PAGE,
    )
