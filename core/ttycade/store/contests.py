"""Dailies, challenges and cups: opening them, entering them, and reading their standings.

No process waits for a close. Whoever next looks at the contests settles those that have closed.
"""

import contextlib
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import trio

from ttycade import contests, ranking
from ttycade.contests import DAY, Contest, Standing, Total
from ttycade.engine import catalog
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import listed, printable
from ttycade.replay.codec import REPLAY_ID
from ttycade.replay.records import Header, daily_id
from ttycade.store import clock, contest_files, leases, news, settling
from ttycade.store.database import Sql
from ttycade.store.games import Games
from ttycade.store.index import attempts
from ttycade.store.index.attempts import Begun
from ttycade.store.news import Target
from ttycade.store.players import Players
from ttycade.store.recording import Recording
from ttycade.store.records import InUseError, StorageError
from ttycade.store.subject import Subject, reads, writes

MOST_LISTED = 50  # open contests, and as many closed ones
RECENT_DAYS = 7
CHALLENGES_A_DAY = 100  # from one player: each is a file that is kept
RETRY_SECONDS = 10.0  # after a close that could not be settled yet
MOST_PENDING = 200  # with more games to index, as in a rebuild, nothing is settled yet


@dataclass(frozen=True)
class Waiting:
    """An open contest that a player can begin, or has begun and not finished."""

    contest: Contest
    begun: bool
    sender: str
    """The name of a challenge's sender."""


@dataclass(frozen=True)
class Table:
    """A contest as one person may see it."""

    contest: Contest
    is_open: bool
    standings: list[Standing]
    own: Begun | None
    names: Mapping[str, str]
    """Of a challenge's entrants, by account."""

    @property
    def rows(self) -> list[Standing]:
        """The standings, and then the entrants of a challenge who have not begun."""
        begun = {each.account for each in self.standings}
        others = (each for each in self.names if each not in begun)
        return self.standings + [Standing(each, self.names[each], "", False) for each in others]

    def value_text(self, row: Standing) -> str:
        if row.value is not None:
            return self.contest.leaderboard.text(row.value)
        if row.finished:
            return "no result" if row.place else "has played"
        if row.account in self.contest.declined:
            return "declined"
        return "has begun" if row.replay else "to play" if self.is_open else "did not play"


@dataclass(frozen=True)
class Trophy:
    season: str
    place: int


class Contests(Subject):
    """An account of None is a guest. A season is a month, such as "2030-01"."""

    def __init__(self, players: Players, games: Games) -> None:
        super().__init__(players._gateway, players._indexer, players._limits)
        self._players, self._games, self._settling = players, games, trio.Lock()

    async def dailies(self, day: str | None = None) -> list[Contest]:
        """One for each game: today's, or those of another day."""
        day = day or contests.day_of(clock.now())
        usual = [each for spec in catalog.games() if (each := contests.daily(spec, day))]
        return await self._read(lambda sql: [attempts.contest(sql, c.id) or c for c in usual])

    async def daily(self, spec: GameSpec) -> Contest:
        """Today's."""
        if not (usual := contests.daily(spec, contests.day_of(clock.now()))):
            raise UserError(f"{spec.id} has no daily, because it has no ranked mode")
        return await self._read(attempts.contest, usual.id) or usual

    async def find(self, contest_id: str, account: str | None) -> Contest:
        """Raises UserError if there is none, or it is somebody else's open challenge."""
        found, now = None, clock.now()
        if REPLAY_ID.fullmatch(contest_id):
            found = await self._read(attempts.contest, contest_id)
        for day in () if found else map(contests.day_of, (now, now - DAY)):
            for spec in catalog.games():
                found = contests.daily(spec, day) if daily_id(spec.id, day) == contest_id else found
        if not (found and found.is_known_to(account, now)):
            raise UserError(f"there is no contest {quoted(contest_id)}: contests lists the ids")
        return found

    async def waiting(self, account: str | None) -> list[Waiting]:
        """Challenges, then rounds of cups, then dailies. A guest has none."""
        found = await self._open(account) if account else []
        return await self._read(_waiting, found, account or "")

    async def listed(self, account: str | None) -> list[Contest]:
        """Everybody's contests and the player's own: the open ones, and then the recent ones."""
        await self.settle()
        now = clock.now()
        recent = await self._read(_closing, account, now - RECENT_DAYS * DAY, now, "DESC")
        return await self._open(account) + recent

    async def closed(self, kind: contests.Kind, limit: int) -> list[Contest]:
        """The latest first."""
        await self.settle()
        where = "kind = ? AND NOT due ORDER BY closes DESC, id LIMIT ?"
        return await self._read(attempts.contests_where, where, kind, limit)

    async def table(self, contest: Contest, account: str | None) -> Table:
        await self._indexer.wait_for_games_of(account)
        await self.settle()
        return await self._read(_table, contest, account)

    @reads
    def rounds(self, sql: Sql, cup: str) -> list[Contest]:
        """It is empty if there is no such cup."""
        return attempts.contests_where(sql, "cup = ? ORDER BY id", printable(cup)) if cup else []

    async def cup_totals(self, cup: str) -> list[Total]:
        await self.settle()
        return await self._read(settling.totals, "cup = ?", cup)

    async def season_totals(self, season: str) -> list[Total]:
        """Its open contests count as they stand."""
        await self.settle()
        return await self._read(settling.totals, "season = ?", season)

    @reads
    def seasons(self, sql: Sql) -> list[str]:
        """From this month's back to the first that had a contest."""
        found = [contests.day_of(clock.now())[:7]]
        (first,) = sql.row("SELECT min(season) FROM contests WHERE season > ''")
        while first and found[-1] > first:
            found.append(contests.month_after(found[-1], -1))
        return found

    @reads
    def trophies(self, sql: Sql, accounts: Collection[str]) -> dict[str, list[Trophy]]:
        """By account, the latest first."""
        query = "SELECT season, place FROM trophies WHERE account = ? ORDER BY season DESC"
        return {each: [Trophy(*row) for row in sql.rows(query, each)] for each in list(accounts)}

    @reads
    def streak(self, sql: Sql, account: str | None) -> int:
        query = """SELECT DISTINCT day FROM contest_attempts
            WHERE account = ? AND day NOTNULL ORDER BY day DESC"""
        with contextlib.closing(sql.execute(query, [account])) as days:
            return contests.streak((day for (day,) in days), contests.day_of(clock.now()))

    async def next_close(self) -> float | None:
        """When `settle` next has something to do. It is never in the past."""
        closes, now = await self._read(settling.next_close), clock.now()
        return closes if closes is None or closes > now else now + RETRY_SECONDS

    async def settle(self) -> None:
        """Settle whatever has closed. What the disk or another process holds up waits."""
        with contextlib.suppress(StorageError):
            if self._gateway.read_only or not await self._has_closed():
                return
            async with self._settling:
                if await self._index_pending():
                    for contest, unfinished in await self._read(settling.due):
                        with contextlib.suppress(InUseError):
                            for replay in unfinished:
                                await self._games.end_attempt(replay)
                            await self._write(settling.settle, contest.id)
                    await self._write(settling.award_trophies)
                    await self._indexer.count_matches()

    @writes
    def challenge(
        self,
        sql: Sql,
        sender: str | None,
        names: Sequence[str],
        spec: GameSpec,
        options: Mapping[str, object],
        line: str = "",
    ) -> Contest:
        """Send one. The sender's attempt is begun like anybody's."""
        if not sender:
            raise UserError(contests.GUEST_CHALLENGE)
        now = clock.now()
        closes = now + contests.CHALLENGE_DAYS * DAY
        contest = contests.new(_new_id("challenge"), "challenge", spec, options, now, closes)
        invited = self.require_challengeable.within(sql, sender, names)
        lines = {sender: said} if (said := self._checked_line(sql, sender, line)) else {}
        contest = replace(contest, entrants=(sender, *invited), lines=lines)
        contest_files.save(sql, sql.paths, contest)
        name, *others = (self._players.require.within(sql, each).name for each in contest.entrants)
        text = f"{name} challenges {listed(others)} to {contest.game_text}"
        _tell(sql, contest, "sent", "challenge", text, contest.entrants, contest.entrants)
        return contest

    @reads
    def require_challengeable(self, sql: Sql, sender: str, names: Sequence[str]) -> list[str]:
        """Their accounts. Raises UserError unless this player may challenge them all now."""
        if not 1 <= len(names) <= contests.MOST_INVITED:
            raise UserError(f"a challenge names 1 to {contests.MOST_INVITED} members")
        accounts = []
        for name in names:
            if not (player := self._players.find.within(sql, name)):
                raise UserError(f"there is no member {quoted(name)}: see Members, in the arcade")
            if player.account == sender:
                raise UserError("you cannot challenge yourself: name somebody else")
            if player.banned:
                raise UserError(f"{player.name} is banned here, and cannot be challenged")
            if sender in self._players.blocked.within(sql, player.account):
                raise UserError(f"{player.name} has blocked you, and takes no challenge from you")
            accounts.append(player.account)
        if _unanswered(sql, sender) >= contests.MOST_UNANSWERED:
            raise UserError(
                f"you have {contests.MOST_UNANSWERED} unanswered challenges out: "
                "wait for one to be played or to close"
            )
        if _sent_since(sql, sender, clock.now() - DAY) >= CHALLENGES_A_DAY:
            raise UserError(f"you have sent {CHALLENGES_A_DAY} challenges in a day: try later")
        return list(dict.fromkeys(accounts))

    @writes
    def decline(self, sql: Sql, contest_id: str, account: str) -> None:
        contest = _challenge_of(sql, contest_id, account)
        if why := contests.why_not_begun(contest, account, clock.now()):
            raise UserError(why)
        if attempts.begun(sql, contest.id, account) or account == contest.entrants[0]:
            raise UserError("you have taken that challenge on, so you cannot decline it")
        contest = replace(contest, declined=(*contest.declined, account))
        contest_files.save(sql, sql.paths, contest)
        name = self._players.require.within(sql, account).name
        text, sender = f"{name} declined your {contest.game_text} challenge", contest.entrants[:1]
        _tell(sql, contest, f"declined {account}", "challenge declined", text, [account], sender)
        attempts.close_if_answered(sql, contest)

    @writes
    def say(self, sql: Sql, contest_id: str, account: str, line: str) -> None:
        """Each entrant of a challenge has one line, which only the others see."""
        contest = _challenge_of(sql, contest_id, account)
        if account in contest.lines:
            raise UserError("you have had your line in that challenge")
        if said := self._checked_line(sql, account, line):
            contest = replace(contest, lines={**contest.lines, account: said})
            contest_files.save(sql, sql.paths, contest)
            blocked = self._players.blocked.within
            readers = [each for each in contest.entrants if account not in blocked(sql, each)]
            text = f"{self._players.require.within(sql, account).name} says: {said}"
            _tell(sql, contest, f"line {account}", "challenge line", text, [account], readers)

    @writes
    def open_cup(
        self,
        sql: Sql,
        name: str,
        rounds: Sequence[tuple[GameSpec, Mapping[str, object]]],
        days: int = contests.CUP_DAYS,
    ) -> list[Contest]:
        name, most = " ".join(name.split()), contests.MOST_CUP_CHARACTERS
        if not 1 <= len(name) <= most or printable(name) != name:
            raise UserError(f"a cup's name is 1 to {most} printable characters: choose another")
        if not 1 <= len(rounds) <= contests.MOST_ROUNDS:
            raise UserError(f"a cup has 1 to {contests.MOST_ROUNDS} rounds")
        cup, now, opened = _new_id("cup"), clock.now(), []
        for number, (spec, options) in enumerate(rounds, 1):
            contest = contests.new(f"{cup}-{number}", "cup", spec, options, now, now + days * DAY)
            opened.append(replace(contest, cup=cup, cup_name=name, round=number))
        for contest in opened:
            contest_files.save(sql, sql.paths, contest)
        text = f"{name} has opened: {'; '.join(contest.game_text for contest in opened)}"
        news.post(sql, f"{cup} opened", "cup", text, target=Target("contest", cup), at=now)
        return opened

    async def attempt(
        self, contest: Contest, header: Header, also: Path | None = None
    ) -> Recording:
        """Begin the attempt of the header's player, or go on with it. It gets the contest's seed.

        A guest may practise a daily, on a seed that is only for guests.
        """
        account, spec = header.accounts[0], catalog.find(contest.game)
        if contest.kind == "daily" and not account:
            header = await self._seeded(header, f"{contest.id} guests")
            return await self._games.start(
                spec, header._replace(unranked=ranking.GUEST_DAILY), also
            )
        await self._indexer.wait_for_games_of(account)
        if own := await self._write(_require_entrant, contest, account):
            return await self._games.resume(own.replay, [account])
        await self._games.make_room(account)
        # The file comes before the row, and its name is fixed: a crash or a race cannot make two.
        tag = (await self._secret(f"{contest.id} attempt {account}"))[:5].hex()
        replay = f"{spec.id}-{contest.day.replace('-', '')}-{tag}"
        header = await self._seeded(header._replace(id=replay, contest=contest.id), contest.id)
        if await self._read(_has_short_seed, contest):
            short = (await self._secret(f"{spec.id} {contest.day}"))[: ranking.SHORT_SEED_BYTES]
            header = header._replace(setup=header.setup._replace(seed=int.from_bytes(short)))
        recording = await self._games.start_once(spec, header, contest.closes, also)
        try:
            await self._write(_begin, contest, account or "", replay)
        except BaseException as error:
            if type(error) is UserError:  # a name that shares their key was quicker, say
                recording.unrank(ranking.SECOND_ATTEMPT)
            recording.close()
            raise
        return recording

    async def _seeded(self, header: Header, subject: str) -> Header:
        seed = ranking.long_seed(await self._secret(f"{subject} seed"))
        return header._replace(setup=header.setup._replace(seed=seed))

    async def _secret(self, subject: str) -> bytes:
        return await self._workers.wait_for(
            "disk", contest_files.secret_bytes, self._paths, subject
        )

    async def _open(self, account: str | None) -> list[Contest]:
        stored = await self._read(_closing, account, clock.now(), float("inf"), "ASC")
        today = await self.dailies()
        found = [each for each in stored if each not in today and not each.settled] + today
        return sorted(found, key=lambda each: ("challenge", "cup", "daily").index(each.kind))

    async def _has_closed(self) -> bool:
        closes = await self._read(settling.next_close)
        return closes is not None and closes <= clock.now()

    async def _index_pending(self) -> bool:
        """A crash may have left an attempt that the index lacks. False if too many games wait."""
        games = tuple(f"{spec.id}-" for spec in catalog.games())
        pending = await self._workers.wait_for("disk", leases.pending, self._paths)
        waiting = [r for r in pending if r.startswith(games) and not self._indexer.job_for(r)]
        if len(waiting) > MOST_PENDING:
            return False
        for replay in waiting:
            with contextlib.suppress(InUseError):
                await self._indexer.index_now(replay)
        return True

    def _checked_line(self, sql: Sql, account: str, line: str) -> str:
        if len(line := printable(line).strip()) > contests.MOST_CHARACTERS:
            raise UserError(f"a line has at most {contests.MOST_CHARACTERS} characters: shorten it")
        if line and self._players.require.within(sql, account).silenced:
            raise UserError("the host has silenced you, so you cannot add a line")
        return line


def _new_id(kind: str) -> str:
    return f"{kind}-{os.urandom(5).hex()}"


def _closing(
    sql: Sql, account: str | None, after: float, until: float, order: str
) -> list[Contest]:
    """Everybody's and the player's own, apart, so that many of one kind hide none of the other."""
    among = f"""id IN (SELECT contest FROM entrants WHERE account = ? AND closes > ? AND closes <= ?
        ORDER BY closes {order} LIMIT {MOST_LISTED})"""
    where = f"{among} ORDER BY closes {order}, id"
    return [
        contest
        for each in dict.fromkeys((account or contest_files.EVERYBODY, contest_files.EVERYBODY))
        for contest in attempts.contests_where(sql, where, each, after, until)
    ]


def _waiting(sql: Sql, among: Sequence[Contest], account: str) -> list[Waiting]:
    found, now = [], clock.now()
    for contest in among:
        sender = contest.entrants[0] if contest.entrants else ""
        if own := attempts.begun(sql, contest.id, account):
            waits = own.account == account and not own.over
        else:
            blocked = sql.row(
                "SELECT 1 FROM blocks WHERE account = ? AND other = ?", account, sender
            )
            waits = not (blocked or contests.why_not_begun(contest, account, now))
        if waits:
            found.append(
                Waiting(contest, bool(own), _name(sql, sender) if contest.entrants else "")
            )
    return found


def _table(sql: Sql, contest: Contest, account: str | None) -> Table:
    stored, now = attempts.contest(sql, contest.id), clock.now()
    contest = stored or contest
    own, standings = attempts.begun(sql, contest.id, account), attempts.standings(sql, contest)
    if not stored:  # an older ttycade let each player choose the daily's mode
        standings = [each for each in standings if each.value is not None]
    if not contests.shows_values(contest, now, has_begun=bool(own)):
        standings.sort(key=lambda each: each.account)
        standings = [replace(each, value=None, place=None) for each in standings]
    blocked = sql.column("SELECT other FROM blocks WHERE account = ?", account)
    lines = contest.lines.items() if contest.admits(account) else ()
    contest = replace(contest, lines={each: line for each, line in lines if each not in blocked})
    names = {each: _name(sql, each) for each in contest.entrants if each}
    return Table(contest, contest.is_open(now), standings, own, names)


def _name(sql: Sql, account: str) -> str:
    return "".join(sql.column("SELECT name FROM players WHERE account = ?", account)) or "somebody"


def _unanswered(sql: Sql, sender: str) -> int:
    where = "id IN (SELECT contest FROM entrants WHERE account = ? AND closes > ?)"
    return sum(
        any(
            each and each not in contest.declined and not attempts.begun(sql, contest.id, each)
            for each in contest.entrants[1:]
        )
        for contest in attempts.contests_where(sql, where, sender, clock.now())
        if contest.entrants[0] == sender
    )


def _sent_since(sql: Sql, sender: str, since: float) -> int:
    where = "id IN (SELECT contest FROM entrants WHERE account = ? AND closes > ?)"
    found = attempts.contests_where(sql, where, sender, since)
    return sum(each.entrants[0] == sender and each.opens > since for each in found)


def _challenge_of(sql: Sql, contest_id: str, account: str) -> Contest:
    contest = attempts.contest(sql, contest_id)
    if not (contest and account in contest.entrants):
        raise UserError(f"you are in no challenge {quoted(contest_id)}")
    return contest


def _require_entrant(sql: Sql, contest: Contest, account: str | None) -> Begun | None:
    """Their attempt that is still open, or None if they may begin one."""
    stored = attempts.contest(sql, contest.id)
    if not (own := attempts.begun(sql, contest.id, account)):
        if why := contests.why_not_begun(stored or contest, account, clock.now()):
            raise UserError(why)
    elif own.account != account:
        name = _name(sql, own.account)
        raise UserError(f"{name} shares your SSH key, and has begun the one attempt that you share")
    elif own.over:
        raise UserError(contests.second_attempt_text(contest))
    if not stored:  # the first to enter a daily fixes its set-up
        contest_files.save(sql, sql.paths, contest)
    return own


def _begin(sql: Sql, contest: Contest, account: str, replay: str) -> None:
    _require_entrant(sql, contest, account)
    attempts.begin(sql, contest.id, account, replay)


def _has_short_seed(sql: Sql, contest: Contest) -> bool:
    """Whether it is a daily that somebody began under a ttycade that had no long seeds."""
    query = "SELECT 1 FROM short_seeds WHERE game = ? AND day = ?"
    return contest.kind == "daily" and bool(sql.row(query, contest.game, contest.day))


def _tell(
    sql: Sql,
    challenge: Contest,
    key: str,
    kind: str,
    text: str,
    accounts: Sequence[str],
    audience: Collection[str],
) -> None:
    about, target = (f"{challenge.id} {key}", kind, text), Target("contest", challenge.id)
    news.post(sql, *about, accounts=accounts, audience=audience, target=target, at=clock.now())
