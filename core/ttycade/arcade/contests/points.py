"""The tables of points: a season's and a cup's."""

from collections.abc import Sequence
from typing import TypeVar

from ttycade import contests
from ttycade.arcade.editors.member_list import NAME, with_trophies
from ttycade.arcade.user import User
from ttycade.contests import Standing, Total
from ttycade.graphics.text import relative_time
from ttycade.graphics.view import Hints
from ttycade.store import clock
from ttycade.widgets.choices import SIDE_STEPS, cycled
from ttycade.widgets.listing import Column, Listing

Row = TypeVar("Row", Total, Standing)
MOST_ROWS = 200
COLUMNS = (
    Column("", 3, True),
    NAME,
    Column("Points", 8, True),
    Column("Played", 7, True, priority=1),
)
RULE = "Your best twenty days of dailies count, and the cups that close in it."


async def show_season(user: User, season: str | None = None) -> None:
    seasons = await user.store.contests.seasons()
    shown = season if season in seasons else seasons[0]
    while True:
        totals, now = await user.store.contests.season_totals(shown), clock.now()
        closes, title = contests.season_closes(shown), f"Season: {contests.season_name(shown)}"
        ends = f"It ends {relative_time(closes, now)}, and the first three get a trophy."
        intro = [ends, RULE] if now < closes else [f"It ended {relative_time(closes, now)}."]
        command = await user.show(await listing(user, title, totals, intro, (("month", "← →"),)))
        if command == "back":
            return
        shown = cycled(seasons, shown, -SIDE_STEPS.get(command, 0))


def leading_rows(user: User, every: Sequence[Row]) -> tuple[list[Row], int]:
    """With the user's own row, however low it is, and the index of that or else 0."""
    rows = [row for at, row in enumerate(every) if at < MOST_ROWS or row.account == user.account]
    return rows, next((at for at, row in enumerate(rows) if row.account == user.account), 0)


async def listing(
    user: User, title: str, totals: Sequence[Total], intro: Sequence[str], hints: Hints = ()
) -> Listing[Total]:
    rows, own = leading_rows(user, totals)
    trophies = await user.store.contests.trophies([row.account for row in rows])

    def cells(row: Total) -> tuple[str, ...]:
        name = with_trophies(row.name, trophies[row.account])
        return str(row.place), name, f"{row.points:.1f}", str(row.played)

    return Listing(
        title,
        COLUMNS,
        rows,
        cells,
        hints=(*hints, ("back", "Esc")),
        caption="" if rows else "Nobody has points yet.",
        index=own,
        intro=intro,
    )
