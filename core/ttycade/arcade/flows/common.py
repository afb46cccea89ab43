"""Small steps that many flows take."""

import contextlib
from collections.abc import AsyncIterator
from datetime import datetime

from ttycade.arcade.choices import Backdrop, Item
from ttycade.arcade.scenes.dialog import Dialog
from ttycade.arcade.visit import Visit
from ttycade.engine import catalog
from ttycade.errors import UserError, leaves
from ttycade.graphics.widgets import sentence


async def tell(visit: Visit, title: str, *text: str, backdrop: Backdrop | None = None) -> None:
    await visit.show(Dialog(visit.session, title, [Item("ok", "OK")], text, backdrop))


async def confirm(visit: Visit, title: str, text: str, yes: str, no: str, *, safe: bool) -> bool:
    """The marker starts on yes only if that is `safe`."""
    items = [Item("yes", yes, keys=["y"]), Item("no", no, keys=["n"])]
    dialog = Dialog(visit.session, title, items, [text], start="yes" if safe else "no")
    return bool((await visit.show(dialog)).id == "yes")


@contextlib.asynccontextmanager
async def explained(visit: Visit, backdrop: Backdrop | None = None) -> AsyncIterator[None]:
    """What the user can put right is shown to them, and the flow goes on after the block."""
    try:
        yield
    except (UserError, ExceptionGroup) as raised:
        errors = leaves(raised)
        if not all(isinstance(error, UserError) for error in errors):
            raise
        await tell(visit, "Sorry", sentence(errors[0]), backdrop=backdrop)


def date_text(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp):%Y-%m-%d %H:%M}"


def title_of(game: str) -> str:
    return next((spec.title for spec in catalog.games() if spec.id == game), game)
