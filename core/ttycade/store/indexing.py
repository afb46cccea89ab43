"""From a replay file to its rows. A score is listed only here, so only once it has re-simulated."""

import contextlib
import json
from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from ttycade import ranking
from ttycade.engine import catalog
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.graphics.text import duration, printable
from ttycade.ranking import Leaderboard
from ttycade.replay.playback import load, play
from ttycade.replay.records import VERSION, Header, Replay
from ttycade.store import daily, headers, leaderboards, library, matches
from ttycade.store.database import ADD_LOST_PLAYER, Sql, name_of
from ttycade.store.paths import Paths
from ttycade.store.records import Entry, SeatResult

LONGEST_OPTION = 64  # that is kept of a won game; a whole starting position is not
LARGEST = (1 << 63) - 1  # that SQLite holds


class Details(NamedTuple):
    """More of a finished solo game."""

    figures: dict[str, str]
    won_with: dict[str, int | str] | None
    """Its options, if a person won it."""


class Summary(NamedTuple):
    replay: str
    entries: list[Entry]
    values: dict[Leaderboard, int]
    fault: str | None = None
    retry: bool = False
    """The fault may pass: a game that is not installed, say."""
    attempt: bool = False
    """It was begun as its player's one attempt at a daily game."""
    details: Details | None = None
    match: matches.MatchResult | None = None
    faulty_bytes: Mapping[str, int] = {}
    """The size of a file with a lasting fault, for each account that it counts against."""
    soon: bool = False
    """The fault is this machine's, and is worth another try while the program runs."""


def spec_for(path: Path) -> GameSpec | None:
    """The installed game that a replay names, if there is one."""
    try:
        return catalog.find(headers.read(path)[0].get("game"))
    except (OSError, UserError):
        return None


def summarise(paths: Paths, replay_id: str, spec: GameSpec | None = None) -> Summary:
    """Re-simulates the file, which can take seconds."""
    path = paths.replay(replay_id)
    spec = spec or spec_for(path)
    try:
        replay = load(path)
        if replay.header.id != replay_id:  # or a copy would be listed beside its original
            raise UserError(f"it is not under its own name, {replay.header.id}.replay")
        spec = spec or catalog.for_replay(replay.header.game)
        return _summary(path, replay, play(replay, spec))
    except Exception as error:  # the game may be what crashed; that must not stop the others
        fault = str(error) if isinstance(error, UserError) else repr(error)
        try:
            fields, _ = headers.read(path)
            size = path.stat().st_size if fields else 0
        except OSError:
            return Summary(replay_id, [], {}, fault, retry=True, soon=True)
        if (soon := isinstance(error, MemoryError | OSError)) or not _can_judge(fields, spec):
            return Summary(replay_id, [], {}, fault, retry=True, soon=soon)
        owners = list(filter(None, headers.by_seat(fields, "accounts"))) or [""]
        return Summary(replay_id, [], {}, fault, faulty_bytes=dict.fromkeys(owners, size))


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


def _summary(path: Path, replay: Replay, simulation: Simulation) -> Summary:
    header, seats = replay.header, simulation.game.facts()
    spec, setup, written = simulation.spec, simulation.setup, path.stat().st_mtime
    unranked = ranking.why_unranked(spec, header, setup) or replay.unranked()
    status = ranking.status_of(header, simulation.outcome is not None, replay.marks)
    values = {}
    if status == "finished" and not unranked:
        scored = ranking.values(spec, setup, header.daily, seats[0], simulation.now_ms)
        values = {leaderboard: storable(value) for leaderboard, value in scored.items()}
        unranked = None if values else ranking.GOAL_MISSED
    since_ms, since = replay.clock_marks()[-1]
    played = (since + timedelta(milliseconds=simulation.now_ms - since_ms)).timestamp()
    if abs(written - played) < 2:
        played = written  # the same moment, but exact enough to put two quick games in order
    players = {account: header.accounts.index(account) for account in header.accounts if account}
    entries = [
        Entry(
            replay=header.id,
            account=account,
            name=printable(header.names[seat]),
            game=header.game,
            mode=simulation.setup.mode,
            difficulty=str(simulation.setup.options.get("difficulty", "")),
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
    summary = Summary(
        header.id, entries, values, attempt=bool(header.daily and not header.unranked)
    )
    if setup.players > 1:
        accounts = tuple(headers.players(headers.read(path)[0]))
        return summary._replace(match=_match(replay, simulation, accounts, played))
    if status == "finished" and players:
        return summary._replace(details=_details(header, simulation))
    return summary


def _details(header: Header, simulation: Simulation) -> Details:
    facts, now_ms = simulation.game.facts()[0], simulation.now_ms
    figures = {"Score": str(facts["score"]), "Time": duration(now_ms, precise=True)}
    with contextlib.suppress(Exception):  # a fault in what a game shows must not cost a score
        shown = simulation.game.figures(0, now_ms)
        figures |= {printable(label): printable(str(text)) for label, text in shown.items()}
    options = simulation.setup.options.items()
    short = {name: value for name, value in options if len(str(value)) <= LONGEST_OPTION}
    return Details(figures, short if facts.get("won") and not any(header.bots) else None)


def _match(
    replay: Replay, simulation: Simulation, accounts: tuple[str | None, ...], played: float
) -> matches.MatchResult:
    header, outcome = replay.header._replace(accounts=accounts), simulation.outcome
    places: Sequence[int | None] = [None] * len(header.names)
    if outcome is not None:
        by_winner = [1 if outcome.winner in (seat, None) else 2 for seat in range(len(places))]
        places = simulation.places() or by_winner
    seats = [
        SeatResult(account or "", printable(name), place)
        for account, name, place in zip(accounts, header.names, places, strict=False)
    ]
    rated = ranking.is_rated(simulation.spec, header, simulation.setup, replay.unranked())
    return matches.MatchResult(header.game, played, rated and outcome is not None, seats)


def storable(value: int) -> int:
    return max(-LARGEST, min(value, LARGEST))


def store(sql: Sql, summary: Summary) -> None:
    if summary.retry:
        return
    query = "SELECT account FROM games WHERE replay = ? AND kept"
    kept = {account for (account,) in sql.execute(query, [summary.replay])}
    for table in ("games", "scores", "faulty"):
        sql.execute(f"DELETE FROM {table} WHERE replay = ?", [summary.replay])
    for entry in summary.entries:
        library.add(sql, entry._replace(kept=entry.account in kept))
        if entry.account:  # a name that owns a replay is never free
            sql.execute(ADD_LOST_PLAYER, (entry.account, name_of(entry.account, entry.name)))
            if summary.attempt:
                daily.count(sql, entry.account, entry.game, entry.daily, entry.replay)
        for leaderboard, value in summary.values.items():
            leaderboards.add(sql, leaderboard, entry, value)
    for account, size in summary.faulty_bytes.items():
        if size:
            sql.execute("INSERT INTO faulty VALUES (?, ?, ?)", (summary.replay, account, size))
    _store_details(sql, summary)


def outdated(sql: Sql) -> str | None:
    """A game that was indexed by an older ttycade, which kept less of it."""
    replay: str | None = sql.execute("SELECT max(replay) FROM outdated").fetchone()[0]
    return replay


def update(sql: Sql, summary: Summary) -> None:
    """Add to an outdated game's rows. Its scores stay as they are, whatever the file now says."""
    waiting = sql.execute("DELETE FROM outdated WHERE replay = ?", [summary.replay]).rowcount
    if waiting and not summary.fault and library.entry(sql, summary.replay):
        _store_details(sql, summary)


def _store_details(sql: Sql, summary: Summary) -> None:
    for table in ("details", "outdated"):
        sql.execute(f"DELETE FROM {table} WHERE replay = ?", [summary.replay])
    if details := summary.details:
        entry, won_with = summary.entries[0], details.won_with and json.dumps(details.won_with)
        row = entry.replay, entry.account, entry.game, won_with, json.dumps(details.figures)
        sql.execute("INSERT INTO details VALUES (?, ?, ?, ?, ?)", row)
    matches.replace(sql, summary.replay, summary.match)
