"""The list of members, with when each was last here, their rating and one's record against them."""

from collections.abc import Collection, Sequence

from ttycade import contests
from ttycade.arcade.editors.last_choices import last_game
from ttycade.arcade.user import User
from ttycade.engine import catalog
from ttycade.graphics.text import relative_time
from ttycade.store import clock
from ttycade.store.contest_tables import Trophy
from ttycade.store.records import Player
from ttycade.widgets.choices import SIDE_STEPS, cycled
from ttycade.widgets.dialog import tell
from ttycade.widgets.listing import Column, Listing
from ttycade.widgets.prompt import Prompt

PAGE = 100
NAME = Column("Name", 22)
PLACES = {1: "First", 2: "Second", 3: "Third"}


def with_trophies(name: str, trophies: Sequence[Trophy]) -> str:
    """The places of their two best, such as "ann ★1 ★3"."""
    return name + "".join(f" ★{place}" for place in sorted(each.place for each in trophies)[:2])


class MemberList:
    """It keeps its place between one choice and the next."""

    def __init__(self, user: User, action: str) -> None:
        self._user, self._action, self._offset, self._index = user, action, 0, 0
        self._game = last_game(user, catalog.games())

    async def choose(self, online: Collection[str | None] = ()) -> Player | None:
        """None is going back. `online` has the accounts of those who are on now."""
        user = self._user
        while True:
            scene = await self._listing(online)
            command, self._index = await user.show(scene), scene.index
            if command == "back":
                return None
            if command in ("next", "previous"):
                step = 1 if command == "next" else -1
                self._offset, self._index = max(0, self._offset + step * PAGE), min(0, step)
            elif command in SIDE_STEPS:
                self._game = cycled(catalog.games(), self._game, SIDE_STEPS[command])
            elif command != "find" and scene.selected:
                return scene.selected[0]
            elif command == "find" and (name := await user.show(Prompt("Find", ["Name"]))):
                if found := await user.store.players.find(name):
                    return found
                await tell(user.session, "Find", f"There is no member {name}.")

    async def _listing(self, online: Collection[str | None]) -> Listing[tuple[Player, float]]:
        user, store, now = self._user, self._user.store, clock.now()
        rows = await store.players.others(user.account, PAGE, self._offset)
        if self._offset and not rows:
            self._offset = 0
            return await self._listing(online)
        rows.sort(key=lambda row: row[0].account not in online)
        accounts = [player.account for player, _ in rows]
        trophies = await store.contests.trophies(accounts)
        ratings = await store.scores.ratings_of(accounts)
        records = await store.scores.against_members(user.account)

        def cells(row: tuple[Player, float]) -> tuple[str, ...]:
            (player, seen), account = row, row[0].account
            last_seen = relative_time(min(seen, now), now) if seen else ""
            record = zip(("won", "lost", "drawn"), records.get(account, ()), strict=False)
            return (
                with_trophies(player.name, trophies[account]),
                "on now" if account in online else last_seen,
                str(ratings.get((account, self._game.id), "")),
                "  " + ", ".join(f"{how} {n}" for how, n in record if n),
            )

        def details(row: tuple[Player, float]) -> list[str]:
            return [
                f"★ {PLACES[each.place]} in {contests.season_name(each.season)}"
                for each in trophies[row[0].account][:3]
            ]

        rating = Column(f"{self._game.title} rating", 14, True, priority=2)
        return Listing(
            "Members",
            (NAME, Column("Last seen", 13), rating, Column("  Your record", 24, priority=1)),
            rows,
            cells,
            hints=((self._action, "Enter"), ("game", "← →"), ("find", "F"), ("back", "Esc")),
            commands={"f": "find", "/": "find"},
            caption="" if rows else "Nobody else has a name here yet.",
            index=self._index,
            paged=bool(self._offset) or len(rows) == PAGE,
            details=details if any(trophies.values()) else None,
        )
