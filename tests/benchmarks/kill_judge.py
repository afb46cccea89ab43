"""What must be true of a data folder after kill -9, given what the screens had shown.

It goes by the replay files, by what is listed, and by the processes that are running.
"""

import contextlib
import os
from collections import Counter
from pathlib import Path

from tests.support.hosting import until
from tests.support.recordings import play
from ttycade.config import reading
from ttycade.contests import is_challenge
from ttycade.replay.playback import load
from ttycade.store import admin, clock

SETTINGS = '# Not to be lost\n[players.somebody]\ntheme = "light"\n'
RIVAL, TEAMS = "rival", ("ann", "bob", "cy", "di")


class Judge:
    def __init__(self, folder):
        self._folder, self.headers, self.games = folder, {}, {}
        self._files = {}

    def read_replays(self):
        """Those that have changed. None may have gone, or lost its end or a key."""
        paths = {each.stem: each for each in self._folder.paths.replays.glob("*.replay")}
        assert set(self.games) <= set(paths), "a replay was lost"
        changed = []
        for replay, path in paths.items():
            if (data := path.read_bytes()) != self._files.get(replay, b""):
                old, new = self._files.get(replay, b""), load(path)
                assert data.startswith(old), f"{replay} lost records"
                self._files[replay] = data[: new.whole_bytes]
                self.headers[replay], self.games[replay] = new.header, play(new)
                changed.append(replay)
        begun = Counter((h.contest, h.accounts) for h in self.headers.values() if h.contest)
        assert max(begun.values(), default=1) == 1, "an attempt was given twice"
        return changed

    def fact(self, replay, name):
        return self.games[replay].game.facts()[0][name]

    def check_shown(self, replay, name, shown, screen):
        """`shown` is the highest value of that fact that reached the screen."""
        kept = self.fact(replay, name)
        assert kept >= shown, f"{name}: {shown} shown, {kept} kept"
        assert self.games[replay].outcome or "Play again?" not in screen, "the end was lost"
        if "Saved to" in screen:
            query = "SELECT count(*) FROM slots WHERE replay = ? AND moves >= ?"
            assert self._folder.read(lambda sql: sql.row(query, replay, shown)[0]), "no slot"

    def check_settings(self):
        text = self._folder.paths.config.read_text()
        assert text.startswith(SETTINGS) and reading.parse_text(text).players

    def check_processes(self):
        until(lambda: not self.processes())

    def processes(self):
        """Those that were started on this data folder, and their workers."""
        wanted, found = f"\0TTYCADE_HOME={self._folder.paths.data}\0".encode(), []
        for path in Path("/proc").glob("[0-9]*/environ"):
            with contextlib.suppress(OSError):
                found += [int(path.parent.name)] * (wanted in b"\0" + path.read_bytes())
        return [pid for pid in found if pid != os.getpid()]

    def drafts(self):
        return {path.name for path in self._folder.paths.data.rglob(".*.draft")}

    def check_index(self):
        """After what any start does. Returns the numbers of things that were checked."""
        folder = self._folder
        faults = [each for each in folder.catch_up() if each.fault and each.replay in self.games]
        folder.ask(lambda store: store.contests.settle())
        self.read_replays()
        check = folder.read(lambda sql: sql.column("PRAGMA integrity_check"))
        assert not faults and check == ["ok"] and not list(folder.paths.data.glob("*damaged*"))
        listed = {each for each in folder.read(admin.replays_of) if not is_challenge(each)}
        assert listed == set(self.games), f"listed, or else played: {listed ^ set(self.games)}"
        ended = [self.headers[replay] for replay, game in self.games.items() if game.outcome]
        solo = {each.id for each in ended if each.game == "2048" and not each.contest}
        assert set(folder.listed()) == solo, "a score is not listed"
        teams = [each for each in ended if each.setup.players > 1]
        for each in teams:
            assert folder.scores.rating_changes(each.id), "a match has no result"
        rated = sum(each.accounts == TEAMS for each in teams)
        assert self._rated("tetris") == dict.fromkeys(TEAMS if rated else (), rated)
        return {"finished games": len(solo), "team matches": len(teams)} | self._check_contests()

    def _rated(self, game):
        return {each.account: each.matches for each in self._folder.scores.ratings(game, 100)}

    def _check_contests(self):
        attempts, closed = {}, Counter()
        for header in self.headers.values():
            if header.contest:
                attempts.setdefault(header.contest, {})[header.accounts[0]] = header.id
        told = Counter(e.target.id for e in self._folder.news.visible(None) if "closed" in e.kind)
        for contest, replays in attempts.items():

            async def table(store, contest=contest):
                return await store.contests.table(await store.contests.find(contest, RIVAL), RIVAL)

            found = self._folder.ask(table)
            assert {each.account: each.replay for each in found.standings} == replays, contest
            has_closed = found.contest.closes <= clock.now()
            for each in found.standings:
                assert each.finished == bool(self.games[each.replay].outcome) >= has_closed, contest
                if each.finished and (found.own or has_closed):
                    assert each.value == self.fact(each.replay, "score"), contest
            contested = has_closed and len(replays) > 1
            assert told[contest] == contested, f"{contest} was announced {told[contest]} times"
            closed[found.contest.kind] += contested
        assert self._rated("2048").get(RIVAL, 0) == closed["challenge"], "challenges rated"
        return {"attempts": sum(map(len, attempts.values())), "contests settled": closed.total()}
