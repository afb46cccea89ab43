"""The leaderboards, and a player's statistics."""

from ttycade.arcade.choices import cycled
from ttycade.arcade.flows.common import date_text, explained, tell, title_of
from ttycade.arcade.flows.replays import race, stored_path, watch
from ttycade.arcade.scenes.chart import Chart
from ttycade.arcade.scenes.listing import Column, Listing
from ttycade.arcade.starts import Start
from ttycade.arcade.visit import Visit
from ttycade.graphics.text import duration
from ttycade.store import boards
from ttycade.store.boards import Leaderboard, Score, Standings

PAGE = 100
CHART_RESULTS = 200
HINTS = (("board", "← →"), ("all or mine", "M"), ("watch", "Enter"), ("race", "R"), ("back", "Esc"))
STEPS = {"left": -1, "right": 1}


async def leaderboards(visit: Visit, first: Leaderboard | None = None) -> Start | None:
    """Returns a game to play, or None to go back."""
    services = visit.services
    await services.settled(visit.account)
    every = await services.read(boards.in_use)
    if first and first not in every:
        every.insert(0, first)
    if not every:
        await tell(visit, "Leaderboards", "No scores yet. Finish a game, and it will be here.")
        return None
    board, mine, offset, index = first or _last_played(visit, every), False, 0, 0
    while True:
        account = (visit.account or "") if mine else None
        standings = await services.read(boards.standings, board, account, PAGE, offset)
        scene = _listing(visit, board, standings, mine, offset, index)
        command = await visit.show(scene)
        index, pages = scene.index, -(-standings.records // PAGE) or 1
        if command == "back":
            return None
        if command in ("next", "previous"):
            step = 1 if command == "next" else -1
            offset, index = (offset // PAGE + step) % pages * PAGE, min(0, step)
        elif command in (*STEPS, "mine"):
            board, mine = cycled(every, board, STEPS.get(command, 0)), mine != (command == "mine")
            offset = index = 0
        elif scene.selected:
            replay = scene.selected[1].replay
            async with explained(visit):
                if command == "race":
                    return await race(visit, board.game, replay)
                if start := await watch(visit, await stored_path(visit, replay)):
                    return start


async def statistics(visit: Visit) -> None:
    services, account = visit.services, visit.account or ""
    await services.settled(account)
    if not (own := await services.read(boards.played_by, account)):
        await tell(visit, "Statistics", "Nothing to plot yet. Your ranked games will be here.")
        return
    board = _last_played(visit, own)
    while results := await services.read(boards.history, board, account, CHART_RESULTS):
        title = f"{visit.name}: {title_of(board.game)} {board.title}"
        if (command := await visit.show(Chart(visit.session, title, board, results))) == "back":
            return
        board = cycled(own, board, STEPS[command])


def _last_played(visit: Visit, among: list[Leaderboard]) -> Leaderboard:
    game = visit.notes.get("game")
    mode = visit.notes.get(f"{game} mode")
    return max(
        among, key=lambda b: (b.game == game, b.mode == mode, b.ranking in ("score", "time"))
    )


def _listing(
    visit: Visit, board: Leaderboard, standings: Standings, mine: bool, offset: int, index: int
) -> Listing[tuple[int, Score]]:
    levelled = any(score.level is not None for score in standings.scores)

    def cells(row: tuple[int, Score]) -> tuple[str, ...]:
        rank, score = row
        second = duration(score.ms) if board.ranking == "score" else str(score.score)
        level = str(score.level) if levelled else ""
        return (
            str(rank),
            score.name,
            board.text(score.value),
            second,
            level,
            f"  {date_text(score.played)}",
        )

    columns = (
        *(Column("", 5, True), Column("Name", 16), Column(board.ranking.capitalize(), 10, True)),
        Column("Time" if board.ranking == "score" else "Score", 9, True),
        *(Column("Level" * levelled, 6, True), Column("  Date", 18)),
    )
    records = "One record" if standings.records == 1 else f"{standings.records} records"
    caption = f"{records}, average {board.text(standings.average)}"
    return Listing(
        visit.session,
        f"{title_of(board.game)} {board.title}: {visit.name if mine else 'all-time'}",
        columns,
        list(enumerate(standings.scores, offset + 1)),
        cells,
        hints=HINTS,
        commands={"m": "mine", "tab": "mine", "r": "race"},
        caption=caption if standings.records else "No scores on this board yet.",
        index=index,
        paged=standings.records > PAGE,
    )
