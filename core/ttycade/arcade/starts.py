"""The ways that a game can begin, and the recording that each leads to."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ttycade import ranking
from ttycade.arcade.user import GAMES_TO_LEARN, User
from ttycade.config.settings import personal_options
from ttycade.engine.bots import FILLING_LEVEL
from ttycade.engine.options import Setup
from ttycade.engine.resolve import keyboard_seats, mode_named, resolve
from ttycade.engine.spec import GameSpec, Mode
from ttycade.errors import UserError
from ttycade.gameplay.gameplay import Gameplay
from ttycade.gameplay.ghost import Ghost
from ttycade.match.match import Match
from ttycade.match.pause_policy import at_one_screen, in_a_room
from ttycade.replay.records import EVERYBODY, Header
from ttycade.replay.resuming import Place
from ttycade.replay.timeline import Timeline
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.room import Entrant, bot_entrant
from ttycade.rooms.series import USUAL_LENGTH
from ttycade.runtime.replay_jobs import survey_file
from ttycade.runtime.session import Session
from ttycade.runtime.ticker import Ticker
from ttycade.runtime.workers import Workers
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
            return await games.resume(replay, [user.account]), None
        case ContinueFile(path):
            return await games.resume_file(path, user.account), None
        case Branch(path, place, reason):
            return await games.branch(path, place, reason, user.name, user.account), None
        case NewGame(race=Path() as path):
            return await _race(store, user, start, path)
    header = new_header(keyboard_entrants(user, start), start)
    new_game = games.daily if start.daily else games.start
    return await new_game(start.spec, header, start.record), None


def live_game(workers: Workers, recording: Recording, *, remote: bool) -> LiveGame:
    header, spec = recording.recorder.header, recording.recorder.simulation.spec
    policy = in_a_room(header) if remote else at_one_screen(spec, header)
    match = Match(recording.recorder, policy, recording.marks, recording.held)
    return LiveGame(Ticker(match, workers, recording.path), lambda: recording.disk_error)


def gameplay(
    session: Session, user: User, game: LiveGame, seats: Sequence[int], ghost: Ghost | None = None
) -> Gameplay:
    """Key hints give way once they are known, unless a second player may not know them."""
    hints = len(seats) != 1 or user.games_played(game.ticker.match.spec.id) < GAMES_TO_LEARN
    preferences, ticker = user.preferences, game.ticker
    return Gameplay(
        session,
        preferences,
        ticker,
        seats,
        wins=game.wins,
        ghost=ghost,
        hints=hints,
        draw_elsewhere=user.draw_elsewhere,
    )


def handling(user: User, spec: GameSpec) -> dict[str, int]:
    """Their own values of the game's personal options."""
    settings, options = user.preferences.settings, personal_options(spec)
    return {name: settings.personal(spec, option) for name, option in options.items()}


def keyboard_entrants(user: User, start: NewGame) -> list[Entrant]:
    """Who is in each seat of a game on one screen: its people, and then bots."""
    spec, seats, people = start.spec, start.players, start.people
    if people is None:
        at_hand = keyboard_seats(spec, _mode_of(start))
        people = min(seats - 1, 1) if start.bot else min(seats, at_hand)
    if people < seats and not spec.bot:
        raise UserError(f"{spec.id} has no bot to take the other seats: play it in a host's room")
    entrants = [Entrant(user.name, user.account), Entrant(start.second_name)][:people]
    entrants += [bot_entrant(start.bot or FILLING_LEVEL, at, seats) for at in range(people, seats)]
    if seats == 1:  # a bot's game is filed under whoever watched it
        entrants[0].account = user.account
    for entrant in entrants:
        entrant.personal = handling(user, spec)
    return entrants


def new_header(entrants: Sequence[Entrant], start: NewGame) -> Header:
    """`entrants` has one for each seat. Options that were given win over their own."""
    spec, given = start.spec, _given(start)
    for option in _mode_of(start).options:
        if option.personal:
            own = (each.personal.get(option.name, option.default) for each in entrants)
            given.setdefault(option.name, ",".join(map(str, own)))
    fresh = ranking.long_seed(os.urandom(ranking.LONG_SEED_BYTES))
    return Header.new(
        spec,
        resolve(spec, fresh if start.seed is None else start.seed, start.players, given),
        names=tuple(each.name for each in entrants),
        accounts=tuple(each.account for each in entrants),
        bots=tuple(each.bot for each in entrants),
        unranked=start.unranked or (None if start.seed is None else ranking.CHOSEN_SEED),
        audience=EVERYBODY if len(entrants) > 1 else None,
    )


def keyboard_seats_in(match: Match) -> list[int]:
    """Those of its people. If one keyboard cannot hold them all, the others stand idle."""
    people = [seat for seat, bot in enumerate(match.header.bots) if not bot]
    mode = mode_named(match.spec, match.header.setup.mode)
    return people if len(people) <= keyboard_seats(match.spec, mode) else people[:1]


def again(match: Match, start: Start) -> NewGame:
    """Another game like this one."""
    spec, header = match.spec, match.header
    if not isinstance(start, NewGame):
        options, players = shared_options(spec, header.setup), header.setup.players
        bot, people = next(filter(None, header.bots), None), keyboard_seats_in(match)
        new = NewGame(spec, players, options, bot=bot, people=len(people))
        return new._replace(second_name=header.names[people[1]]) if len(people) > 1 else new
    if start.record and start.record.is_file():  # each game gets a file of its own
        stem = re.sub(r"\+[0-9]+$", "", start.record.stem)
        numbered = (start.record.with_stem(f"{stem}+{number}") for number in count(1))
        return start._replace(record=next(path for path in numbered if not path.exists()))
    return start


def shared_options(spec: GameSpec, setup: Setup) -> dict[str, object]:
    """The options, less those that each player brings along."""
    personal = personal_options(spec)
    return {name: value for name, value in setup.options.items() if name not in personal}


def _given(start: NewGame) -> dict[str, object]:
    return {name.strip().lower(): value for name, value in start.options.items()}


def _mode_of(start: NewGame) -> Mode:
    return mode_named(start.spec, _given(start).get("mode", start.spec.modes[0].name))


async def _race(store: Store, user: User, start: NewGame, path: Path) -> tuple[Recording, Ghost]:
    timeline = Timeline(await user.workers.compute(survey_file, path, who=user.who))
    rival, spec = timeline.replay.header, timeline.spec
    if rival.setup.players > 1 or spec.id != start.spec.id:
        raise UserError(f"that replay is not of a solo game of {start.spec.id}: race one that is")
    options = {**start.options, **shared_options(spec, rival.setup)}
    start = start._replace(options=options, seed=rival.setup.seed, unranked=ranking.GHOST_RACE)
    header = new_header(keyboard_entrants(user, start), start)
    setup = header.setup._replace(rules_version=rival.setup.rules_version)
    header = header._replace(setup=setup, daily=rival.daily)
    return await store.games.start(spec, header, start.record), Ghost(timeline)
