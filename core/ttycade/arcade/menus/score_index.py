"""The index of the leaderboards, by game and mode, with who leads each."""

from typing import NamedTuple

from ttycade.arcade.editors.last_choices import nearest_leaderboard
from ttycade.arcade.menus import scores
from ttycade.arcade.menus.replays import title_of
from ttycade.arcade.menus.scores import Ratings
from ttycade.arcade.playing.starts import Start
from ttycade.arcade.user import User
from ttycade.engine import catalog
from ttycade.ranking import Leaderboard
from ttycade.widgets.choices import SIDE_STEPS, cycled
from ttycade.widgets.dialog import tell
from ttycade.widgets.listing import Column, Listing

COLUMNS = (
    Column("Game", 10),
    Column("Mode", 24),
    Column("Leader", 16, priority=1),
    Column("Best", 10, True, priority=2),
    Column("You", 10, True, priority=3),
)
HINTS = (("move", "↑ ↓"), ("game", "← →"), ("open", "Enter"), ("back", "Esc"))


class Row(NamedTuple):
    opens: Leaderboard | Ratings
    mode: str
    leader: str = ""
    best: str = ""
    own_place: str = ""


async def show(user: User) -> Start | None:
    """Returns a game to play, or None to go back."""
    if not (rows := await _rows(user)):
        text = "No scores yet. Finish a game, and it will be here."
        await tell(user.session, "Leaderboards", text)
        return None
    games = [row.opens.game for row in rows]
    ranked = [row.opens for row in rows if isinstance(row.opens, Leaderboard)]
    index = [row.opens for row in rows].index(nearest_leaderboard(user, ranked)) if ranked else 0

    def cells(at: int) -> tuple[str, ...]:
        return title_of(games[at]) if games.index(games[at]) == at else "", *rows[at][1:]

    while True:
        scene = Listing("Leaderboards", COLUMNS, range(len(rows)), cells, hints=HINTS, index=index)
        command, index = await user.show(scene), scene.index
        if command == "back":
            return None
        if step := SIDE_STEPS.get(command):
            index = games.index(cycled(list(dict.fromkeys(games)), games[index], step))
        elif start := await scores.show(user, rows[index].opens):
            return start


async def _rows(user: User) -> list[Row]:
    """In the order of the main menu's games. Those that are no longer installed come last."""
    store, rows, dailies = user.store.scores, [], dict[str, list[Leaderboard]]()
    for leaderboard in await store.leaderboards(user.account):
        if leaderboard.daily:
            dailies.setdefault(leaderboard.game, []).append(leaderboard)
        elif lead := await store.lead(leaderboard, user.account):
            place = f"{lead.own_place} of {lead.players}" if lead.own_place else ""
            value = leaderboard.text(lead.value)
            rows.append(Row(leaderboard, leaderboard.title, lead.name, value, place))
    for leaderboards in dailies.values():
        newest = max(leaderboards, key=lambda each: (each.daily, each.is_by_score_or_time))
        rows.append(Row(newest, "dailies"))
    order = {spec.id: number for number, spec in enumerate(catalog.games())}
    for game in order:
        for best in await store.ratings(game, 1):
            rows.append(Row(Ratings(game), "ratings", best.name, str(best.rating)))
    return sorted(rows, key=lambda row: (order.get(row.opens.game, len(order)), row.opens.game))
