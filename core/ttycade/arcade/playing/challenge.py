"""The menu in which a challenge is made and sent."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ttycade import contests, ranking
from ttycade.arcade.editors import last_choices, rows
from ttycade.arcade.editors.member_list import MemberList
from ttycade.arcade.editors.rows import Row
from ttycade.arcade.playing.starts import NewGame, attempt_at
from ttycade.arcade.user import User
from ttycade.engine import catalog
from ttycade.engine.resolve import leaderboard_modes, resolve
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.ranking import Leaderboard
from ttycade.rooms.room_setup import RoomSetup
from ttycade.widgets.choices import Item, Pick
from ttycade.widgets.dialog import explained
from ttycade.widgets.menu import Menu
from ttycade.widgets.prompt import Prompt

SEND = Item(
    "send",
    "Send it, and play",
    about="You each have one attempt at the same game, within three days. It is rated",
)


async def send(user: User, names: Sequence[str], like: Leaderboard | None) -> NewGame | None:
    """Returns their attempt, or None on going back. With no names, they are first asked for one.

    It offers the set-up of the leaderboard `like`, or else the one that they last played.
    """
    store, members = user.store.challenges, MemberList(user, "choose")
    if not user.account:
        raise UserError(contests.GUEST_CHALLENGE)
    if not names:
        if not (first := await members.choose()):
            return None
        names = [first.name]
    await store.require_challengeable(user.account, names)
    setup, line, pick = (like and _setup_of(like)) or _usual_setup(user), "", Pick(None)
    while True:
        shown = list(_rows(setup := setup._replace(seats=1)))
        to = Item("to", "To", ", ".join(names), "Add a member, or take one out")
        message = Item("line", "Message", line or "none", "One line, which only they see")
        items = [SEND, to, *(row.item for row in shown), message]
        pick = await user.show(Menu("Challenge", items, pick.id))
        async with explained(user.session):
            match pick.id:
                case None:
                    return None
                case "send":
                    await user.store.games.make_room(user.account)
                    sent = await store.send(user.account, names, setup.spec, setup.options, line)
                    return attempt_at(sent)
                case "to":
                    if other := await members.choose():
                        rest = [each for each in names if each != other.name]
                        names = rest if other.name in names else [*names, other.name]
                case "line":
                    prompt = Prompt("Message", [], typed=line, limit=contests.MOST_CHARACTERS)
                    line = line if (typed := await user.show(prompt)) is None else typed
                case _:
                    row, value = rows.picked(shown, pick)
                    setup = row.change(setup, value)


def _setup_of(leaderboard: Leaderboard) -> RoomSetup | None:
    """The one that leads to it, if its game still has that."""
    for mode in contests.ranked_modes(catalog.find(leaderboard.game)):
        if (options := leaderboard_modes(mode).get(leaderboard.mode)) is not None:
            chosen = {"mode": mode.name, "difficulty": leaderboard.difficulty, **options}
            return RoomSetup(leaderboard.game, {k: str(v) for k, v in chosen.items() if v != ""}, 1)
    return None


def _games() -> list[GameSpec]:
    if not (specs := [spec for spec in catalog.games() if contests.ranked_modes(spec)]):
        raise UserError("no game here has a ranked mode")
    return specs


def _usual_setup(user: User) -> RoomSetup:
    """What they last played, if that is ranked."""
    spec = last_choices.last_game(user, _games())
    last = last_choices.keyboard_setup(user, spec)._replace(seats=1)
    is_ranked = last.mode in contests.ranked_modes(spec) and _is_ranked(last)
    return last if is_ranked else _first_setup(last, spec)


def _first_setup(_old: RoomSetup, spec: GameSpec) -> RoomSetup:
    return RoomSetup(spec.id, {"mode": contests.ranked_modes(spec)[0].name}, 1)


def _rows(setup: RoomSetup) -> Iterator[Row]:
    """Only ranked values are offered."""
    yield replace(rows.game_row(setup), values=_games(), change=_first_setup)
    yield rows.mode_row(setup, contests.ranked_modes(setup.spec))
    for row in rows.option_rows(setup):
        if len(values := [v for v in row.values if _is_ranked(row.change(setup, v))]) > 1:
            yield replace(row, values=values)


def _is_ranked(setup: RoomSetup) -> bool:
    return not ranking.why_setup_unranked(setup.spec, resolve(setup.spec, options=setup.options))
