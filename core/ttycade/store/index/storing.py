"""Storing what a replay was judged to be. A result that a game already has comes first."""

from ttycade.store import headers, results
from ttycade.store.database import Sql
from ttycade.store.index import game_news, matches, rows
from ttycade.store.index.judging import Summary
from ttycade.store.results import Result


def store(sql: Sql, summary: Summary) -> None:
    """Write the game's result file and its rows. A result that it already has is not changed."""
    paths, replay = sql.paths, summary.replay
    sql.execute("DELETE FROM outdated WHERE replay = ?", [replay])
    result = results.load(paths, replay)
    if not result or (summary.result.entries and not result.counted):  # a delete was cut short
        result = _first_judgement(sql, summary)
        if result.counted:
            results.save(paths, replay, result)
        elif summary.retry:
            return
    if result.counted or not summary.result.entries:
        owners = headers.accounts(paths.replay(replay))
        entries = [e if e.account in owners else rows.as_deleted(e) for e in result.entries]
        result = result._replace(entries=entries)
    rows.put(sql, replay, result)
    for account, size in summary.faulty_bytes.items():
        if size and not result.entries:
            sql.put("faulty", replay, account, size)


def _first_judgement(sql: Sql, summary: Summary) -> Result:
    old, new = rows.indexed(sql, summary.replay), summary.result
    if old.counted:  # by an older ttycade, which wrote no results
        return old._replace(details=old.details or new.details)
    if new.match:
        if new.counted and summary.public:
            game_news.post_match(sql, summary.replay, summary.title, new.match)
        return new._replace(match=matches.with_shared_keys(sql, new.match))
    if new.values and any(each.status == "finished" and each.unranked for each in old.entries):
        return new._replace(entries=old.entries, values={}, attempt=old.attempt)
    game_news.post_record(sql, summary.replay, summary.title, new)
    return new
