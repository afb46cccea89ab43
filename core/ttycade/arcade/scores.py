"""The leaderboards, and a player's statistics."""

from ttycade.arcade.replays import race, title_of, watch
from ttycade.arcade.starts import Start
from ttycade.arcade.user import User
from ttycade.graphics.text import duration
from ttycade.ranking import Leaderboard
from ttycade.runtime.session import Session
from ttycade.store.records import Score, Standings
from ttycade.store.store import Store
from ttycade.widgets.chart import Chart
from ttycade.widgets.choices import cycled
from ttycade.widgets.dialog import explained, tell
from ttycade.widgets.listing import Column, Listing
from ttycade.widgets.page import date_text

PAGE = 100
CHART_RESULTS = 200
HINTS = (("board", "← →"), ("all or mine", "M"), ("watch", "Enter"), ("race", "R"), ("back", "Esc"))
STEPS = {"left": -1, "right": 1}


async def leaderboards(
    session: Session, store: Store, user: User, first: Leaderboard | None = None
) -> Start | None:
    """Returns a game to play, or None to go back."""
    every = await store.scores.leaderboards(user.account)
    if first and first not in every:
        every.insert(0, first)
    if not every:
        await tell(session, "Leaderboards", "No scores yet. Finish a game, and it will be here.")
        return None
    leaderboard, mine, offset, index = first or _last_played(user, every), False, 0, 0
    while True:
        account = (user.account or "") if mine else None
        standings = await store.scores.standings(leaderboard, account, PAGE, offset)
        scene = _listing(user, leaderboard, standings, mine, offset, index)
        command = await session.show(scene)
        index, pages = scene.index, -(-standings.records // PAGE) or 1
        if command == "back":
            return None
        if command in ("next", "previous"):
            step = 1 if command == "next" else -1
            offset, index = (offset // PAGE + step) % pages * PAGE, min(0, step)
        elif command in (*STEPS, "mine"):
            leaderboard, mine = (
                cycled(every, leaderboard, STEPS.get(command, 0)),
                mine != (command == "mine"),
            )
            offset = index = 0
        elif scene.selected:
            replay = scene.selected[1].replay
            async with explained(session):
                if command == "race":
                    return await race(store, user, leaderboard.game, replay)
                if start := await watch(
                    session, user, await store.games.viewable(replay, user.account)
                ):
                    return start


async def statistics(session: Session, store: Store, user: User) -> None:
    account = user.account or ""
    if not (own := await store.scores.played_by(account)):
        await tell(session, "Statistics", "Nothing to plot yet. Your ranked games will be here.")
        return
    leaderboard = _last_played(user, own)
    while results := await store.scores.history(leaderboard, account, CHART_RESULTS):
        title = f"{user.name}: {title_of(leaderboard.game)} {leaderboard.title}"
        if (command := await session.show(Chart(title, leaderboard, results))) == "back":
            return
        leaderboard = cycled(own, leaderboard, STEPS[command])


def _last_played(user: User, among: list[Leaderboard]) -> Leaderboard:
    game = user.notes.get("game")
    mode = user.notes.get(f"{game} mode")
    return max(
        among, key=lambda b: (b.game == game, b.mode == mode, b.ranking in ("score", "time"))
    )


def _listing(
    user: User, leaderboard: Leaderboard, standings: Standings, mine: bool, offset: int, index: int
) -> Listing[tuple[int, Score]]:
    levelled = any(score.level is not None for score in standings.scores)

    def cells(row: tuple[int, Score]) -> tuple[str, ...]:
        rank, score = row
        second = duration(score.ms) if leaderboard.ranking == "score" else str(score.score)
        level = str(score.level) if levelled else ""
        return (
            str(rank),
            score.name,
            leaderboard.text(score.value),
            second,
            level,
            f"  {date_text(score.played)}",
        )

    columns = (
        *(
            Column("", 5, True),
            Column("Name", 16),
            Column(leaderboard.ranking.capitalize(), 10, True),
        ),
        Column("Time" if leaderboard.ranking == "score" else "Score", 9, True),
        *(Column("Level" * levelled, 6, True), Column("  Date", 18)),
    )
    records = "One record" if standings.records == 1 else f"{standings.records} records"
    caption = f"{records}, average {leaderboard.text(standings.average)}"
    return Listing(
        f"{title_of(leaderboard.game)} {leaderboard.title}: {user.name if mine else 'all-time'}",
        columns,
        list(enumerate(standings.scores, offset + 1)),
        cells,
        hints=HINTS,
        commands={"m": "mine", "tab": "mine", "r": "race"},
        caption=caption if standings.records else "No scores on this board yet.",
        index=index,
        paged=standings.records > PAGE,
    )
