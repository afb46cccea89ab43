"""From a wish to play to a table that is ready."""

import os
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from ttycade.arcade.ghost import Ghost
from ttycade.arcade.starts import Branch, Continue, NewGame, Outside, Start
from ttycade.arcade.table import Table
from ttycade.arcade.visit import Visit
from ttycade.config.settings import personal_options
from ttycade.engine.bots import bot_of, name_of
from ttycade.engine.options import Setup
from ttycade.engine.resolve import mode_named, resolve
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.files import Appender
from ttycade.replay import resuming
from ttycade.replay.playback import load, read_bytes
from ttycade.replay.records import Header
from ttycade.replay.timeline import Timeline, survey_file
from ttycade.store import daily, library


async def open_table(visit: Visit, start: Start) -> tuple[Table, Ghost | None]:
    services = visit.services
    await services.settled(visit.account)
    if isinstance(start, Continue):
        return await Table.continued(services, start.replay), None
    if isinstance(start, Outside):
        return await _outside(visit, start.path), None
    await make_room(visit)
    if isinstance(start, Branch):
        return Table.branched(services, await _branch(visit, start)), None
    if start.race:
        return await _race(visit, start, start.race)
    if start.daily:
        return await _daily(visit, start), None
    return Table.new(services, start.spec, new_header([visit], start), start.record), None


async def make_room(visit: Visit) -> None:
    services = visit.services
    if services.hosted:
        quota_kb = services.limits["player_storage_kb" if visit.account else "guest_storage_kb"]
        account = visit.account or ""
        if not await services.write(library.make_room, services.paths, account, quota_kb * 1024):
            raise UserError(f"your replays fill the limit of {quota_kb} KB: delete some in Replays")


def new_header(visits: Sequence[Visit], start: NewGame) -> Header:
    """`visits` has one for each keyboard."""
    spec = start.spec
    seed = int.from_bytes(os.urandom(daily.SEED_BYTES)) if start.seed is None else start.seed
    names = [visit.name for visit in visits] + [start.second_name]
    accounts = [visit.account for visit in visits] + [None]
    bots: list[str | None] = [None] * start.players
    if start.bot:
        bot_of(spec)
        bots[-1], names[start.players - 1] = start.bot, name_of(start.bot)
    return Header.new(
        spec,
        _setup(visits, start, seed),
        names=tuple(names[: start.players]),
        accounts=tuple(accounts[: start.players]),
        bots=tuple(bots),
        unranked=None if start.seed is None else "the seed was chosen",
    )


def again(table: Table, start: Start | None = None) -> NewGame:
    """Another game like this one."""
    spec, header = table.match.spec, table.match.header
    if not isinstance(start, NewGame):
        options, players = _rules_of(spec, header.setup), header.setup.players
        return NewGame(spec, players, options, bot=header.bots[-1], second_name=header.names[-1])
    if start.record and start.record.is_file():  # each game gets a file of its own
        stem = re.sub(r"\+[0-9]+$", "", start.record.stem)
        numbered = (start.record.with_stem(f"{stem}+{number}") for number in count(1))
        return start._replace(record=next(path for path in numbered if not path.exists()))
    return start


def _rules_of(spec: GameSpec, setup: Setup) -> dict[str, object]:
    """The options, less those that each player brings along."""
    personal = personal_options(spec)
    return {name: value for name, value in setup.options.items() if name not in personal}


def _setup(visits: Sequence[Visit], start: NewGame, seed: int) -> Setup:
    """Each seat's personal options come from its player's settings, unless they were given."""
    spec, given = start.spec, {name.strip().lower(): value for name, value in start.options.items()}
    for option in mode_named(spec, given.get("mode", spec.modes[0].name)).options:
        if option.personal:
            values = (str(visit.settings.personal(spec, option)) for visit in visits)
            given.setdefault(option.name, ",".join(values))
    return resolve(spec, seed, start.players, given)


async def _branch(visit: Visit, start: Branch) -> resuming.Resumption:
    workers = visit.services.workers
    header = await workers.compute(resuming.header_of, start.path)
    players = header.setup.players
    changes: dict[str, Any] = {
        "names": (visit.name, *header.names[1:]),
        "accounts": (visit.account, None)[:players],
        "bots": (None, *header.bots[1:]),
        "unranked": start.reason,
    }
    return await workers.compute(resuming.from_place, start.path, start.place, changes)


async def _outside(visit: Visit, path: Path) -> Table:
    """The file is continued where it is. Unless it is a copy of one of ours, it is unranked."""
    services, replay = visit.services, load(path)
    own = services.paths.replay(replay.header.id)
    if own.exists() and own.samefile(path):
        return await Table.continued(services, own.stem)
    if own.exists() and read_bytes(own) == read_bytes(path):
        return await Table.continued(services, own.stem, path)
    resuming.from_end(path)  # refuses a finished game, even one that was ended by choice
    place = resuming.Place(replay.end_ms, len(replay.times))
    changes = {
        "accounts": (visit.account, None)[: replay.header.setup.players],
        "unranked": "it was continued from a file",
    }
    copy = await services.workers.compute(resuming.from_place, path, place, changes)
    return Table.branched(services, copy, Appender(path, replay.whole_bytes))


async def _race(visit: Visit, start: NewGame, path: Path) -> tuple[Table, Ghost]:
    timeline = Timeline(await visit.services.workers.compute(survey_file, path))
    rival, spec = timeline.replay.header, timeline.spec
    if rival.setup.players > 1 or spec is not start.spec:
        raise UserError(f"that replay is not of a solo game of {start.spec.id}: race one that is")
    options = {**start.options, **_rules_of(spec, rival.setup)}
    header = new_header([visit], start._replace(options=options, seed=rival.setup.seed))
    setup = header.setup._replace(rules_version=rival.setup.rules_version)
    header = header._replace(setup=setup, unranked="it was a race with a ghost", daily=rival.daily)
    return Table.new(visit.services, spec, header, start.record), Ghost(timeline)


async def _daily(visit: Visit, start: NewGame) -> Table:
    services, game, day = visit.services, start.spec.id, daily.today()
    seed = await services.workers.wait_for("disk", daily.seed, services.paths, game, day)
    header = new_header([visit], start._replace(seed=seed))._replace(unranked=None, daily=day)
    if account := visit.account:
        first = await services.write(daily.begin, account, game, day, header.id)
        if first != header.id:
            if not await services.read(daily.has_played, services.paths, account, game, day):
                return await Table.continued(services, first)
            header = header._replace(unranked="only the first attempt at a daily game is ranked")
    return Table.new(services, start.spec, header, start.record)
