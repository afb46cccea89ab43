"""Watching or reviewing a replay, from which the viewer may take over, and racing one."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from ttycade import lazy, ranking
from ttycade.arcade.playing import replay_memory
from ttycade.arcade.playing.starts import Branch, NewGame, with_consent_to_unrank
from ttycade.arcade.user import User
from ttycade.engine import catalog
from ttycade.replay.resuming import Place
from ttycade.replay.timeline import Survey
from ttycade.runtime.replay_jobs import survey_file
from ttycade.viewer.mistakes import seats_to_review
from ttycade.viewer.review import show_review
from ttycade.viewer.viewer import view_replay
from ttycade.widgets.dialog import explained

with lazy.imports():
    from ttycade.arcade.playing import exporting


async def watch(
    user: User, path: Path, survey: Survey | None = None, own_seats: Collection[int] = ()
) -> Branch | None:
    """Returns the game to play if they took over. Only a guest needs to give `own_seats`."""
    with replay_memory.watching(path, user.address):
        survey = survey or await user.compute(survey_file, path)
        accounts = survey.replay.header.accounts
        own = own_seats or [at for at, each in enumerate(accounts) if each and each == user.account]
        open_review = partial(_review, user, path, survey, own)

        async def export(now_ms: int) -> None:
            await exporting.show(user, path, survey, now_ms)

        chosen = await view_replay(user.session, survey, user.settings, open_review, export)
    if not isinstance(chosen, Place):
        return chosen
    await user.store.games.require_closed(survey.replay.header.contest)
    return Branch(path, chosen, ranking.TAKEN_OVER, min(own, default=0))


async def review(user: User, path: Path, own_seats: Collection[int]) -> Branch | None:
    """Returns the game to play if they try again from a mistake."""
    with replay_memory.watching(path, user.address):
        return await _review(user, path, await user.compute(survey_file, path), own_seats)


async def _review(
    user: User, path: Path, survey: Survey, own_seats: Collection[int]
) -> Branch | None:
    seats = seats_to_review(survey.replay.header, own_seats)
    compute = partial(user.compute, pool="reviews")
    async with explained(user.session):
        await user.store.games.require_closed(survey.replay.header.contest)
        mistake = await show_review(user.session, survey, user.settings, seats, user.name, compute)
        if mistake:
            return Branch(path, mistake.retry, ranking.TAKEN_OVER, mistake.seat)
    return None


async def watch_stored(user: User, replay: str) -> Branch | None:
    watchable = partial(user.store.games.watchable, replay, user.account)
    path = await with_consent_to_unrank(user, watchable)
    return await watch(user, path) if path else None


async def race_stored(user: User, game: str, replay: str) -> NewGame | None:
    viewable = partial(user.store.games.viewable, replay, user.account)
    path = await with_consent_to_unrank(user, viewable)
    if path and user.store.hosted:
        replay_memory.require_short(path)
    return NewGame(catalog.find(game), race=path) if path else None
