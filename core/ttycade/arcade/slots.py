"""Named saves. A slot is only a place in a replay."""

from ttycade import ranking
from ttycade.arcade.starts import Branch, Continue, Start
from ttycade.arcade.user import User
from ttycade.errors import UserError
from ttycade.graphics.text import shortened
from ttycade.replay.resuming import Place
from ttycade.runtime.session import Session
from ttycade.store.recording import Recording
from ttycade.store.records import Slot
from ttycade.store.store import Store
from ttycade.widgets.choices import Backdrop, Item
from ttycade.widgets.dialog import Dialog
from ttycade.widgets.page import date_text
from ttycade.widgets.prompt import Prompt

SLOTS = 5
NAME_COLUMNS = 14


async def save(
    session: Session, store: Store, user: User, recording: Recording, backdrop: Backdrop
) -> None:
    if not (account := user.account):
        raise UserError("guests keep no saves: register under Player, in the main menu")
    used = await store.games.slots(account, recording.recorder.header.game)
    items = [Item("new", "New slot")] if len(used) < SLOTS else []
    items += map(_item, used)
    pick = await session.show(Dialog("Save to a slot", items, backdrop=backdrop))
    if pick.id is None:
        return
    replacing, taken = pick.id.name if isinstance(pick.id, Slot) else None, {s.name for s in used}
    free = next(name for n in range(1, SLOTS + 2) if (name := f"Slot {n}") not in taken)
    prompt = Prompt("Save to a slot", ["Its name"], typed=replacing or free, backdrop=backdrop)
    if not (name := shortened((await session.show(prompt) or "").strip(), NAME_COLUMNS)):
        return
    if name != replacing and name in taken:
        raise UserError(f"there is a slot called {name}: choose it to replace it")
    await store.games.save_slot(recording, account, name, replacing)
    session.announce(f"Saved to {name}")


async def load(session: Session, store: Store, used: list[Slot]) -> Start | None:
    dialog = Dialog("Load a slot", [_item(slot) for slot in used])
    if (slot := (await session.show(dialog)).id) is None:
        return None
    if not await store.games.slot_is_current(slot):
        return Branch(
            store.paths.replay(slot.replay), Place(slot.ms, slot.inputs), ranking.OLD_SLOT
        )
    return Continue(slot.replay)


def _item(slot: Slot) -> Item:
    return Item(slot, slot.name, f"score {slot.score}  moves {slot.moves}  {date_text(slot.saved)}")
