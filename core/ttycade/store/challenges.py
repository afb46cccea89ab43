"""Sending and declining challenges, and the line of text that each entrant may add."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ttycade import contests
from ttycade.contests import DAY, Contest
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import listed, printable
from ttycade.store import clock, contest_files, news
from ttycade.store.database import Sql
from ttycade.store.index import attempts
from ttycade.store.news import Target
from ttycade.store.players import Players, blocked_by, name_of
from ttycade.store.subject import Subject, reads, writes

CHALLENGES_A_DAY = 100  # from one player: each is a file that is kept


class Challenges(Subject):
    def __init__(self, players: Players) -> None:
        super().__init__(players._gateway, players._indexer, players._limits)
        self._players = players

    @writes
    def send(
        self,
        sql: Sql,
        sender: str | None,
        names: Sequence[str],
        spec: GameSpec,
        options: Mapping[str, object],
        line: str = "",
    ) -> Contest:
        """The sender's attempt is begun like anybody's."""
        if not sender:
            raise UserError(contests.GUEST_CHALLENGE)
        now, contest_id = clock.now(), contest_files.new_id("challenge")
        closes = now + contests.CHALLENGE_DAYS * DAY
        contest = contests.new(contest_id, "challenge", spec, options, now, closes)
        invited = self.require_challengeable.within(sql, sender, names)
        lines = {sender: said} if (said := self._checked_line(sql, sender, line)) else {}
        contest = replace(contest, entrants=(sender, *invited), lines=lines)
        contest_files.save(sql, sql.paths, contest)
        name, *others = (name_of(sql, each) for each in contest.entrants)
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
            if sender in blocked_by(sql, player.account):
                raise UserError(f"{player.name} has blocked you, and takes no challenge from you")
            accounts.append(player.account)
        unanswered = sum(_is_unanswered(sql, each) for each in _sent_by(sql, sender, clock.now()))
        if unanswered >= contests.MOST_UNANSWERED:
            raise UserError(
                f"you have {contests.MOST_UNANSWERED} unanswered challenges out: "
                "wait for one to be played or to close"
            )
        since = clock.now() - DAY
        if sum(each.opens > since for each in _sent_by(sql, sender, since)) >= CHALLENGES_A_DAY:
            raise UserError(f"you have sent {CHALLENGES_A_DAY} challenges in a day: try later")
        return list(dict.fromkeys(accounts))

    @writes
    def decline(self, sql: Sql, contest_id: str, account: str) -> None:
        contest = _challenge_of(sql, contest_id, account)
        if why := contests.why_not_begun(contest, account, clock.now()):
            raise UserError(why)
        if attempts.begun(sql, contest.id, account) or account == contest.sender:
            raise UserError("you have taken that challenge on, so you cannot decline it")
        contest = replace(contest, declined=(*contest.declined, account))
        contest_files.save(sql, sql.paths, contest)
        name = name_of(sql, account)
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
            readers = [each for each in contest.entrants if account not in blocked_by(sql, each)]
            text = f"{name_of(sql, account)} says: {said}"
            _tell(sql, contest, f"line {account}", "challenge line", text, [account], readers)

    def _checked_line(self, sql: Sql, account: str, line: str) -> str:
        if len(line := printable(line).strip()) > contests.MOST_CHARACTERS:
            raise UserError(f"a line has at most {contests.MOST_CHARACTERS} characters: shorten it")
        if line and not self._limits["chat"]:
            raise UserError("chat is turned off on this host, so you cannot add a line")
        if line and self._players.require.within(sql, account).silenced:
            raise UserError("the host has silenced you, so you cannot add a line")
        return line


def _sent_by(sql: Sql, sender: str, closing_after: float) -> list[Contest]:
    where = "id IN (SELECT contest FROM entrants WHERE account = ? AND closes > ?)"
    found = attempts.contests_where(sql, where, sender, closing_after)
    return [each for each in found if each.sender == sender]


def _is_unanswered(sql: Sql, challenge: Contest) -> bool:
    invited = set(challenge.entrants[1:]) - {"", *challenge.declined}
    return not all(attempts.begun(sql, challenge.id, each) for each in invited)


def _challenge_of(sql: Sql, contest_id: str, account: str) -> Contest:
    contest = attempts.contest(sql, contest_id)
    if not (contest and account in contest.entrants):
        raise UserError(f"you are in no challenge {quoted(contest_id)}")
    return contest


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
