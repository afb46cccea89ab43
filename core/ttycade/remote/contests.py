"""What `contests` prints."""

import json
import textwrap
from collections.abc import AsyncIterator

from ttycade.graphics.text import padded
from ttycade.store import clock
from ttycade.store.clock import iso_time
from ttycade.store.contest_tables import Table
from ttycade.store.store import Store

MOST_ENTRIES = 100  # of each contest


async def report(store: Store, account: str | None, as_json: bool) -> AsyncIterator[str]:
    """A chunk for each contest."""
    found = await store.contests.listed(account)
    for number, contest in enumerate(found):
        table = await store.contests.table(contest, account)
        if as_json:
            yield (",\n" if number else "[\n") + _as_json(table)
        else:
            yield "\n" * bool(number) + _as_text(table)
    if as_json:
        yield "\n]\n" if found else "[]\n"


def _as_json(table: Table) -> str:
    contest = table.contest
    fields = {
        **{name: getattr(contest, name) for name in ("id", "kind", "game", "mode", "name")},
        "open": table.is_open,
        "closes": iso_time(contest.closes),
        "entries": [
            {name: getattr(each, name) for name in ("name", "place", "value", "replay", "finished")}
            for each in table.standings[:MOST_ENTRIES]
        ],
    }
    return textwrap.indent(json.dumps(fields, indent=2), "  ")


def _as_text(table: Table) -> str:
    contest = table.contest
    when = contest.closing_text(clock.now())
    lines = [f"{contest.id}  {contest.name}: {contest.game_text}, {when}"]
    for each in table.rows[:MOST_ENTRIES]:
        value = table.value_text(each)
        lines.append(f"{each.place or '':>3} {padded(each.name, 16)} {value:>12} {each.replay}")
    return "".join(f"{line.rstrip()}\n" for line in lines)
