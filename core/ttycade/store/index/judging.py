"""Judging a replay file. A score is listed only here, so only once it has re-simulated."""

import contextlib
from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from ttycade import ranking
from ttycade.engine import catalog
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.files import Appender
from ttycade.graphics.text import duration, printable
from ttycade.replay.codec import encode_mark
from ttycade.replay.playback import load, play
from ttycade.replay.records import EVERYBODY, VERSION, Header, Replay
from ttycade.store import headers
from ttycade.store.paths import Paths
from ttycade.store.records import LARGEST, Entry, StorageError
from ttycade.store.results import Attempt, Details, MatchResult, Result, Seat

LONGEST_OPTION = 64  # that is kept of a won game; a whole starting position is not


class Summary(NamedTuple):
    """What a replay file comes to by today's rules, or else its fault."""

    replay: str
    result: Result = Result([], {})
    fault: str | None = None
    retry: bool = False
    """The fault may pass: a game that is not installed, say."""
    soon: bool = False
    """The fault is this machine's, and is worth another try while the program runs."""
    faulty_bytes: Mapping[str, int] = {}
    """The size of a file with a lasting fault, for each account that it counts against."""
    title: str = ""
    """Its game's."""
    public: bool = False
    """It is a match that everybody may watch."""

    @property
    def is_open(self) -> bool:
        return any(entry.status != "finished" for entry in self.result.entries)

    def dated(self, played: float | None) -> "Summary":
        if played is None:
            return self
        entries = [entry._replace(played=played) for entry in self.result.entries]
        match = self.result.match and self.result.match._replace(played=played)
        return self._replace(result=self.result._replace(entries=entries, match=match))


def summarise(paths: Paths, replay_id: str) -> Summary:
    """Play the replay again, to find its result. It can take seconds, so a worker runs it."""
    path = paths.replay(replay_id)
    if paths.result(replay_id).exists() and not path.exists():
        return Summary(replay_id)
    spec = None
    with contextlib.suppress(OSError, UserError):  # the header may be all that can be read
        spec = catalog.find(headers.read(path)[0].get("game"))
    try:
        replay = load(path)
        if replay.header.id != replay_id:  # or a copy would be listed beside its original
            raise UserError(f"it is not under its own name, {replay.header.id}.replay")
        spec = spec or catalog.for_replay(replay.header.game)
        result = _result(path, replay, play(replay, spec))
        public = replay.header.audience == EVERYBODY
        return Summary(replay_id, result, title=spec.title, public=public)
    except Exception as error:  # the game may be what crashed; that must not stop the others
        fault = str(error) if isinstance(error, UserError) else repr(error)
        try:
            fields, _ = headers.read(path)
            size = path.stat().st_size if fields else 0
        except OSError:
            return Summary(replay_id, fault=fault, retry=True, soon=True)
        if (soon := isinstance(error, MemoryError | OSError)) or not _can_judge(fields, spec):
            return Summary(replay_id, fault=fault, retry=True, soon=soon)
        owners = list(filter(None, headers.by_seat(fields, "accounts"))) or [""]
        return Summary(replay_id, fault=fault, faulty_bytes=dict.fromkeys(owners, size))


def _can_judge(fields: dict[str, Any], spec: GameSpec | None) -> bool:
    """Whether a fault is the file's own, as all that it needs is installed.

    Only then does a game lose its rows. Otherwise they stay, and it is tried again later.
    """

    def newer(name: str, known: int) -> bool:
        return isinstance(fields.get(name), int) and fields[name] > known

    if newer("version", VERSION):
        return False
    if not isinstance(fields.get("game"), str):
        return True
    return spec is not None and not newer("rules", spec.rules_version)


def _result(path: Path, replay: Replay, simulation: Simulation) -> Result:
    header, seats = replay.header, simulation.game.facts()
    spec, setup, written = simulation.spec, simulation.setup, path.stat().st_mtime
    stakes = ranking.stakes(spec, header, setup, replay.unranked())
    unranked = stakes.unranked
    status = ranking.status_of(header, simulation.outcome is not None, replay.marks)
    values = {}
    if status == "finished" and stakes.leaderboard:
        scored = ranking.values(spec, setup, seats[0], simulation.now_ms)
        values = {leaderboard: storable(value) for leaderboard, value in scored.items()}
        unranked = None if values else ranking.GOAL_MISSED
    since_ms, since = replay.clock_marks()[-1]
    played = (since + timedelta(milliseconds=simulation.now_ms - since_ms)).timestamp()
    if abs(written - played) < 2:
        played = written  # the same moment, but exact enough to put two quick games in order
    alone = setup.players == 1
    players = {account: header.accounts.index(account) for account in header.accounts if account}
    entries = [
        Entry(
            replay=header.id,
            account=account,
            name=printable(header.names[seat]),
            game=header.game,
            mode=setup.mode,
            difficulty=str(setup.options.get("difficulty", "")),
            daily=header.daily or "",
            players=header.setup.players,
            status=status,
            unranked=unranked,
            score=storable(seats[seat]["score"]),
            level=storable(level) if isinstance(level := seats[seat].get("level"), int) else None,
            ms=simulation.now_ms,
            played=played,
            bytes=replay.whole_bytes,
        )
        for account, seat in (players or {"": 0}).items()
    ]
    details = _details(header, simulation) if alone and status == "finished" and players else None
    match = None if alone else _match(replay, simulation, path, played)
    attempt = Attempt(header.contest, values) if header.contest and not header.unranked else None
    if attempt:  # somebody may have seen its pieces, so only a daily's own leaderboards list it
        day = header.daily
        values = {each._replace(daily=day): value for each, value in values.items()} if day else {}
    return Result(entries, values, attempt, details, match)


def _details(header: Header, simulation: Simulation) -> Details:
    facts, now_ms = simulation.game.facts()[0], simulation.now_ms
    figures = {"Score": str(facts["score"]), "Time": duration(now_ms, precise=True)}
    with contextlib.suppress(Exception):  # a fault in what a game shows must not cost a score
        shown = simulation.game.figures(0, now_ms)
        figures |= {printable(label): printable(str(text)) for label, text in shown.items()}
    options = simulation.setup.options.items()
    short = {name: value for name, value in options if len(str(value)) <= LONGEST_OPTION}
    return Details(figures, short if facts.get("won") and not any(header.bots) else None)


def _match(replay: Replay, simulation: Simulation, path: Path, played: float) -> MatchResult:
    header = replay.header._replace(accounts=tuple(headers.players(headers.read(path)[0])))
    places: Sequence[int | None] = [None] * len(header.names)
    if (outcome := simulation.outcome) is not None:
        by_winner = [1 if outcome.winner in (seat, None) else 2 for seat in range(len(places))]
        places = simulation.places() or by_winner
    seats = [
        Seat(
            account or "",
            printable(name),
            place,
            _shared_keyboard(header, seat),
            simulation.teams[seat],
        )
        for seat, (account, name, place) in enumerate(
            zip(header.accounts, header.names, places, strict=False)
        )
    ]
    game = simulation.spec, header, simulation.setup, replay.unranked()
    began = simulation.now_ms > 0 or len(replay.times) > 0
    unrated = ranking.why_unrated(*game) or (None if began else ranking.NOT_BEGUN)
    # A match from before audiences was in the head-to-head records whatever its seed.
    listed = ranking.stakes(*game).head_to_head or (
        header.audience is None and any(header.accounts)
    )
    return MatchResult(header.game, played, unrated, listed, seats)


def _shared_keyboard(header: Header, seat: int) -> int:
    """A bit for each other seat at this one's keyboard."""
    return sum(1 << other for other in set(header.beside(seat)) - {seat})


def storable(value: int) -> int:
    return max(-LARGEST, min(value, LARGEST))


def mark_records_lost(paths: Paths, replay_id: str) -> None:
    """The game was played further than its file goes, so its player knows what comes next."""
    replay = load(path := paths.replay(replay_id))
    file = Appender(path, replay.whole_bytes)
    file.write(encode_mark(0, "unranked", ranking.RECORDS_LOST))
    file.close()
    if file.error:
        raise StorageError(f"the replay could not be written ({file.error})")
