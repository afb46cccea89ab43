"""Finding, entering and settling contests, and opening dailies and cups.

No process waits for a close. Whoever next looks at the contests settles those that have closed.
"""

import contextlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import trio

from ttycade import contests, ranking
from ttycade.contests import DAY, Contest, Total
from ttycade.engine import catalog
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import printable
from ttycade.replay.codec import REPLAY_ID
from ttycade.replay.records import Header, daily_id
from ttycade.store import clock, contest_files, contest_tables, leases, news, settling
from ttycade.store.contest_tables import Table, Trophy, Waiting
from ttycade.store.database import Sql
from ttycade.store.games import Games
from ttycade.store.index import attempts
from ttycade.store.index.attempts import Begun
from ttycade.store.news import Target
from ttycade.store.players import name_of
from ttycade.store.recording import Recording
from ttycade.store.records import InUseError, StorageError
from ttycade.store.subject import Subject, reads, writes

MOST_LISTED = 50  # open contests, and as many closed ones
RECENT_DAYS = 7
MOST_PENDING = 200  # with more games to index, as in a rebuild, nothing is settled yet


class Contests(Subject):
    """An account of None is a guest. A season is a month, such as "2030-01"."""

    def __init__(self, games: Games) -> None:
        super().__init__(games._gateway, games._indexer, games._limits)
        self._games, self._settling = games, trio.Lock()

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
        return await self._read(contest_tables.waiting, found, account or "")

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
        return await self._read(contest_tables.table, contest, account)

    @reads
    def rounds(self, sql: Sql, cup: str) -> list[Contest]:
        """It is empty if there is no such cup."""
        return attempts.contests_where(sql, "cup = ? ORDER BY id", printable(cup)) if cup else []

    async def cup_totals(self, cup: str) -> list[Total]:
        return await self._totals("cup = ?", cup)

    async def season_totals(self, season: str) -> list[Total]:
        """Its open contests count as they stand."""
        return await self._totals("season = ?", season)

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

    async def settle(self) -> None:
        """Settle whatever has closed. What the disk or another process holds up waits."""
        with contextlib.suppress(StorageError):
            if self._gateway.read_only or not await self._has_closed():
                return
            async with self._settling:
                if await self._index_pending():
                    for contest in await self._read(settling.due):
                        unfinished = await self._read(settling.unfinished, contest.id)
                        with contextlib.suppress(InUseError):
                            for replay in unfinished:
                                await self._games.end_attempt(replay)
                            await self._write(settling.settle, contest.id, unfinished)
                    await self._write(settling.award_trophies)
                    await self._indexer.count_matches()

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
        cup, now, opened = contest_files.new_id("cup"), clock.now(), []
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
            header = header._replace(unranked=ranking.GUEST_DAILY)
            return await self._games.start(spec, header, also)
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
                recording.refuse()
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

    async def _totals(self, condition: str, value: str) -> list[Total]:
        """A contest at a time, because everybody's reads share one thread."""
        await self.settle()
        tally = contests.Tally()
        for contest in await self._read(attempts.contests_where, condition, value):
            await self._read(settling.add, tally, contest)
        return await self._read(lambda _: tally.totals())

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


def _require_entrant(sql: Sql, contest: Contest, account: str | None) -> Begun | None:
    """Their attempt that is still open, or None if they may begin one."""
    stored = attempts.contest(sql, contest.id)
    if not (own := attempts.begun(sql, contest.id, account)):
        if why := contests.why_not_begun(stored or contest, account, clock.now()):
            raise UserError(why)
    elif own.account != account:
        name = name_of(sql, own.account)
        raise UserError(f"{name} shares your SSH key, and has begun the one attempt that you share")
    elif own.over:
        raise UserError(f"you have had your one attempt: contest {contest.id} shows the standings")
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
