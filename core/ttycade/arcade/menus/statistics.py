"""A player's own results over time, and their record against each opponent."""

from ttycade.arcade.editors.last_choices import nearest_leaderboard
from ttycade.arcade.menus.replays import title_of
from ttycade.arcade.user import User
from ttycade.graphics.text import duration
from ttycade.ranking import Leaderboard
from ttycade.store.records import HeadToHead
from ttycade.widgets.chart import Chart, Curve
from ttycade.widgets.choices import ROW_STEPS, SIDE_STEPS, cycled
from ttycade.widgets.dialog import tell
from ttycade.widgets.listing import Column, Listing

RESULTS = 200


async def show(user: User) -> None:
    account = user.account or ""
    own = await user.store.scores.played_by(account)
    rivals = await user.store.scores.head_to_head(account) if account else []
    if not (own or rivals):
        await tell(
            user.session, "Statistics", "Nothing to plot yet. Your ranked games will be here."
        )
        return
    pages: list[Leaderboard | None] = [*own, *([None] if rivals else [])]
    leaderboard, figure = nearest_leaderboard(user, own) if own else None, None
    while True:
        if leaderboard is None:
            command = await user.show(_head_to_head(user, rivals))
        else:
            labels = await user.store.scores.figure_labels(leaderboard, account)
            ranked_by = leaderboard.label, leaderboard.ranking.capitalize()
            figures = [None, *(label for label in labels if label not in ranked_by)]
            figure = figure if figure in figures else None
            if not (curve := await _curve(user, leaderboard, figure)).points:
                return  # the owner has removed its games
            title = f"{user.name}: {title_of(leaderboard.game)} {leaderboard.title}"
            hints = ("page", "← →"), ("figure", "↑ ↓"), ("back", "Esc")
            command = await user.show(Chart(title, curve, hints))
            figure = cycled(figures, figure, ROW_STEPS.get(command, 0))
        if command == "back":
            return
        leaderboard = cycled(pages, leaderboard, SIDE_STEPS.get(command, 0))


async def _curve(user: User, leaderboard: Leaderboard, figure: str | None) -> Curve:
    """A game does not say which way a figure is better, so its best is that of the best game."""
    account = user.account or ""
    results = await user.store.scores.history(leaderboard, account, RESULTS)
    if figure is None:
        own = [leaderboard.merit(int(value)) for _, value in results]
        return Curve(leaderboard.label, results, leaderboard.text, own)
    points = await user.store.scores.history(leaderboard, account, RESULTS, figure)
    merits = {date: leaderboard.merit(int(value)) for date, value in results}
    whole = all(value == int(value) for _, value in points)

    def text(value: float) -> str:
        if figure == "Time":
            return duration(round(value * 1000), precise=True)
        return f"{round(value, 1):.12g}" if whole else f"{value:.2f}"

    return Curve(figure, points, text, [merits.get(date, 0) for date, _ in points])


def _head_to_head(user: User, rivals: list[HeadToHead]) -> Listing[HeadToHead]:
    def cells(row: HeadToHead) -> tuple[str, ...]:
        return row.name, title_of(row.game), str(row.wins), str(row.losses), str(row.draws)

    return Listing(
        f"{user.name}: head to head",
        (
            *(Column("Against", 14), Column("Game", 8)),
            *(Column("Won", 4, True), Column("Lost", 4, True), Column("Drawn", 5, True)),
        ),
        rivals,
        cells,
        hints=(("page", "← →"), ("back", "Esc")),
    )
