"""What was really played and who was shown what, to hold the data folder to at the end."""

import contextlib
import logging
from collections import Counter
from unittest.mock import patch

from tests.support.data_folders import Folder
from tests.support.recordings import play
from ttycade.engine.resolve import mode_named, rankings_of
from ttycade.match.match import Match
from ttycade.ranking import leaderboards_for
from ttycade.replay.playback import load
from ttycade.replay.records import ReplayError
from ttycade.replay.timeline import Timeline
from ttycade.runtime.background import log
from ttycade.store.games import Games
from ttycade.store.recording import Recording


class Audit(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.tally = Counter()
        self.matches, self._recordings = {}, {}  # by replay, the last that played it
        self._played_into = {}  # by replay, the recording of that match
        self._deleted, self._crashes = set(), []
        self._looks = []  # the replays that were opened, or branched from, in order
        self._unfair = []

    def emit(self, record):
        self._crashes.append(record.exc_info[1] if record.exc_info else None)

    @contextlib.contextmanager
    def installed(self):
        def recording_made(recording, *_, **__):
            earlier = self._recordings.get(recording.id)
            if earlier and earlier.disk_error:  # its end is lost: scores.md admits this case
                self._looks = [h for h in self._looks if h.id != recording.id]
            self._recordings[recording.id] = recording
            header = recording.recorder.header
            if header.unranked and not header.daily:
                self._looks.append(header)
            seen = any(
                (h.game, h.setup.seed) == (header.game, header.setup.seed) for h in self._looks
            )
            if seen and not (recording.unranked or header.daily):
                self._unfair.append(recording.id)

        def match_made(match, recorder, *_, **__):
            recording = self._recordings.get(match.header.id)
            if recording and recording.recorder is recorder:
                self.matches[recording.id], self._played_into[recording.id] = match, recording

        with (
            _after(Recording, "__init__", recording_made),
            _after(Match, "__init__", match_made),
            _after(Timeline, "__init__", lambda line, *_: self._looks.append(line.replay.header)),
            _after(Games, "delete", lambda _, replay, account: self._deleted.add(replay)),
            patch.multiple(log, handlers=[self], propagate=False),
        ):
            yield

    def check_log(self):
        assert not self._unfair, f"fairness: {self._unfair} is ranked, but its future was shown"
        for crash in self._crashes:
            raise AssertionError(f"crash: only logged: {crash!r}") from crash

    def check_sent_to_client(self, header, playing):
        """A replay gives away its seed. `playing` is the match that the client's player is in."""
        match = self.matches[header.id]
        self.tally["games run by a client"] += 1
        secret = header.daily or not match.spec.timed or match.spec.hidden_information
        assert not secret, f"fairness: a client was sent the seed of {header.id}"
        assert match is playing or match.unranked, f"fairness: a watcher was sent {header.id}"

    def check_folder(self, paths):
        """With the disk in order again, do what the next start would, and look at the result."""
        # A game that the disk still refused when it ended is lost, and the player is told.
        whole = {id: m for id, m in self.matches.items() if not self._played_into[id].disk_error}
        for path in paths.replays.iterdir():
            if path.stem in whole:
                _verify(path, whole[path.stem].simulation)
                self.tally["replays verified"] += 1
        with contextlib.closing((folder := Folder(paths.data)).database):
            folder.catch_up()
            query = "SELECT replay, board, merit FROM scores"
            rows = folder.read(lambda sql: sql.execute(query).fetchall())
        for replay, match in whole.items():
            self._count(match)
            if replay not in self._deleted:
                earned = _scores_of(match)
                found = {board: merit for one, board, merit in rows if one == replay}
                assert found == earned, f"score: {replay} earned {earned}, but has {found}"
                self.tally["scores listed"] += bool(earned)

    def _count(self, match):
        header, seats = match.header, len(match.seats)
        company = "solo" if seats == 1 else "two" if seats == 2 else "many"
        company = "remote" if match.remote and seats == 2 else company
        self.tally[f"{'finished' if match.over else 'left'} {header.game} {company}"] += 1
        self.tally[f"mode {header.game} {header.setup.mode}"] += 1
        self.tally["games with a bot"] += any(header.bots)
        self.tally["games of more than two"] += seats > 2
        self.tally["daily games"] += bool(header.daily)
        if match.unranked:
            self.tally[f"unranked: {match.unranked}"] += 1


def _after(owner, name, note):
    original = getattr(owner, name)

    def noted(*arguments, **options):
        answer = original(*arguments, **options)
        note(*arguments, **options)
        return answer

    return patch.object(owner, name, noted)


def _scores_of(match):
    simulation, header = match.simulation, match.header
    if match.unranked or not match.over:
        return {}
    facts = {**simulation.game.facts()[0], "time": simulation.now_ms}
    rankings = rankings_of(mode_named(match.spec, header.setup.mode))
    leaderboards = leaderboards_for(match.spec, simulation.setup, header.daily)
    return {
        leaderboard.key: facts[ranking.fact] * (-1 if ranking.lowest_first else 1)
        for ranking, leaderboard in zip(rankings, leaderboards, strict=True)
        if facts.get("won") or not ranking.needs_win
    }


def _verify(path, live):
    try:
        again = play(load(path))
    except ReplayError as error:
        raise AssertionError(f"replay: {path.name}: {error}") from None
    assert again.result() == live.result(), f"replay: {path.name} is not the game that was played"
