"""Today's dailies: one's own part in each, its table so far, and who won yesterday."""

import trio

from ttycade import contests
from ttycade.arcade.contests import points, standings
from ttycade.arcade.playing.starts import Start
from ttycade.arcade.user import User
from ttycade.errors import UserError
from ttycade.graphics.text import padded, relative_time
from ttycade.store import clock
from ttycade.store.contest_tables import Table
from ttycade.widgets.choices import SIDE_STEPS
from ttycade.widgets.listing import Column, Listing

TABLE_ROWS = 5
HINTS = (("open", "Enter"), ("day", "← →"), ("season", "Tab"), ("back", "Esc"))


async def show(user: User) -> Start | None:
    """Returns a game to play, or None to go back."""
    days_back = index = 0
    while True:
        scene = await _listing(user, days_back, index)
        command = start = None
        with trio.move_on_after(contests.DAY - clock.now() % contests.DAY):  # to the new games
            command = await user.show(scene)
        index = scene.index
        if command == "back":
            return None
        if command in SIDE_STEPS:
            days_back = max(0, days_back - SIDE_STEPS[command])
        elif command == "season":
            await points.show_season(user)
        elif command and scene.selected:
            start = await standings.show(user, scene.selected.contest)
        if start:
            return start


async def _tables(user: User, days_back: int) -> list[Table]:
    store = user.store.contests
    dailies = await store.dailies(contests.day_of(clock.now() - days_back * contests.DAY))
    return [await store.table(each, user.account) for each in dailies]


async def _listing(user: User, days_back: int, index: int) -> Listing[Table]:
    if not (tables := await _tables(user, days_back)):
        raise UserError("no game here has a ranked mode, so there is no daily")
    before = {each.contest.game: each for each in await _tables(user, days_back + 1)}
    first, streak = tables[0].contest, await user.store.contests.streak(user.account)
    intro = f"One attempt at each. New games {relative_time(first.last_start, clock.now())}."
    intro = f"These {first.closing_text(clock.now())}." if days_back else intro
    intro += f" Your streak: {streak} day{'s' * (streak != 1)}." if user.account else ""

    def cells(table: Table) -> tuple[str, ...]:
        winner = standings.leader_text(before[table.contest.game])
        played = str(len(table.standings) or "")
        return table.contest.game_text, standings.own_text(user, table), played, f"  {winner}"

    def details(table: Table) -> list[str]:
        return [
            f"{each.place or '':>3} {padded(each.name, 16)} {table.value_text(each):>10}"
            for each in table.standings[:TABLE_ROWS]
        ] or [f"Nobody has played this one{' yet' * table.is_open}."]

    return Listing(
        f"Dailies of {first.day}" if days_back else "Today's dailies",
        (
            *(Column("Game", 18), Column("You", 19), Column("Played", 6, True, priority=2)),
            Column("  Won the day before" if days_back else "  Won yesterday", 28, priority=1),
        ),
        tables,
        cells,
        hints=HINTS,
        commands={"tab": "season"},
        index=index,
        intro=[intro],
        details=details,
    )
