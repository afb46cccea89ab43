"""The ways that a game at one keyboard can start, and the recording that each leads to."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import count
from pathlib import Path
from typing import TypeVar

from ttycade import ranking
from ttycade.arcade.user import User
from ttycade.config.settings import personal_options
from ttycade.contests import Contest
from ttycade.engine import catalog
from ttycade.engine.bots import FILLING_LEVEL
from ttycade.engine.options import Setup
from ttycade.engine.resolve import keyboard_seats, mode_named, resolve
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.gameplay.ghost import Ghost
from ttycade.match.match import Match
from ttycade.replay.records import Header
from ttycade.replay.resuming import Place
from ttycade.replay.timeline import Timeline
from ttycade.rooms.headers import new_header
from ttycade.rooms.room import Entrant, bot_entrant
from ttycade.rooms.series import USUAL_LENGTH
from ttycade.runtime.replay_jobs import survey_file
from ttycade.store.recording import Recording
from ttycade.store.records import WouldUnrankError
from ttycade.widgets.dialog import confirm
from ttycade.widgets.page import sentence

T = TypeVar("T")
SECOND_NAME = "Player 2"


@dataclass(frozen=True)
class NewGame:
    spec: GameSpec
    players: int = 1
    options: Mapping[str, object] = field(default_factory=dict)
    seed: int | None = None
    bot: str | None = None
    second_name: str = SECOND_NAME
    """Unless they have signed in."""
    daily: bool = False
    """It is their attempt at today's daily, whichever that is when it begins."""
    contest: Contest | None = None
    race: Path | None = None
    record: Path | None = None
    unranked: str | None = None
    people: int | None = None
    """How many play at this keyboard. Bots take the other seats."""
    first_to: int = USUAL_LENGTH
    seats: Sequence[int] = (0, 1)
    """The user's and the second player's. They keep those of a match that they took over."""
    fresh_seed: int | None = None
    """The one that its first frame was drawn from, if that came early. It is for one game only."""


@dataclass(frozen=True)
class Continue:
    replay: str


@dataclass(frozen=True)
class ContinueFile:
    path: Path


@dataclass(frozen=True)
class Branch:
    """Play on from a place in a replay, as a new game that is unranked for this reason."""

    path: Path
    place: Place
    reason: str
    seat: int = 0
    """The one that they take over."""


class OwnBranch(Branch):
    """A branch of the game that they have just played, which is theirs even if they are a guest."""


Start = NewGame | Continue | ContinueFile | Branch


class Answer(Enum):
    """What can be chosen on a game's results, besides another `Start`."""

    AGAIN = auto()
    HANDICAPS = auto()
    LEAVE = auto()


async def begin(user: User, start: Start) -> tuple[Recording, Ghost | None]:
    """The caller must close the recording."""
    games, partner = user.store.games, user.beside.account if user.beside else None
    match start:
        case Continue(replay):
            return await games.resume(replay, [user.account, partner or user.account]), None
        case ContinueFile(path):
            return await games.resume_file(path, user.account), None
        case OwnBranch(path, place, reason, seat):
            people = user.name, user.account, partner
            return await games.branch_own(path, place, reason, *people, seat), None
        case Branch(path, place, reason, seat):
            return await games.branch(path, place, reason, user.name, user.account, seat), None
        case NewGame(race=Path() as path):
            return await _race(user, start, path)
    if contest := await _todays_daily(user, start) if start.daily else start.contest:
        header = _header(user, replace(start, options={**start.options, **contest.options}))
        return await user.store.contests.attempt(contest, header, start.record), None
    return await games.start(start.spec, _header(user, start), start.record), None


def attempt_at(contest: Contest) -> NewGame:
    return NewGame(catalog.find(contest.game), options=contest.options, contest=contest)


async def with_consent_to_unrank(user: User, call: Callable[[], Awaitable[T]]) -> T | None:
    """Make a call that may show what comes next in an open game of theirs, and so unrank it.

    If it would, they are asked first. Returns None if they keep the game ranked.
    """
    try:
        return await call()
    except WouldUnrankError as error:
        question, replay, account = sentence(error), error.replay, error.account
    answers = "Unrank it", "Keep it ranked"
    if not await confirm(user.session, "Unrank it?", question, *answers, safe=False):
        return None
    await user.store.games.unrank(replay, account)
    return await call()


def keyboard_entrants(user: User, start: NewGame) -> list[Entrant]:
    """Who is in each seat of a game on one screen."""
    spec, seats, people = start.spec, start.players, start.people
    if people is None:
        at_hand = keyboard_seats(
            spec, mode_named(spec, _given(start).get("mode", spec.modes[0].name))
        )
        people = min(seats - 1, 1) if start.bot else min(seats, at_hand)
    if people < seats and not spec.bot:
        raise UserError(f"{spec.id} has no bot to take the other seats: play it in a host's room")
    second = user.beside or Entrant(start.second_name, is_second=True)
    here = dict(zip(start.seats, [Entrant(user.name, user.account), second][:people], strict=False))
    level = start.bot or FILLING_LEVEL
    entrants = [here.get(at) or bot_entrant(level, at, seats) for at in range(seats)]
    if seats == 1:  # a bot's game is filed under whoever watched it
        entrants[0].account = user.account
    for entrant in entrants:
        entrant.personal = (entrant.settings or user.settings).handling(spec)
    return entrants


def keyboard_seats_in(match: Match, name: str) -> list[int]:
    """The seats of its people. If one keyboard cannot hold them all, only `name` plays."""
    people = [seat for seat, bot in enumerate(match.header.bots) if not bot]
    mode = mode_named(match.spec, match.header.setup.mode)
    if len(people) <= keyboard_seats(match.spec, mode):
        return people
    return [next((seat for seat in people if match.header.names[seat] == name), people[0])]


def again(user: User, match: Match, start: Start) -> NewGame:
    """Another game like this one."""
    spec, header = match.spec, match.header
    if not isinstance(start, NewGame):
        options, players = shared_options(spec, header.setup), header.setup.players
        bot, people = next(filter(None, header.bots), None), keyboard_seats_in(match, user.name)
        people.sort(key=lambda seat: not (user.account and header.accounts[seat] == user.account))
        new = NewGame(spec, players, options, bot=bot, people=len(people), seats=people)
        if len(people) < 2 or (isinstance(start, Branch) and not isinstance(start, OwnBranch)):
            return new  # the other person in a replay that was taken over is not here
        return replace(new, second_name=header.names[people[1]])
    start = replace(start, fresh_seed=None)
    if start.daily or start.contest:  # there is only one attempt
        options = {**start.options, **shared_options(spec, header.setup)}
        start = replace(start, options=options, daily=False, contest=None)
    if start.record and start.record.is_file():  # each game gets a file of its own
        stem = re.sub(r"\+[0-9]+$", "", start.record.stem)
        numbered = (start.record.with_stem(f"{stem}+{number}") for number in count(1))
        return replace(start, record=next(path for path in numbered if not path.exists()))
    return start


def shared_options(spec: GameSpec, setup: Setup) -> dict[str, object]:
    """The options, less those that each player brings along."""
    personal = personal_options(spec)
    return {name: value for name, value in setup.options.items() if name not in personal}


def _given(start: NewGame) -> dict[str, object]:
    return {name.strip().lower(): value for name, value in start.options.items()}


def _header(user: User, start: NewGame) -> Header:
    entrants = keyboard_entrants(user, start)
    header = new_header(start.spec, _given(start), entrants, start.seed, start.fresh_seed)
    return header._replace(unranked=start.unranked or header.unranked)


async def _todays_daily(user: User, start: NewGame) -> Contest:
    """Raises UserError if they asked for another set-up, on which their attempt would be spent."""
    daily = await user.store.contests.daily(start.spec)
    given = {**daily.options, **_given(start)}
    if mode_named(start.spec, given["mode"]).name == daily.mode:
        asked = resolve(start.spec, options=given)
        if all(asked.text(name) == value for name, value in daily.options.items()):
            return daily
    raise UserError(f"today's daily is {daily.game_text}: leave out the other options")


async def _race(user: User, start: NewGame, path: Path) -> tuple[Recording, Ghost]:
    timeline = Timeline(await user.compute(survey_file, path))
    rival, spec = timeline.replay.header, timeline.spec
    await user.store.games.require_closed(rival.contest)
    if rival.setup.players > 1 or spec.id != start.spec.id:
        raise UserError(f"that replay is not of a solo game of {start.spec.id}: race one that is")
    options = {**start.options, **shared_options(spec, rival.setup)}
    start = replace(start, options=options, seed=rival.setup.seed, unranked=ranking.GHOST_RACE)
    header = _header(user, start)
    setup = header.setup._replace(rules_version=rival.setup.rules_version)
    header = header._replace(setup=setup)
    return await user.store.games.start(spec, header, start.record), Ghost(timeline)
