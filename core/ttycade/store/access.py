"""Who may see a game. Its replay gives away its seed, and so every piece still to come."""

from collections.abc import Mapping

from ttycade.errors import UserError, quoted
from ttycade.replay.codec import REPLAY_ID
from ttycade.store import daily, library
from ttycade.store.database import Sql
from ttycade.store.library import Entry
from ttycade.store.paths import Paths


def is_secret(entry: Entry) -> bool:
    return entry.status != "finished" and entry.unranked is None


def require_replay(
    sql: Sql, paths: Paths, replay: str, account: str | None, notes: Mapping[str, str]
) -> None:
    entry = library.entry(sql, replay) if REPLAY_ID.fullmatch(replay) else None
    if entry is None:
        raise UserError(
            f"there is no replay {quoted(replay)} to be seen: scores --json has the ids"
        )
    if is_secret(entry):
        raise UserError("that is a ranked game, and is hidden until it ends: try again then")
    require_daily(sql, paths, entry.game, entry.daily, account, notes)


def require_daily(
    sql: Sql,
    paths: Paths,
    game: str,
    day: str | None,
    account: str | None,
    notes: Mapping[str, str],
) -> None:
    """`notes` are the visitor's own: they are all that there is to go by for a guest."""
    if day != daily.today():
        return
    if not (
        daily.has_played(sql, paths, account, game, day)
        if account
        else notes.get(f"daily {game}") == day
    ):
        raise UserError("that is today's daily game: play it yourself first")
