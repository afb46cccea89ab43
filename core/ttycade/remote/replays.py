"""What `replays` prints."""

import json
from collections.abc import AsyncIterator

from ttycade.arcade.menus.replays import result_text
from ttycade.graphics.text import padded, printable
from ttycade.store.clock import iso_time
from ttycade.store.records import Entry
from ttycade.store.store import Store
from ttycade.widgets.page import date_text

CHUNK_ROWS = 100
_FIELDS = "game", "mode", "status", "score", "ms", "unranked", "winners"


async def report(store: Store, account: str | None, as_json: bool) -> AsyncIterator[str]:
    form, count = _as_json if as_json else _as_text, 0
    while account and (
        entries := await store.games.page(account, None, "all", "date", CHUNK_ROWS, count)
    ):
        before = (",\n" if count else "[\n") if as_json else ""
        yield before + (",\n" if as_json else "").join(map(form, entries))
        count += len(entries)
    if as_json:
        yield "\n]\n" if count else "[]\n"
    elif not count:
        yield "No games yet.\n" if account else "Guests keep no replays.\n"


def _as_json(entry: Entry) -> str:
    played = iso_time(entry.played)
    fields = {"id": entry.replay, "played": played, "names": entry.names or [entry.name]}
    return json.dumps(fields | {name: getattr(entry, name) for name in _FIELDS})


def _as_text(entry: Entry) -> str:
    when = date_text(entry.played)
    result = result_text(entry) + ("" if entry.status == "finished" else ", unfinished")
    return printable(f"{entry.replay:26} {when:>12}  {padded(entry.mode, 10)} {result}") + "\n"
