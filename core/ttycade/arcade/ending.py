"""What happens when a game is over."""

import contextlib
from functools import partial

import trio

from ttycade import ranking
from ttycade.arcade.starts import Branch, Start
from ttycade.arcade.user import User
from ttycade.errors import UserError
from ttycade.gameplay.gameplay import Gameplay
from ttycade.gameplay.results import Answer, Results, Verdict
from ttycade.replay.resuming import Place
from ttycade.rooms.lobby import LiveGame
from ttycade.runtime.session import Session, Task
from ttycade.store.recording import Recording
from ttycade.store.store import Store
from ttycade.widgets.dialog import explained
from ttycade.widgets.page import sentence

RETRY_MS = 5000
CUT_OFF = "cut off"  # the note that names a game which ended while its link was dead
NOTE_SECONDS = 1.0


def wins_after(game: LiveGame) -> tuple[int, ...]:
    match = game.ticker.match
    winner = match.simulation.outcome and match.simulation.outcome.winner
    wins = game.wins or (0,) * len(match.seats)
    return tuple(count + (winner == seat) for seat, count in enumerate(wins))


async def show_results(
    session: Session,
    store: Store,
    user: User,
    game: LiveGame,
    gameplay: Gameplay,
    recording: Recording | None,
) -> Start | Answer:
    """Returns "again", "leave", or another game to play. A remote match comes with no recording."""
    match, speaker = gameplay.match, user.preferences.speaker
    path, end_ms = store.paths.replay(match.header.id), match.simulation.now_ms
    offers: list[Answer] = ["retry", "watch"] if end_ms and not match.remote else ["watch"]
    scene = Results(match, gameplay.seats, gameplay.view, offers)

    async def judge() -> None:
        alone = recording and len(match.seats) == 1
        scene.set_verdict(
            verdict := await _placing(recording) if recording and alone else _tally(game)
        )
        session.redraw()
        if verdict.record:
            speaker.effect("record")

    speaker.effect("over")
    beside: list[Task] = [judge, partial(_note_if_cut_off, session, store, user, gameplay)]
    while (answer := await session.show(scene, *beside)) == "watch":
        from ttycade.arcade.replays import watch  # not loaded before a game's first screen

        beside = []
        async with explained(session):
            if start := await watch(session, user, path):
                return start
    if answer == "retry":
        place = Place(end_ms - RETRY_MS) if end_ms >= RETRY_MS else Place(0, inputs=0)
        return Branch(path, place, ranking.RETRIED)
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


def _tally(game: LiveGame) -> Verdict:
    match, wins = game.ticker.match, wins_after(game)
    why = f". Unranked: {match.unranked}." if any(match.header.bots) else ""
    return Verdict(f"{match.header.names[0]} {wins[0]} - {wins[1]} {match.header.names[1]}{why}")


async def _placing(recording: Recording) -> Verdict:
    placing, note = await recording.result()
    if placing is None:
        return Verdict(note and sentence(note))
    text = f"Number {placing.rank} on the board for {placing.leaderboard.title}."
    if placing.personal_best:
        text = f"{'NEW RECORD' if placing.rank == 1 else 'PERSONAL BEST'}! {text}"
    return Verdict(text, placing.personal_best)
