"""A file in results/ or contests/ with any contents, in a data folder that is then rebuilt.

The arcade must pass over the file, or else be able to show all that it took from it.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import trio

from tests.support.data_folders import BOARD
from ttycade import contests
from ttycade.config import reading
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.remote import commands
from ttycade.site import content
from ttycade.store import contest_files, results
from ttycade.store.gateway import InlineWorkers
from ttycade.store.index import attempts, rows
from ttycade.store.paths import Paths
from ttycade.store.records import Entry
from ttycade.store.results import Attempt, Details, MatchResult, Result, Seat
from ttycade.store.store import open_store

REPLAY, CONTEST, PLAYED = "2048-20250102-0", "challenge-0", contests.start_of("2025-01-02")


def result_file(data):
    with tempfile.TemporaryDirectory() as home:
        (paths := Paths.under(Path(home))).results.mkdir()
        paths.result(REPLAY).write_bytes(data)
        if not results.load(paths, REPLAY):
            raise UserError("it is passed over")
        trio.run(_rebuild_and_show, paths, CONTEST_FILES[0], {})


def contest_file(data):
    with tempfile.TemporaryDirectory() as home:
        trio.run(_rebuild_and_show, Paths.under(Path(home)), data, _ATTEMPTS)


async def _rebuild_and_show(paths, contest, games):
    paths.contests.mkdir()
    (paths.contests / f"{CONTEST}.json").write_bytes(contest)
    async with open_store(paths, reading.Config(), InlineWorkers(), hosted=True) as store:
        write = store._gateway.write
        await write(lambda sql: [rows.put(sql, *game) for game in games.items()])
        await store.admin.rebuild(lambda *_: None)
        if not (found := await write(lambda sql: sql.column("SELECT id FROM contests"))):
            raise UserError("it is passed over")
        try:
            await _show(store, found)
        except UserError as error:
            raise AssertionError("a file was taken, and then spoils what is shown") from error
    assert {path.parent for path in paths.data.rglob("*.json")} <= {paths.contests, paths.results}


async def _show(store, contest_ids):
    for command in ("contests", "scores", "news", "replays"):
        for line in (command, f"{command} --json"):
            printing, parameters = commands.parse(line)
            async for text in printing.output()(store, "ann", **parameters):
                text.encode()
    for each in contest_ids:
        table = await store.contests.table(await store._gateway.read(attempts.contest, each), "ann")
        "".join((*map(table.value_text, table.rows), table.contest.name, table.contest.mode))
    await store.contests.waiting("ann")
    await store.contests.streak("ann")
    await store.scores.head_to_head("ann")
    await content.gather(store)


def _entry(account, replay=REPLAY, players=1):
    kind = "2048", "standard", "", "", players, "finished", None
    return Entry(replay, account, account.title(), *kind, 24, None, 900, PLAYED, 300)


def _saved(result):
    with tempfile.TemporaryDirectory() as home:
        results.save(paths := Paths.under(Path(home)), REPLAY, result)
        return paths.result(REPLAY).read_bytes()


def _contest(kind, closes=PLAYED + 9, **fields):
    contest = contests.new(CONTEST, kind, catalog.find("2048"), {}, PLAYED, closes)
    return contest_files.encoded(replace(contest, **fields)).encode()


_NAMES = "ann", "bob", "cy", "di"
_ATTEMPTS = {
    name: Result([_entry(name, name)], {}, Attempt(CONTEST, {BOARD: score}))
    for score, name in enumerate(_NAMES[:2], 5)
}
_SEATS = [Seat(name, name, 1 + n // 2, 1 << n, 1 + n // 2) for n, name in enumerate(_NAMES)]
_MATCH = MatchResult("2048", PLAYED, None, True, _SEATS)
RESULT_FILES = [
    _saved(Result([_entry("ann")], {BOARD: 24}, None, Details({"Score": "24"}, {"goal": 8}))),
    _saved(Result([_entry("ann")], {}, Attempt(CONTEST, {BOARD: 24}))),
    _saved(Result([_entry("ann")], {}, Attempt("daily-2048-2025-01-02", {BOARD: 24}))),
    _saved(Result([_entry(name, players=4) for name in _NAMES], {}, match=_MATCH)),
]
CONTEST_FILES = [
    _contest("challenge", entrants=_NAMES, declined=("cy",), lines={"ann": "hello"}),
    _contest("challenge", 4e9, entrants=_NAMES[:3]),
    _contest("cup", cup="cup-0", cup_name="Winter cup", round=1),
    _contest("daily", settled=True),
]
