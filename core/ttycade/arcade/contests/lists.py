"""Lists of contests: a player's challenges and the cups, and the rounds of one cup."""

import re
from collections.abc import Sequence

from ttycade.arcade.contests import members, points, standings
from ttycade.arcade.playing.starts import Start
from ttycade.arcade.user import User
from ttycade.contests import Contest
from ttycade.graphics.text import listed, padded
from ttycade.store import clock
from ttycade.store.contest_tables import Table
from ttycade.widgets.dialog import explained
from ttycade.widgets.listing import Column, Listing

SEASON = re.compile("[0-9]{4}-[0-9]{2}")
CUP_ROWS = 5
GAME, OWN = Column("Game", 18), Column("You", 18)


async def open_id(user: User, which: str) -> Start | None:
    """Show a contest, a cup or a season. Returns a game to play, or None to go back."""
    if SEASON.fullmatch(which):
        await points.show_season(user, which)
        return None
    if rounds := await user.store.contests.rounds(which):
        return await _show_cup(user, rounds)
    return await standings.show(user, await user.store.contests.find(which, user.account))


async def show(user: User) -> Start | None:
    """Their challenges, and the cups. Returns a game to play, or None to go back."""
    store, index = user.store.contests, 0

    def cells(table: Table) -> tuple[str, ...]:
        contest = table.contest
        others = listed([name for account, name in table.names.items() if account != user.account])
        what = contest.name if contest.cup else f"v {others}"
        when = contest.closing_text(clock.now())
        return what, contest.game_text, standings.own_text(user, table), when

    while True:
        found = [each for each in await store.listed(user.account) if each.kind != "daily"]
        scene = Listing(
            "Challenges and cups",
            (Column("", 18), GAME._replace(priority=1), OWN, Column("", 18, priority=2)),
            [await store.table(each, user.account) for each in found],
            cells,
            hints=(("open", "Enter"), ("new challenge", "C"), ("season", "Tab"), ("back", "Esc")),
            commands={"c": "challenge", "tab": "season"},
            caption="" if found else "None this week. Challenge a member: they need not be on.",
            index=index,
        )
        command, index, start = await user.show(scene), scene.index, None
        if command == "back":
            return None
        async with explained(user.session):
            if command == "challenge":
                start = await members.show(user)
            elif command == "season":
                await points.show_season(user)
            elif command == "choose" and (table := scene.selected):
                start = await open_id(user, table.contest.cup or table.contest.id)
        if start:
            return start


async def _show_cup(user: User, rounds: Sequence[Contest]) -> Start | None:
    store, first, index = user.store.contests, rounds[0], 0

    def cells(table: Table) -> tuple[str, ...]:
        contest, own = table.contest, standings.own_text(user, table)
        return str(contest.round), contest.game_text, own, standings.leader_text(table)

    def details(_: Table) -> list[str]:
        return [f"{row.place:3} {padded(row.name, 16)} {row.points:6.1f}" for row in best]

    while True:
        tables = [await store.table(each, user.account) for each in rounds]
        best = (totals := await store.cup_totals(first.cup))[:CUP_ROWS]
        intro = [f"It {first.closing_text(clock.now())}. The points of its rounds are added."]
        scene = Listing(
            first.cup_name,
            (Column("", 1), GAME, OWN, Column("Best", 26, priority=1)),
            tables,
            cells,
            hints=(("open", "Enter"), ("points", "Tab"), ("back", "Esc")),
            commands={"tab": "points"},
            index=index,
            intro=intro,
            details=details,
        )
        command, index = await user.show(scene), scene.index
        if command == "back":
            return None
        if command == "points":
            await user.show(await points.listing(user, first.cup_name, totals, intro))
        elif command == "choose" and (start := await standings.show(user, rounds[index])):
            return start
