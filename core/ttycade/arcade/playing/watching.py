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


async def watch(user: User, path: Path, survey: Survey | None = None) -> Branch | None:
    """Returns the game to play if they took over."""
    with replay_memory.watching(path, user.address):
        survey = survey or await user.compute(survey_file, path)
        accounts = survey.replay.header.accounts
        own = [seat for seat, account in enumerate(accounts) if account and account == user.account]
        open_review = partial(_review, user, survey, own)

        async def export(now_ms: int) -> None:
            await exporting.show(user, path, survey, now_ms)

        place = await view_replay(user.session, survey, user.settings, open_review, export)
    if place:
        await user.store.games.require_closed(survey.replay.header.contest)
    return place and Branch(path, place, ranking.TAKEN_OVER)


async def review(user: User, path: Path, own_seats: Collection[int]) -> Branch | None:
    """Returns the game to play if they try again from a mistake."""
    with replay_memory.watching(path, user.address):
        place = await _review(user, await user.compute(survey_file, path), own_seats)
    return place and Branch(path, place, ranking.TAKEN_OVER)


async def _review(user: User, survey: Survey, own_seats: Collection[int]) -> Place | None:
    seats = seats_to_review(survey.replay.header, own_seats)
    compute = partial(user.compute, pool="reviews")
    async with explained(user.session):
        await user.store.games.require_closed(survey.replay.header.contest)
        return await show_review(user.session, survey, user.settings, seats, user.name, compute)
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
