"""What `news` prints."""

import json
import time
from collections.abc import AsyncIterator

import trio

from ttycade.graphics.text import relative_time
from ttycade.store.clock import iso_time
from ttycade.store.news import Event
from ttycade.store.store import Store

LOOK_SECONDS = 1.0  # other processes post news too


async def report(
    store: Store, account: str | None, as_json: bool, follow: bool
) -> AsyncIterator[str]:
    """While it follows, an empty chunk lets the caller notice that its reader has gone."""
    form, after = _as_json if as_json else _as_text, 0
    while True:
        await store.contests.settle()
        events = await store.news.visible(account, after)
        after = max((event.id for event in events), default=after)
        yield "".join(map(form, events)) or ("" if as_json or follow else "No news yet.\n")
        if not follow:
            return
        await trio.sleep(LOOK_SECONDS)


def _as_json(event: Event) -> str:
    at = iso_time(event.at)
    fields = {"at": at, "kind": event.kind, "names": event.names, "text": event.text}
    return json.dumps(fields) + "\n"


def _as_text(event: Event) -> str:
    return f"{relative_time(event.at, time.time()):>12}  {event.text}\n"
