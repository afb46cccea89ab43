"""What was really played, to hold the data folder to at the end."""

import contextlib
import logging
from collections import Counter
from unittest.mock import patch

from tests.support.data_folders import Folder
from ttycade.arcade import playing, starts
from ttycade.ranking import leaderboards_for
from ttycade.replay.playback import load, play
from ttycade.replay.records import ReplayError
from ttycade.runtime.background import log
from ttycade.store.game_store import GameStore


class Audit(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.tally = Counter()
        self._games = {}  # by replay, the last that played it
        self._deleted, self._crashes = set(), []

    def emit(self, record):
        self._crashes.append(record.exc_info[1] if record.exc_info else None)

    @contextlib.contextmanager
    def installed(self):
        live_game, delete = starts.live_game, GameStore.delete

        def noted_live_game(*arguments, **options):
            game = live_game(*arguments, **options)
            self._games[game.ticker.match.header.id] = game
            return game

        def noted_delete(games, replay, account):
            self._deleted.add(replay)
            return delete(games, replay, account)

        with (
            patch.object(starts, "live_game", noted_live_game),
            patch.object(playing, "live_game", noted_live_game),
            patch.object(GameStore, "delete", noted_delete),
            patch.multiple(log, handlers=[self], propagate=False),
        ):
            yield

    def check_log(self):
        for crash in self._crashes:
            raise AssertionError(f"crash: only logged: {crash!r}") from crash

    def check_folder(self, paths):
        """With the disk in order again, do what the next start would, and look at the result."""
        for path in paths.replays.iterdir():
            if (game := self._games.get(path.stem)) and not game.disk_error():
                _verify(path, game.ticker.match.simulation)
                self.tally["replays verified"] += 1
        with contextlib.closing((folder := Folder(paths.data)).database):
            folder.catch_up()
            rows = folder.read(
                lambda sql: sql.execute("SELECT replay, board, merit FROM scores").fetchall()
            )
        listed = {(replay, board): merit for replay, board, merit in rows}
        for replay, game in self._games.items():
            self._count(game)
            # A game that the disk still refused when it ended is lost, and the player is told.
            if replay not in self._deleted and not game.disk_error():
                earned = _scores_of(game)
                found = {board: merit for (one, board), merit in listed.items() if one == replay}
                assert found == earned, f"score: {replay} earned {earned}, but has {found}"
                self.tally["scores listed"] += bool(earned)

    def _count(self, game):
        match, header = game.ticker.match, game.ticker.match.header
        company = "bot" if any(header.bots) else "solo" if len(header.names) == 1 else "two"
        company = "remote" if all(header.accounts) and company == "two" else company
        self.tally[f"{'finished' if match.over else 'left'} {header.game} {company}"] += 1
        self.tally["daily games"] += bool(header.daily)
        if game.ticker.match.unranked:
            self.tally[f"unranked: {game.ticker.match.unranked}"] += 1


def _scores_of(game):
    simulation = game.ticker.match.simulation
    if game.ticker.match.unranked or not game.ticker.match.over:
        return {}
    facts = {**simulation.game.facts()[0], "time": simulation.now_ms}
    return {
        board.key: board.merit(facts[board.ranking])
        for board in leaderboards_for(
            simulation.spec, simulation.setup, game.ticker.match.header.daily
        )
        if board.ranking != "time" or facts.get("won")
    }


def _verify(path, live):
    try:
        again = play(load(path))
    except ReplayError as error:
        raise AssertionError(f"replay: {path.name}: {error}") from None
    assert again.result() == live.result(), f"replay: {path.name} is not the game that was played"
