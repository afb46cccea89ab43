"""What an attempt at a contest adds to a game: its label, its close, and how it came out."""

import contextlib
from pathlib import Path

import trio

from ttycade import contests, ranking
from ttycade.arcade.playing import challenge, replay_memory
from ttycade.arcade.playing.starts import NewGame
from ttycade.arcade.user import User
from ttycade.contests import Standing
from ttycade.engine import catalog
from ttycade.engine.resolve import mode_named
from ttycade.errors import UserError
from ttycade.gameplay.attempt_label import AttemptLabel
from ttycade.gameplay.match_view import MatchView
from ttycade.gameplay.results import Offer, Verdict
from ttycade.graphics.text import listed
from ttycade.match.match import Match
from ttycade.match.messages import Stop
from ttycade.replay.records import Header
from ttycade.replay.timeline import Timeline
from ttycade.rooms.live_game import LiveGame
from ttycade.runtime.replay_jobs import survey_file
from ttycade.store.contest_tables import Table
from ttycade.viewer.side_by_side import view_pair
from ttycade.widgets.page import sentence
from ttycade.widgets.prompt import Prompt

MOST_STEPS, LEAST_STEP_MS = 1000, 50  # of a rival's progress, which a joined client is sent
WARNING_SECONDS = 60
ANSWERS = ("challenge", "both", "line", "back")


async def label(user: User, header: Header, view: MatchView) -> None:
    """Say on the game's screen what it is, and whom there is to beat."""
    view.label, view.base.best = AttemptLabel("One attempt"), "-"
    with contextlib.suppress(UserError):  # the attempt goes on without a database
        table = await _table(user, header)
        contest, best = table.contest, _best_other(user, table)
        view.label = AttemptLabel(f"{contest.kind.capitalize()} attempt", best.name if best else "")
        if best and best.value is not None:
            view.base.best, spec = contest.leaderboard.text(best.value), catalog.find(contest.game)
            fact = mode_named(spec, contest.mode).progress
            if fact == contest.leaderboard.ranking:
                view.label = view.label._replace(progress=((0, max(0, best.value)),))
            if spec.timed:  # with no clock, the result is what there is to beat
                steps = await user.compute(progress_of, user.store.paths.replay(best.replay), fact)
                view.label = view.label._replace(progress=steps)


def progress_of(path: Path, fact: str) -> tuple[tuple[int, int], ...]:
    """The times at which a fact of a solo game changed, with its values. A worker runs it."""
    timeline, steps = Timeline(survey_file(path)), list[tuple[int, int]]()
    every_ms = max(LEAST_STEP_MS, timeline.end_ms // MOST_STEPS)
    for ms in (*range(0, timeline.end_ms, every_ms), timeline.end_ms):
        timeline.seek(ms)
        value = max(0, min(timeline.simulation.game.facts()[0][fact], 1 << 63))
        if not steps or value != steps[-1][1]:
            steps.append((ms, value))
    return tuple(steps)


async def end_at_close(user: User, game: LiveGame) -> None:
    """Runs beside the attempt, even a paused one, so that the contest can be settled."""
    await trio.sleep(max(0, game.recording.seconds_to_close() - WARNING_SECONDS))
    if game.match.stakes.contest:
        user.session.announce("The contest closes within a minute, and this game ends with it", 6)
        await trio.sleep(max(0, game.recording.seconds_to_close()))
        if game.match.stakes.contest:
            game.ticker.send(Stop())


def offers(header: Header, view: MatchView) -> dict[str, Offer]:
    """For its results, by key."""
    found = {"b": Offer("both", "side by side")} if view.label and view.label.rival else {}
    if contests.is_challenge(header.contest) and found:
        return found | {"l": Offer("line", "say a line"), "c": Offer("back", "return challenge")}
    return found


async def follow(user: User, match: Match, answer: str) -> NewGame | None:
    """Do what was chosen on the results. Returns a game to play, if it leads to one."""
    if answer == "challenge":
        leaderboard = ranking.leaderboards_for(match.spec, match.simulation.setup)[0]
        return await challenge.send(user, [], leaderboard)
    table = await _table(user, match.header)
    if answer == "back":
        return await challenge_back(user, table)
    await (say_line(user, table) if answer == "line" else watch_both(user, table))
    return None


async def verdict(user: User, header: Header) -> Verdict:
    try:
        table = await _table(user, header)
        won = [each.account for each in contests.winners(table.standings)] == [user.account]
        return Verdict(await outcome_text(user, table), won and len(table.standings) > 1)
    except UserError as error:
        return Verdict(sentence(error))


async def outcome_text(user: User, table: Table) -> str:
    """Where their finished attempt stands."""
    contest, done = table.contest, [each for each in table.standings if each.finished]
    if not (own := next((each for each in done if each.account == user.account), None)):
        return ""
    so_far = " so far" if table.is_open else ""
    place = "No result" if own.value is None else f"Number {own.place} of {len(done)}{so_far}"
    if contest.kind != "challenge":
        where = f"the {contest.game_text} daily" if contest.kind == "daily" else contest.name
        return f"{place} in {where}, worth {own.points:.0f} points."
    if table.is_open:
        gone = {*contest.declined, *(each.account for each in done)}
        awaited = listed([name for each, name in table.names.items() if each not in gone])
        state = place if len(done) > 1 else "You are the first to finish"
        return f"{state}. {awaited} still to play." if awaited else f"{state}."
    if len(done) < 2:
        return "Nobody else played, so it is not rated."
    first = [each.name for each in done if each.place == 1]
    won = "You won the challenge!" if own.place == 1 else f"{listed(first)} won the challenge."
    text = "The challenge is a draw." if len(first) == len(done) else won
    changes = await user.store.scores.rating_changes(contest.id)
    for change in changes[done.index(own) :][:1]:
        rating = f"Rating {change.rating} ({change.change:+})."
        text += f" Not rated: {change.unrated}." if change.unrated else f" {rating}"
    return text


async def watch_both(user: User, table: Table, other: Standing | None = None) -> None:
    """Their own attempt beside another, or else beside the best of the others."""
    if not (other and other.replay and other.account != user.account):
        other = _best_other(user, table)
    if not (other and table.own):
        raise UserError("that takes your own game and somebody else's: come back when both are in")
    games, surveys = user.store.games, []
    with contextlib.ExitStack() as stack:
        for replay in (table.own.replay, other.replay):
            path = await games.watchable(replay, user.account)
            stack.enter_context(replay_memory.watching(path, user.address))
            surveys.append(await user.compute(survey_file, path))
        await view_pair(user.session, surveys[0], surveys[1], user.settings)


async def say_line(user: User, table: Table) -> None:
    text = ["One line, for the others in this challenge"]
    if line := await user.show(Prompt("Say a line", text, limit=contests.MOST_CHARACTERS)):
        await user.store.challenges.say(table.contest.id, user.account or "", line)
        user.session.announce("Sent")


async def challenge_back(user: User, table: Table) -> NewGame | None:
    """The same game on a new seed, to the others."""
    others = [name for account, name in table.names.items() if account != user.account]
    return await challenge.send(user, others, table.contest.leaderboard)


async def _table(user: User, header: Header) -> Table:
    store = user.store.contests
    return await store.table(await store.find(header.contest or "", user.account), user.account)


def _best_other(user: User, table: Table) -> Standing | None:
    return next((s for s in table.standings if s.finished and s.account != user.account), None)
