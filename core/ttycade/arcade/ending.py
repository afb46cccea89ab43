"""What happens when a game is over."""

import contextlib
from collections.abc import Mapping, Sequence
from functools import partial

import trio

from ttycade import ranking
from ttycade.arcade import retry
from ttycade.arcade.starts import Branch, Start
from ttycade.arcade.user import User
from ttycade.engine.resolve import mode_named
from ttycade.errors import UserError
from ttycade.gameplay.gameplay import Gameplay
from ttycade.gameplay.results import Offer, Results, Verdict
from ttycade.rooms.series import Series
from ttycade.runtime.session import Session, Task
from ttycade.store.recording import Recording
from ttycade.store.records import Placing
from ttycade.store.store import Store
from ttycade.widgets.dialog import explained
from ttycade.widgets.page import sentence

CUT_OFF = "cut off"  # the note that names a game which ended while its link was dead
NOTE_SECONDS = 1.0


async def after_game(
    session: Session,
    store: Store,
    user: User,
    gameplay: Gameplay,
    recording: Recording | None,
    *beside: Task,
    series: Series | None = None,
    extra: Mapping[str, str] = {},
) -> Start | str:
    """Shows the results. Returns "again", "leave", another game to play, or a word of `extra`.

    `series` has this game counted, and `extra` goes by key. A remote match comes with no recording.
    """
    match, speaker = gameplay.match, user.preferences.speaker
    path = store.paths.replay(match.header.id)
    end_ms, timed = match.simulation.now_ms, match.spec.timed
    offers = {key: Offer(word, word) for key, word in extra.items()}
    if (end_ms if timed else match.recorder.inputs) and not match.remote:
        offers["t"] = Offer("retry", retry.label(timed))
    mode, alone = mode_named(match.spec, match.header.setup.mode), len(match.seats) == 1
    if mode.ticked and alone and gameplay.seats:
        offers["x"] = Offer("next", f"next {mode.ticked}")
    offers["v"] = Offer("watch", "watch")
    restart_keys = gameplay.layouts[min(gameplay.layouts)].get("restart", ("r",))
    scene = Results(match, gameplay.seats, gameplay.view, offers, restart_keys)

    judged = trio.Event()

    def show(verdict: Verdict) -> None:
        scene.set_verdict(verdict)
        session.redraw()

    async def judge() -> None:
        if judged.is_set():
            return
        games, replay = store.games, match.header.id
        verdict = Verdict("") if alone else _series(gameplay, series)
        show(verdict)
        if fault := await games.why_not_stored(replay):
            show(verdict._replace(text=f"{verdict.text} {sentence(fault)}".strip()))
            if not await games.stored(replay):
                return
        if not alone:
            text = f"{verdict.text} {await _rating_text(store, gameplay)}"
            verdict = verdict._replace(text=text.strip())
        elif recording and mode.rankings:
            verdict = await _placing(store, recording)
        show(verdict)
        judged.set()
        if verdict.record:
            speaker.effect("record")

    speaker.effect("over")
    once: list[Task] = [partial(_note_if_cut_off, session, store, user, gameplay)]
    while (answer := await session.show(scene, judge, *once, *beside)) in ("watch", "retry"):
        from ttycade.arcade.replays import watch  # not loaded before a game's first screen

        once = []
        async with explained(session):
            if answer == "watch":
                if start := await watch(session, user, path):
                    return start
            elif timed:
                return Branch(path, retry.seconds_back(end_ms), ranking.RETRIED)
            else:
                place = await user.workers.compute(retry.moves_back, path, who=user.who)
                return Branch(path, place, ranking.RETRIED)
    if answer == "next":
        from ttycade.arcade.game_choice import next_challenge  # not needed before a game

        return next_challenge(user, match.spec, match.simulation.setup)
    return answer


async def _note_if_cut_off(session: Session, store: Store, user: User, gameplay: Gameplay) -> None:
    """If nothing is heard from the player after the end, they may play on at their next login."""
    match, connection, over_at = gameplay.match, session.connection, trio.current_time()
    by_timer = match.recorder.last_input_ms < match.simulation.now_ms and not match.stopped
    if connection.silence() is None or not (user.account and by_timer) or match.remote:
        return

    async def note(replay: str) -> None:
        with trio.move_on_after(NOTE_SECONDS, shield=True), contextlib.suppress(UserError):
            await store.players.note(user.account or "", CUT_OFF, replay)

    def unheard() -> bool:
        return (connection.silence() or 0) >= trio.current_time() - over_at

    await note(match.header.id)
    try:
        while unheard():
            await trio.sleep(NOTE_SECONDS)
    finally:
        if not unheard():
            await note("")


def standing_text(series: Series, names: Sequence[str]) -> str:
    wins = series.wins
    if len(wins) == 2:
        score = f"{names[0]} {wins[0]} - {wins[1]} {names[1]}."
    else:
        leaders = sorted(zip(wins, names, strict=True), key=lambda pair: -pair[0])
        score = f"Wins: {', '.join(f'{name} ({count})' for count, name in leaders if count)}."
    if series.winner is not None:
        return f"{names[series.winner]} wins the series! {score}"
    return f"{score} First to {series.first_to}." if series.first_to else score


def _series(gameplay: Gameplay, series: Series | None) -> Verdict:
    header = gameplay.match.header
    parts = [standing_text(series, header.names)] if series and any(series.wins) else []
    parts += [f"Unranked: {ranking.BOT}."] if any(header.bots) else []
    return Verdict(" ".join(parts), series is not None and series.winner in gameplay.seats)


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
    rating, change, unrated = changes[min(gameplay.seats)]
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
    in_seconds = placing.leaderboard.ranking == "time" and gap < 60_000
    seconds = f"{gap / 1000:.{2 if gap >= 10 else 3}f} s"
    return words.format(seconds if in_seconds else placing.leaderboard.text(gap))
