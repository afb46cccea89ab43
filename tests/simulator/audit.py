"""What was really played, to hold the data folder to at the end."""

import contextlib
import logging
from collections import Counter
from unittest.mock import patch

from ttycade.arcade.services import Services, log
from ttycade.arcade.table import Table
from ttycade.replay.playback import load, play
from ttycade.replay.records import ReplayError
from ttycade.store import indexing, library
from ttycade.store.boards import boards_for
from ttycade.store.database import Database


class Audit(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.tally = Counter()
        self._tables = {}  # by replay, the last that played it
        self._deleted, self._crashes = set(), []

    def emit(self, record):
        self._crashes.append(record.exc_info[1] if record.exc_info else None)

    @contextlib.contextmanager
    def installed(self):
        running, write = Table.running, Services.write

        def noted_running(table):
            self._tables[table.id] = table
            return running(table)

        def noted_write(services, change, *arguments):
            if change is library.discard:
                self._deleted.add(arguments[1])
            return write(services, change, *arguments)

        with (
            patch.object(Table, "running", noted_running),
            patch.object(Services, "write", noted_write),
            patch.multiple(log, handlers=[self], propagate=False),
        ):
            yield

    def check_log(self):
        for crash in self._crashes:
            raise AssertionError(f"crash: only logged: {crash!r}") from crash

    def check_folder(self, paths):
        """With the disk in order again, do what the next start would, and look at the result."""
        for path in paths.replays.iterdir():
            if (table := self._tables.get(path.stem)) and not table.disk_error:
                _verify(path, table.match.simulation)
                self.tally["replays verified"] += 1
        with contextlib.closing(Database(paths)) as database:
            indexing.catch_up(database)
            rows = database.read(lambda sql: sql.execute("SELECT * FROM scores").fetchall())
        listed = {(replay, board): merit for replay, board, _, merit, _ in rows}
        for replay, table in self._tables.items():
            self._count(table)
            # A game that the disk still refused when it ended is lost, and the player is told.
            if replay not in self._deleted and not table.disk_error:
                earned = _scores_of(table)
                found = {board: merit for (one, board), merit in listed.items() if one == replay}
                assert found == earned, f"score: {replay} earned {earned}, but has {found}"
                self.tally["scores listed"] += bool(earned)

    def _count(self, table):
        match, header = table.match, table.match.header
        company = "bot" if any(header.bots) else "solo" if len(header.names) == 1 else "two"
        company = "remote" if all(header.accounts) and company == "two" else company
        self.tally[f"{'finished' if match.over else 'left'} {header.game} {company}"] += 1
        self.tally["daily games"] += bool(header.daily)
        if table.unranked:
            self.tally[f"unranked: {table.unranked}"] += 1


def _scores_of(table):
    simulation = table.match.simulation
    if table.unranked or not table.match.over:
        return {}
    facts = {**simulation.game.facts()[0], "time": simulation.now_ms}
    return {
        board.key: board.merit(facts[board.ranking])
        for board in boards_for(simulation.spec, simulation.setup, table.match.header.daily)
        if board.ranking != "time" or facts.get("won")
    }


def _verify(path, live):
    try:
        again = play(load(path))
    except ReplayError as error:
        raise AssertionError(f"replay: {path.name}: {error}") from None
    assert again.result() == live.result(), f"replay: {path.name} is not the game that was played"
