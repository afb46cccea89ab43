"""Watching a replay, from which the viewer may take over, and racing one."""

from functools import partial
from pathlib import Path

from ttycade import ranking
from ttycade.arcade.playing import replay_memory
from ttycade.arcade.playing.starts import Branch, NewGame, with_consent_to_unrank
from ttycade.arcade.user import User
from ttycade.engine import catalog
from ttycade.replay.timeline import Survey
from ttycade.runtime.replay_jobs import survey_file
from ttycade.viewer.viewer import view_replay


async def watch(user: User, path: Path, survey: Survey | None = None) -> Branch | None:
    """Returns the game to play if they took over."""
    with replay_memory.watching(path, user.address):
        survey = survey or await user.compute(survey_file, path)
        place = await view_replay(user.session, survey, user.settings)
    return place and Branch(path, place, ranking.TAKEN_OVER)


async def watch_stored(user: User, replay: str) -> Branch | None:
    path = await _viewable(user, replay)
    return await watch(user, path) if path else None


async def race_stored(user: User, game: str, replay: str) -> NewGame | None:
    path = await _viewable(user, replay)
    if path and user.store.hosted:
        replay_memory.require_short(path)
    return NewGame(catalog.find(game), race=path) if path else None


async def _viewable(user: User, replay: str) -> Path | None:
    return await with_consent_to_unrank(
        user, partial(user.store.games.viewable, replay, user.account)
    )
