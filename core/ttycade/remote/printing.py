"""What the remote commands that only print do."""

from collections.abc import AsyncIterator
from typing import Any

from ttycade.engine import catalog
from ttycade.store.store import Store


def scores(store: Store, account: str | None, game: str | None, **form: Any) -> AsyncIterator[str]:
    return store.scores.report(catalog.find(game).id if game else None, **form, account=account)


def replay(store: Store, account: str | None, replay: str) -> AsyncIterator[bytes]:
    return store.games.download(replay, account)
