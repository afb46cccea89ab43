"""Named saves. A slot is only a place in a replay."""

from ttycade import ranking
from ttycade.arcade.playing.starts import Branch, Continue, Start
from ttycade.arcade.user import User
from ttycade.errors import UserError
from ttycade.graphics.text import shortened
from ttycade.replay.resuming import Place
from ttycade.store.recording import Recording
from ttycade.store.records import Slot
from ttycade.widgets.choices import Backdrop, Item
from ttycade.widgets.dialog import Dialog
from ttycade.widgets.page import date_text
from ttycade.widgets.prompt import Prompt

SLOTS = 5
NAME_COLUMNS = 14


async def save(user: User, recording: Recording, backdrop: Backdrop) -> None:
    if not (account := user.account):
        raise UserError("guests keep no saves: register under Player, in the main menu")
    used = await user.store.games.slots(account, recording.recorder.header.game)
    items = [Item("new", "New slot")] if len(used) < SLOTS else []
    items += map(_item, used)
    pick = await user.show(Dialog("Save to a slot", items, backdrop=backdrop))
    if pick.id is None:
        return
    replacing, taken = pick.id.name if isinstance(pick.id, Slot) else None, {s.name for s in used}
    free = next(name for n in range(1, SLOTS + 2) if (name := f"Slot {n}") not in taken)
    prompt = Prompt("Save to a slot", ["Its name"], typed=replacing or free, backdrop=backdrop)
    if not (name := shortened((await user.show(prompt) or "").strip(), NAME_COLUMNS)):
        return
    if name != replacing and name in taken:
        raise UserError(f"there is a slot called {name}: choose it to replace it")
    await user.store.games.save_slot(recording, account, name, replacing)
    user.session.announce(f"Saved to {name}")


async def load(user: User, used: list[Slot]) -> Start | None:
    dialog = Dialog("Load a slot", [_item(slot) for slot in used])
    if (slot := (await user.show(dialog)).id) is None:
        return None
    if not await user.store.games.slot_is_current(slot):
        path = user.store.paths.replay(slot.replay)
        return Branch(path, Place(slot.ms, slot.inputs), ranking.OLD_SLOT)
    return Continue(slot.replay)


def _item(slot: Slot) -> Item:
    return Item(slot, slot.name, f"score {slot.score}  moves {slot.moves}  {date_text(slot.saved)}")
