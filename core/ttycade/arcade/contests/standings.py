"""One contest's screen: its terms and its standings, and the way into one's attempt."""

from typing import NamedTuple

from ttycade import contests
from ttycade.arcade.contests import members
from ttycade.arcade.contests.points import leading_rows
from ttycade.arcade.editors.member_list import NAME, with_trophies
from ttycade.arcade.playing import attempts, keyboard
from ttycade.arcade.playing.starts import Start, attempt_at
from ttycade.arcade.playing.watching import race_stored, watch_stored
from ttycade.arcade.user import User
from ttycade.contests import Contest, Standing
from ttycade.store import clock
from ttycade.store.contest_tables import Table
from ttycade.widgets.dialog import confirm, explained
from ttycade.widgets.listing import Column, Listing


class Action(NamedTuple):
    command: str
    label: str
    key: str


async def play(user: User, contest: Contest) -> Start | None:
    """Begin their attempt or go on with it, and then show the standings."""
    await keyboard.play(user, attempt_at(contest))
    user.preferences.speaker.music("title")
    return await show(user, contest)


async def show(user: User, contest: Contest) -> Start | None:
    """Returns a game to play, or None to go back."""
    index = None
    while True:
        table = await user.store.contests.table(contest, user.account)
        scene = await _listing(user, table, index)
        command, index = await user.show(scene), scene.index
        if command == "back":
            return None
        async with explained(user.session):
            if command == "play":
                await keyboard.play(user, attempt_at(contest))
                user.preferences.speaker.music("title")
                index = None
            elif start := await _act(user, table, command, scene.selected):
                return start


def can_play(user: User, table: Table) -> bool:
    """A guest can play a daily, but only for practice."""
    if own := table.own:
        return table.is_open and own.account == user.account and not own.over
    account = user.account or ("guest" if table.contest.kind == "daily" else None)
    return not contests.why_not_begun(table.contest, account, clock.now())


def own_text(user: User, table: Table) -> str:
    """For a list of contests: whether they have played it, and how they did."""
    if can_play(user, table):
        return "continue" if table.own else "to play"
    for each in table.standings:
        if each.account == user.account:
            place = f" ({each.place} of {len(table.standings)})" if each.value is not None else ""
            return table.value_text(each) + place
    return "declined" if user.account in table.contest.declined else ""


def leader_text(table: Table) -> str:
    if not (first := contests.winners(table.standings)):
        return ""
    level = f" +{len(first) - 1}" if first[1:] else ""
    return f"{first[0].name}{level}, {table.value_text(first[0])}"


async def _act(user: User, table: Table, command: str, row: Standing | None) -> Start | None:
    contest = table.contest
    match command:
        case "decline":
            question = "It costs you nothing, but you cannot play it afterwards."
            if await confirm(user.session, "Decline?", question, "Decline", "Keep it", safe=False):
                await user.store.challenges.decline(contest.id, user.account or "")
        case "line":
            await attempts.say_line(user, table)
        case "both":
            await attempts.watch_both(user, table, row)
        case "challenge" if user.account in table.names:
            return await attempts.challenge_back(user, table)
        case "challenge":
            name = row.name if row and row.account != user.account else None
            return await members.challenge(user, name, contest.leaderboard)
        case "choose" if row and row.replay:
            return await watch_stored(user, row.replay)
        case "race" if row and row.replay:
            return await race_stored(user, contest.game, row.replay)
    return None


async def _intro(user: User, table: Table) -> list[str]:
    contest = table.contest
    sender = table.names.get(contest.sender)
    first = f"From {sender}. It" if sender and contest.sender != user.account else "It"
    # Elsewhere the outcome is a place and points, which the table has.
    outcome = await attempts.outcome_text(user, table) if contest.kind == "challenge" else ""
    lines = [f"{first} {contest.closing_text(clock.now())}. {outcome}"]
    if can_play(user, table) and not table.own:
        begins = "You have one attempt, which begins when you see the field."
        hidden = " Results are hidden until you finish." if contest.kind == "challenge" else ""
        lines.append(begins + hidden if user.account else "A guest plays it only for practice.")
    return lines + [f"{table.names[each]}: {line}" for each, line in contest.lines.items()]


def _actions(user: User, table: Table) -> list[Action]:
    contest, actions = table.contest, []
    is_entrant, finished = user.account in table.names, sum(s.finished for s in table.standings)
    if can_play(user, table):
        actions.append(Action("play", "continue" if table.own else "play", "Enter"))
        if is_entrant and not table.own and user.account != contest.sender:
            actions.append(Action("decline", "decline", "X"))
    else:
        actions += [Action("choose", "watch", "Enter")] * bool(finished)
        actions += [Action("both", "side by side", "B")] * bool(table.own and finished > 1)
        actions += [Action("race", "race", "R")] * bool(finished and not table.is_open)
        actions.append(Action("challenge", "return challenge" if is_entrant else "challenge", "C"))
    if is_entrant and user.account not in contest.lines:
        actions.append(Action("line", "say a line", "L"))
    return [*actions, Action("back", "back", "Esc")]


async def _listing(user: User, table: Table, index: int | None) -> Listing[Standing]:
    """With no `index`, their own row is selected."""
    contest, actions = table.contest, _actions(user, table)
    rows, own = leading_rows(user, table.rows)
    trophies = await user.store.contests.trophies([each.account for each in rows])

    def cells(row: Standing) -> tuple[str, ...]:
        name = with_trophies(row.name, trophies[row.account])
        points = f"{row.points:.1f}" if contest.season and row.finished else ""
        return str(row.place or ""), name, table.value_text(row), points

    points = Column("Points" if contest.season else "", 8, True, priority=1)
    return Listing(
        f"{contest.name}: {contest.game_text}",
        (Column("", 3, True), NAME, Column(contest.leaderboard.label, 12, True), points),
        rows,
        cells,
        hints=tuple((each.label, each.key) for each in actions),
        commands={each.key.lower(): each.command for each in actions},
        caption=contest.id if rows else "Nobody has played it yet.",
        index=own if index is None else index,
        intro=await _intro(user, table),
    )
