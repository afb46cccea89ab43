"""The results of a game: how it ranks, the state of its series, and what can be done next."""

import contextlib
from collections.abc import Sequence
from functools import partial

import trio

from ttycade import ranking
from ttycade.arcade.editors import last_choices, rows
from ttycade.arcade.playing import attempts, retry
from ttycade.arcade.playing.starts import Answer, NewGame, OwnBranch, Start, shared_options
from ttycade.arcade.playing.watching import review, watch
from ttycade.arcade.user import User
from ttycade.engine.options import Option
from ttycade.engine.teams import Teams, side_name, sides
from ttycade.errors import UserError
from ttycade.gameplay.gameplay import Gameplay
from ttycade.gameplay.results import Offer, Results, Verdict
from ttycade.match.match import Match
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.room_setup import RoomSetup
from ttycade.rooms.series import Series
from ttycade.runtime.session import Task
from ttycade.store.recording import Recording
from ttycade.store.records import Placing
from ttycade.store.store import Store
from ttycade.widgets.choices import cycled
from ttycade.widgets.dialog import explained
from ttycade.widgets.page import sentence

CUT_OFF = "cut off"  # the note that names a game which ended while its link was dead
NOTE_SECONDS = 1.0
ANSWERS = {"again": Answer.AGAIN, "handicaps": Answer.HANDICAPS, "leave": Answer.LEAVE}


async def show(user: User, game: LiveGame, gameplay: Gameplay) -> Start | Answer:
    match, speaker, store = game.match, user.preferences.speaker, user.store
    path, alone = store.paths.replay(match.header.id), len(match.seats) == 1
    seat = min(gameplay.layouts)
    restart_keys = gameplay.layouts[seat].get("restart", ("r",))
    offers = await _contest_offers(user, game, gameplay) | _offers(game, gameplay)
    scene = Results(match, gameplay.seats, gameplay.view, offers, restart_keys)
    judged = trio.Event()

    def display(verdict: Verdict) -> None:
        scene.set_verdict(verdict)
        user.session.redraw()

    async def show_verdict() -> None:
        """The place or the rating, once the indexer has stored the game."""
        if judged.is_set():
            return
        verdict = Verdict("") if alone else _series(gameplay, game.series_after())
        if verdict.text:
            display(verdict)
        if fault := await store.games.why_not_stored(match.header.id):
            display(verdict._replace(text=f"{verdict.text} {sentence(fault)}".strip()))
            if not await store.games.stored(match.header.id):
                return
        if not alone:
            text = f"{verdict.text} {await _rating_text(store, gameplay)}"
            verdict = verdict._replace(text=text.strip())
        elif match.stakes.contest:
            verdict = await attempts.verdict(user, match.header)
        elif game.mode.rankings:
            verdict = await _placing(store, game.recording)
        display(verdict)
        judged.set()
        if verdict.record:
            speaker.effect("record")

    speaker.effect("over")
    once: list[Task] = [partial(_note_if_cut_off, user, match)]
    while (answer := await user.show(scene, show_verdict, *once)) not in (*ANSWERS, "next"):
        once, ended_ms = [], match.people_out_ms or match.simulation.now_ms
        async with explained(user.session):
            if answer in attempts.ANSWERS:
                if start := await attempts.follow(user, match, answer):
                    return start
                continue
            if answer == "retry" and match.spec.timed:
                return OwnBranch(path, retry.seconds_back(ended_ms), ranking.RETRIED, seat)
            if answer == "retry":
                place = await user.compute(retry.moves_back, path, ended_ms)
                return OwnBranch(path, place, ranking.RETRIED, seat)
            screen = review if answer == "review" else watch
            if taken_over := await screen(user, path, own_seats=gameplay.seats):
                return OwnBranch(path, taken_over.place, taken_over.reason, taken_over.seat)
    return _next_ticked(user, match) if answer == "next" else ANSWERS[answer]


async def _contest_offers(user: User, game: LiveGame, gameplay: Gameplay) -> dict[str, Offer]:
    if game.match.stakes.contest:
        return attempts.offers(game.match.header, gameplay.view)
    with contextlib.suppress(UserError):
        if game.match.stakes.leaderboard and await user.store.players.has_company(user.account):
            return {"c": Offer("challenge", "challenge")}
    return {}


def _offers(game: LiveGame, gameplay: Gameplay) -> dict[str, Offer]:
    """By key."""
    match, mode, series, offers = game.match, game.mode, game.series_after(), {}
    if match.header.contest and not match.header.unranked:  # its seed is still a secret
        return {"v": Offer("watch", "watch")}
    is_one_sided = series and series.is_one_sided(match.simulation.teams)
    if is_one_sided and any(option.handicap for option in mode.options):
        offers["h"] = Offer("handicaps", "handicaps")
    if (
        match.simulation.now_ms if match.spec.timed else match.recorder.inputs
    ) and not match.remote:
        offers["t"] = Offer("retry", retry.label(match.spec))
    if mode.ticked and len(match.seats) == 1 and gameplay.seats:
        offers["x"] = Offer("next", f"next {mode.ticked}")
    if match.spec.review:
        offers["m"] = Offer("review", "review")
    return offers | {"v": Offer("watch", "watch")}


def _next_ticked(user: User, match: Match) -> NewGame:
    """The same game with the next value of its ticked option. The menu moves on to it too."""
    spec, played = match.spec, match.simulation.setup
    setup, options = RoomSetup.of(spec, played, 1), shared_options(spec, played)
    for row in rows.option_rows(setup):
        if isinstance(row.id, Option) and row.id.name == setup.mode.ticked:
            options[row.id.name] = value = cycled(rows.menu_values(row.id), row.value, 1)
            last_choices.remember(user, setup, row, value)
    return NewGame(spec, 1, options)


async def _note_if_cut_off(user: User, match: Match) -> None:
    """If nothing is heard from the player after the end, they may play on at their next login."""
    connection, over_at = user.session.connection, trio.current_time()
    by_timer = match.recorder.last_input_ms < match.simulation.now_ms and not match.stopped
    if (
        connection.silence() is None
        or not (user.account and by_timer)
        or match.remote
        or match.header.contest
    ):
        return

    async def note(replay: str) -> None:
        with trio.move_on_after(NOTE_SECONDS, shield=True), contextlib.suppress(UserError):
            await user.store.players.note(user.account or "", CUT_OFF, replay)

    def unheard() -> bool:
        return (connection.silence() or 0) >= trio.current_time() - over_at

    await note(match.header.id)
    try:
        while unheard():
            await trio.sleep(NOTE_SECONDS)
    finally:
        if not unheard():
            await note("")


def standing_text(series: Series, names: Sequence[str], teams: Teams = ()) -> str:
    firsts = [side[0] for side in sides(teams, range(len(names)))]
    wins, called = (
        [series.wins[at] for at in firsts],
        [side_name(teams, names, at) for at in firsts],
    )
    if len(wins) == 1:
        return f"Wins together: {wins[0]}."
    if len(wins) == 2 and any(teams):  # "Team 1 2 - 0" would be hard to read
        score = f"{called[0]}: {wins[0]}, {called[1]}: {wins[1]}."
    elif len(wins) == 2:
        score = f"{called[0]} {wins[0]} - {wins[1]} {called[1]}."
    else:
        leaders = sorted(zip(wins, called, strict=True), key=lambda pair: -pair[0])
        score = f"Wins: {', '.join(f'{name} ({count})' for count, name in leaders if count)}."
    if series.winners:
        return f"{side_name(teams, names, series.winners[0])} wins the series! {score}"
    return f"{score} First to {series.first_to}." if series.first_to else score


def _series(gameplay: Gameplay, series: Series | None) -> Verdict:
    header, teams = gameplay.match.header, gameplay.match.simulation.teams
    parts = [standing_text(series, header.names, teams)] if series and any(series.wins) else []
    parts += [f"Unranked: {ranking.BOT}."] if any(header.bots) else []
    return Verdict(" ".join(parts), bool(series and set(series.winners) & set(gameplay.seats)))


async def _rating_text(store: Store, gameplay: Gameplay) -> str:
    """For a player of a match on a host: their new rating, or why there is none."""
    match = gameplay.match
    if not (match.remote and gameplay.seats) or any(match.header.bots):
        return ""
    try:
        changes = await store.scores.rating_changes(match.header.id)
    except UserError as error:
        return sentence(error)
    if not changes:
        return "Not rated: the match could not be stored."
    seats = [seat for seat in gameplay.seats if match.header.accounts[seat]] or gameplay.seats
    rated = [(match.header.names[seat], changes[seat]) for seat in seats]
    if len(gameplay.seats) > 1 and (rated := [each for each in rated if not each[1].unrated]):
        return " ".join(f"{name}: rating {new.rating} ({new.change:+})." for name, new in rated)
    rating, change, unrated = changes[min(seats)]
    return f"Not rated: {unrated}." if unrated else f"Rating {rating} ({change:+})."


async def _placing(store: Store, recording: Recording) -> Verdict:
    placing, note = await recording.result()
    if placing is None:
        return Verdict(note and sentence(note))
    text, best = f"Number {placing.rank} in {placing.leaderboard.title}", placing.previous_best
    if not placing.personal_best:
        return Verdict(f"{text}{_margin(placing, best, ': {} short of your best')}.")
    if placing.rank > 1:
        return Verdict(f"PERSONAL BEST{_margin(placing, best, ' by {}')}! {text}.", record=True)
    beaten = None
    with contextlib.suppress(UserError):  # it is a record, whatever the last one was
        runners_up = (await store.scores.standings(placing.leaderboard, None, 1, 1)).scores
        beaten = runners_up[0].value if runners_up else None
    return Verdict(f"NEW RECORD{_margin(placing, beaten, ' by {}')}! {text}.", record=True)


def _margin(placing: Placing, other: int | None, words: str) -> str:
    """How far the result is from another, if there is one and they differ."""
    if other is None or not (gap := abs(placing.value - other)):
        return ""
    return words.format(placing.leaderboard.gap_text(gap))
