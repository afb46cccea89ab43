"""The ways that a game can begin, and the recording that each leads to."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ttycade import ranking
from ttycade.arcade.user import User
from ttycade.config.settings import personal_options
from ttycade.engine.bots import bot_of, name_of
from ttycade.engine.options import Setup
from ttycade.engine.resolve import mode_named, resolve
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.gameplay.ghost import Ghost
from ttycade.match.match import Match
from ttycade.replay.records import Header
from ttycade.replay.resuming import Place
from ttycade.replay.timeline import Timeline
from ttycade.rooms.lobby import Entrant, LiveGame
from ttycade.rooms.series import USUAL_LENGTH
from ttycade.runtime.replay_jobs import survey_file
from ttycade.runtime.ticker import Ticker
from ttycade.store.recording import Recording
from ttycade.store.store import Store


class NewGame(NamedTuple):
    spec: GameSpec
    players: int = 1
    options: Mapping[str, object] = {}
    seed: int | None = None
    bot: str | None = None
    second_name: str = "Player 2"
    daily: bool = False
    race: Path | None = None
    record: Path | None = None
    unranked: str | None = None
    people: int | None = None
    """How many play at this keyboard, in the first seats. Bots take the others."""
    first_to: int = USUAL_LENGTH


class Continue(NamedTuple):
    replay: str


class ContinueFile(NamedTuple):
    path: Path


class Branch(NamedTuple):
    """Play on from a place in a replay, as a new game that is unranked for this reason."""

    path: Path
    place: Place
    reason: str


Start = NewGame | Continue | ContinueFile | Branch


async def begin(store: Store, user: User, start: Start) -> tuple[Recording, Ghost | None]:
    """The caller must close the recording."""
    games = store.games
    match start:
        case Continue(replay):
            return await games.resume(replay), None
        case ContinueFile(path):
            return await games.resume_file(path, user.account), None
        case Branch(path, place, reason):
            return await games.branch(path, place, reason, user.name, user.account), None
        case NewGame(race=Path() as path):
            return await _race(store, user, start, path)
    header = new_header([entrant(user, start.spec)], start)
    return await (games.daily if start.daily else games.start)(
        start.spec, header, start.record
    ), None


def live_game(user: User, recording: Recording, wins: tuple[int, ...], *, remote: bool) -> LiveGame:
    match = Match(recording.recorder, recording.held, unranked=recording.unranked, remote=remote)
    return LiveGame(Ticker(match, user.workers), lambda: recording.disk_error, wins)


def entrant(user: User, spec: GameSpec) -> Entrant:
    settings, options = user.preferences.settings, personal_options(spec)
    personal = {name: settings.personal(spec, option) for name, option in options.items()}
    return Entrant(user.name, user.account, personal)


def new_header(entrants: Sequence[Entrant], start: NewGame) -> Header:
    """`entrants` has one for each keyboard. Options that were given win over their own."""
    spec, given = start.spec, {name.strip().lower(): value for name, value in start.options.items()}
    for option in mode_named(spec, given.get("mode", spec.modes[0].name)).options:
        if option.personal:
            given.setdefault(option.name, ",".join(str(e.personal[option.name]) for e in entrants))
    seed = int.from_bytes(os.urandom(ranking.SEED_BYTES)) if start.seed is None else start.seed
    names = [each.name for each in entrants] + [start.second_name]
    accounts = [each.account for each in entrants] + [None]
    bots: list[str | None] = [None] * start.players
    if start.bot:
        bot_of(spec)
        bots[-1], names[start.players - 1] = start.bot, name_of(start.bot)
    return Header.new(
        spec,
        resolve(spec, seed, start.players, given),
        names=tuple(names[: start.players]),
        accounts=tuple(accounts[: start.players]),
        bots=tuple(bots),
        unranked=start.unranked or (None if start.seed is None else ranking.CHOSEN_SEED),
    )


def again(match: Match, start: Start) -> NewGame:
    """Another game like this one."""
    spec, header = match.spec, match.header
    if not isinstance(start, NewGame):
        options, players = shared_options(spec, header.setup), header.setup.players
        return NewGame(spec, players, options, bot=header.bots[-1], second_name=header.names[-1])
    if start.record and start.record.is_file():  # each game gets a file of its own
        stem = re.sub(r"\+[0-9]+$", "", start.record.stem)
        numbered = (start.record.with_stem(f"{stem}+{number}") for number in count(1))
        return start._replace(record=next(path for path in numbered if not path.exists()))
    return start


def shared_options(spec: GameSpec, setup: Setup) -> dict[str, object]:
    """The options, less those that each player brings along."""
    personal = personal_options(spec)
    return {name: value for name, value in setup.options.items() if name not in personal}


async def _race(store: Store, user: User, start: NewGame, path: Path) -> tuple[Recording, Ghost]:
    timeline = Timeline(await user.workers.compute(survey_file, path))
    rival, spec = timeline.replay.header, timeline.spec
    if rival.setup.players > 1 or spec.id != start.spec.id:
        raise UserError(f"that replay is not of a solo game of {start.spec.id}: race one that is")
    options = {**start.options, **shared_options(spec, rival.setup)}
    start = start._replace(options=options, seed=rival.setup.seed, unranked=ranking.GHOST_RACE)
    header = new_header([entrant(user, spec)], start)
    setup = header.setup._replace(rules_version=rival.setup.rules_version)
    header = header._replace(setup=setup, daily=rival.daily)
    return await store.games.start(spec, header, start.record), Ghost(timeline)
