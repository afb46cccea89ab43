"""Who may see a stored game, and who may go on with it."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from ttycade import ranking
from ttycade.accounts import account_of
from ttycade.engine.resolve import resolve
from ttycade.replay.records import EVERYBODY, contest_in
from ttycade.runtime import replay_jobs
from ttycade.store import headers
from ttycade.store.records import GUEST_ACCOUNT


class Seating(NamedTuple):
    """Whose a game is, from its header."""

    contest: str | None
    players: int
    accounts: frozenset[str]
    """Those who have it in their list."""
    audience: frozenset[str] | None
    """Who may see it, with its players. None is everybody."""
    lost_seat: bool
    """A seat's person can never come back: a host's guest, or a player who deleted the match."""
    pair: tuple[str | None, ...] = ()
    """The accounts of its two people, if they shared a keyboard and nobody else played."""

    def partner_of(self, account: str | None) -> str | None:
        """Who must sign in at this player's keyboard for the game to go on there."""
        if self.lost_seat or account not in (self.pair if account else self.pair[:1]):
            return None
        return next((each for each in self.pair if each != account), None)

    def shows(self, account: str | None) -> bool:
        return self.audience is None or account in self.audience

    def is_only(self, account: str | None) -> bool:
        """Whether the game is this player's alone to continue, and so to give up."""
        return not self.why_not_continued([account])

    def why_not_continued(self, present: Collection[str | None]) -> str | None:
        """`present` has the account of each person who would play, and None for a guest.

        A guest proves a game their own by its id, which nobody else is told.
        """
        if not (self.accounts or {None}) & set(present):
            return "that is another player's game: only they can continue it"
        if self.lost_seat:
            return "that match cannot go on, because one of its players cannot come back to it"
        if missing := self.accounts - set(present):
            where = "at one keyboard" if self.pair else "on its host"
            return f"that match goes on only {where}, with {', '.join(sorted(missing))} there"
        return None


def seating(path: Path) -> Seating | None:
    """None if there is no such replay."""
    fields, _ = headers.read(path)
    if not fields:
        return None
    names, audience = headers.by_seat(fields, "names"), None
    accounts = frozenset(filter(None, headers.by_seat(fields, "accounts")))
    if len(names) > 1 and fields.get("audience") != EVERYBODY:  # an older match may be private
        members = *headers.players(fields), *headers.by_seat(fields, "audience")
        audience = frozenset(filter(None, members))
    lost_seat = len(names) > 1 and _has_lost_seat(fields)
    return Seating(contest_in(fields), len(names), accounts, audience, lost_seat, _pair(fields))


def _pair(fields: dict[str, Any]) -> tuple[str | None, ...]:
    people = [seat for seat, bot in enumerate(headers.by_seat(fields, "bots")) if not bot]
    accounts = enumerate(headers.by_seat(fields, "accounts"))
    shared = fields.get("keyboards") == [people]
    return tuple(account for seat, account in accounts if shared and seat in people)


def is_secret(path: Path) -> bool:
    """Whether the file is of an unfinished game that counts. A worker can run it."""
    replay, spec = replay_jobs.open_replay(path)
    header = replay.header
    status = ranking.status_of(header, replay.status == "finished", replay.marks)
    if status != "unfinished":
        return False
    setup = resolve(spec, header.setup.seed, header.setup.players, header.setup.options)
    return ranking.is_secret(status, ranking.stakes(spec, header, setup, replay.unranked()))


def _has_lost_seat(fields: dict[str, Any]) -> bool:
    if fields.get("unranked"):  # it was begun at one keyboard, with the names of another game
        return False
    names = (account_of(name or "") for name in headers.by_seat(fields, "names"))
    guests = [seat for seat, name in enumerate(names) if GUEST_ACCOUNT.fullmatch(name)]
    at_own_keyboard = _pair(fields) or not any(headers.by_seat(fields, "accounts"))
    alone = guests == [0] and at_own_keyboard
    return "departed" in fields or (bool(guests) and not alone)
