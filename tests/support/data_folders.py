"""A data folder to put recorded games in, with no arcade around it."""

import contextlib
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import trio
from click.testing import CliRunner

from tests.support.programs import TTYCADE, strict
from ttycade.cli import app
from ttycade.config import reading
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.ranking import Leaderboard
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import EVERYBODY, Header, daily_id
from ttycade.store import admin, leases, players
from ttycade.store.database import Database
from ttycade.store.gateway import InlineWorkers
from ttycade.store.index import judging, storing
from ttycade.store.paths import Paths
from ttycade.store.store import open_store

BOARD = Leaderboard("2048", "standard", "", "score")
PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f"
_numbers = count(1)


def header_for(*names, game="2048", seed=1, options=None, **fields):
    """The spec and the header of a game by these players; None is a guest."""
    spec = catalog.find(game)
    if day := fields.pop("daily", None):
        fields["contest"] = daily_id(game, day)
    return spec, Header.new(
        spec,
        resolve(spec, seed, len(names), options),
        names=tuple(name or ("Player 2" if seat else "Guest") for seat, name in enumerate(names)),
        accounts=tuple(name and players.account_of(name) for name in names),
        **{"audience": EVERYBODY if len(names) > 1 else None} | fields,
    )


async def attempt(store, contest, name):
    _, header = header_for(name, game=contest.game, options=contest.options)
    return await store.contests.attempt(contest, header)


async def daily(store, name, game="2048"):
    """The player's attempt at today's."""
    return await attempt(store, await store.contests.daily(catalog.find(game)), name)


def change_2048(monkeypatch, goal=2048, **changes):
    """As its author might: the default of an option, or fields of its mode."""
    spec, find = catalog.find("2048"), catalog.find
    options = [replace(o, default=goal) if o.name == "goal" else o for o in spec.modes[0].options]
    changed = replace(spec, modes=[replace(spec.modes[0], options=options, **changes)])
    monkeypatch.setattr(catalog, "find", lambda game: changed if game == "2048" else find(game))


def move(recorder, moves=12):
    actions = list(recorder.simulation.spec.actions)[:4]
    for number in range(moves):
        recorder.apply(recorder.simulation.now_ms + bool(number), 0, actions[number % 4])


async def left(recording, moves=12):
    move(recording.recorder, moves)
    recording.close()
    await recording.closed()
    return recording


async def finished(recording, moves=12):
    move(recording.recorder, moves)
    recording.recorder.stop()
    recording.close()
    return await recording.result()


class Blocking:
    """One of a store's subjects, with methods that need no await."""

    def __init__(self, folder, subject):
        self._folder, self._subject = folder, subject

    def __getattr__(self, method):
        def call(*arguments):
            return self._folder.ask(
                lambda store: getattr(getattr(store, self._subject), method)(*arguments)
            )

        return call


class Folder:
    def __init__(self, home):
        self.paths = Paths.under(home)
        self.paths.prepare()
        self.database = Database(self.paths)
        self.read, self.write = self.database.read, self.database.write
        self.news = Blocking(self, "news")
        self.players, self.logins, self.games, self.scores, self.admin = (
            Blocking(self, name) for name in ("players", "logins", "games", "scores", "admin")
        )

    def store(self, **how):
        return open_store(self.paths, reading.load(self.paths.config), InlineWorkers(), **how)

    def record(self, *names, moves=12, end="stop", **how):
        """A pending game by these players. `end` may be a function or None."""
        (spec, fields), data = header_for(*names, **how), bytearray()
        move(recorder := Recorder.start(fields, spec, data.extend), moves)
        if end:
            recorder.stop() if end == "stop" else end(recorder)
        self.paths.replay(fields.id).write_bytes(data)
        leases.mark_pending(self.paths, [fields.id])
        return fields.id

    def play(self, *names, **how):
        """The same, indexed. Of two games, the later one is dated later."""
        replay = self.record(*names, **how)
        summary = judging.summarise(self.paths, replay)
        assert summary.fault is None
        self.write(storing.store, summary.dated(1e9 + next(_numbers)))
        (self.paths.pending / replay).unlink()
        return replay

    def ask(self, call, **how):
        """One call to a Store that uses this folder's connection. It works in async tests too."""

        async def main():
            async with open_store(self.paths, reading.Config(), InlineWorkers(), **how) as store:
                store._gateway.database = self.database
                return await call(store)

        with ThreadPoolExecutor(1) as thread:
            return thread.submit(trio.run, main).result()

    def catch_up(self):
        summaries = []
        self.ask(lambda store: store._indexer.catch_up(None, summaries.append))
        return summaries

    async def upgrade(self):
        """All that a program does at its start, with what it leaves for the background."""
        async with self.store() as store:
            await store._indexer.catch_up()
            await store._indexer.update_older_games()

    def rebuild(self):
        leases.mark_pending(self.paths, self.read(admin.replays_of))
        leases.mark_all_pending(self.paths)
        return {summary.replay: summary for summary in self.catch_up()}

    def report(self, *request):
        async def whole(store):
            return "".join([text async for text in store.scores.report(*request)])

        return self.ask(whole)

    def listed(self, board=BOARD, account=None):
        return [score.replay for score in self.scores.standings(board, account, 1000).scores]

    def games_of(self, account):
        query = "SELECT replay FROM games WHERE account = ? AND status != 'deleted'"
        return self.read(lambda sql: {replay for (replay,) in sql.execute(query, [account])})

    def add_slot(self, slot):
        self.write(lambda sql: sql.execute(f"INSERT INTO slots VALUES ({','.join('?' * 9)})", slot))

    def lose_database(self):
        self.database.close()
        for path in self.paths.data.glob("arcade.sqlite3*"):
            path.unlink()

    def damage(self, table):
        """Overwrite the first page of a table, or of an index, as a failing disk might."""
        self.database.close()
        with contextlib.closing(sqlite3.connect(self.paths.database)) as sql:
            sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            query = "SELECT rootpage FROM sqlite_master WHERE name = ?"
            (page,) = sql.execute(query, [table]).fetchone()
            (size,) = sql.execute("PRAGMA page_size").fetchone()
        with self.paths.database.open("r+b") as file:
            file.seek((page - 1) * size)
            file.write(b"\xff" * size)


def run(*arguments, stdin=None):
    """Run a command in this process, on the test's own data folder."""
    arguments = list(map(str, arguments))
    return CliRunner().invoke(app.ttycade, arguments, input=stdin, catch_exceptions=False).output


def ttycade(home, *arguments, stdin=""):
    """Run the real command on a data folder."""
    return subprocess.run(
        [*TTYCADE, *map(str, arguments)],
        env=strict({"TTYCADE_HOME": str(home), "LANG": "C.UTF-8"}),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=120,
    )
