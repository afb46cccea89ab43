"""Named saves. A slot is only a place in a replay."""

import time

from ttycade.arcade.choices import Backdrop, Item
from ttycade.arcade.flows.common import date_text
from ttycade.arcade.scenes.dialog import Dialog
from ttycade.arcade.scenes.prompt import Prompt
from ttycade.arcade.starts import Branch, Continue, Start
from ttycade.arcade.table import Table
from ttycade.arcade.visit import Visit
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.graphics.text import shortened
from ttycade.replay import resuming
from ttycade.store import library
from ttycade.store.indexing import storable
from ttycade.store.library import Slot

SLOTS = 5
NAME_COLUMNS = 14


async def save(visit: Visit, table: Table, backdrop: Backdrop) -> None:
    if not (account := visit.account):
        raise UserError("guests keep no saves: register under Player, in the main menu")
    match, services, session = table.match, visit.services, visit.session
    used = await services.read(library.slots, account, match.spec.id)
    items = [Item("new", "New slot")] * (len(used) < SLOTS) + [_item(slot) for slot in used]
    pick = await visit.show(Dialog(session, "Save to a slot", items, backdrop=backdrop))
    if pick.id is None:
        return
    replacing, taken = pick.id.name if isinstance(pick.id, Slot) else None, {s.name for s in used}
    free = next(name for n in range(1, SLOTS + 2) if (name := f"Slot {n}") not in taken)
    prompt = Prompt(
        session, "Save to a slot", ["Its name"], typed=replacing or free, backdrop=backdrop
    )
    if not (name := shortened((await visit.show(prompt) or "").strip(), NAME_COLUMNS)):
        return
    if name != replacing and name in taken:
        raise UserError(f"there is a slot called {name}: choose it to replace it")
    facts, inputs = match.simulation.game.facts()[0], match.recorder.inputs
    score, moves = storable(facts["score"]), facts.get("moves", inputs)
    place = table.id, inputs, match.simulation.now_ms
    slot = Slot(account, match.spec.id, name, *place, score, moves, time.time())
    await services.write(library.save_slot, slot, replacing)
    session.announce(f"Saved to {name}")


async def load(visit: Visit, spec: GameSpec, used: list[Slot]) -> Start | None:
    dialog = Dialog(visit.session, "Load a slot", [_item(slot) for slot in used])
    if (slot := (await visit.show(dialog)).id) is None:
        return None
    path, place = visit.services.paths.replay(slot.replay), resuming.Place(slot.ms, slot.inputs)
    if await visit.services.workers.compute(resuming.played_past, path, place, spec.timed):
        return Branch(path, place, "it was loaded from a slot that had been played past")
    return Continue(slot.replay)


def _item(slot: Slot) -> Item:
    return Item(slot, slot.name, f"score {slot.score}  moves {slot.moves}  {date_text(slot.saved)}")
