"""Changing settings and keys in the arcade."""

from ttycade.arcade.user import User
from ttycade.config.settings import PLAYER_OPTIONS, SettingPath, SettingValue, personal_options
from ttycade.engine import catalog, keymaps
from ttycade.engine.keymaps import Layout
from ttycade.engine.options import Option, Value
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.graphics.canvas import Canvas
from ttycade.runtime.scene import Frame, Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key
from ttycade.widgets.choices import Item, Pick, cycled
from ttycade.widgets.dialog import explained
from ttycade.widgets.menu import Menu
from ttycade.widgets.page import box, key_line, wrapped

LABELS = {"ascii": "ASCII only", "ghost": "Ghost piece", "bell": "Terminal bell"}
LABELS |= {"compensation": "Lag compensation"}
LAYOUT_LABELS = {"solo": "Keys", "left": "Left player's keys", "right": "Right player's keys"}
PRESET = object()  # an id that no action can have
CAPTURE_COLUMNS = 40
NO_MODIFIERS = (
    "Shift and Ctrl cannot be bound: this terminal does not report them. "
    "One with the kitty keyboard protocol does."
)
NO_RELEASES = "No effect here: this terminal does not report key releases"


class KeyCapture(Scene[str | None]):
    """Waits for the key that an action is to have."""

    takes_every_key = True

    def __init__(self, session: Session, action: str) -> None:
        super().__init__()
        self._text = [f"Press the new key for {action}"]
        if not session.display.releases:
            self._text += ["", NO_MODIFIERS]
        self._modifier: str | None = None

    def is_input(self, key: Key) -> bool:
        return True

    def press(self, key: Key) -> None:
        if key.name in keymaps.MODIFIER_KEYS:
            self._modifier = key.name  # it may be held only to type "?"
        elif key.edge != "repeat":
            self.finish(None if key.name == "escape" else key.binding)

    def release(self, key: Key | None) -> None:
        if key and key.name == self._modifier:
            self.finish(key.name)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        lines = wrapped(self._text, CAPTURE_COLUMNS)
        inside = box(canvas, CAPTURE_COLUMNS, len(lines) + 2, "Keys", frame.theme)
        for y, line in enumerate(lines):
            inside.text(0, y, line)
        key_line(inside, len(lines) + 1, (("cancel", "Esc"),), frame.theme, clickable=True)


async def show(user: User) -> None:
    if not user.account:
        user.session.notify_once("A guest's settings last only for this visit")
    unheard = {"sound", "bell"} - {user.preferences.speaker.setting}
    pick = Pick(None)
    while True:
        items = [_setting_item(user, o) for o in PLAYER_OPTIONS.values() if o.name not in unheard]
        items += [
            Item(spec, f"{spec.title}…", about="Keys and handling") for spec in catalog.games()
        ]
        pick = await user.show(Menu(f"Settings: {user.name}", items, pick.id))
        if pick.id is None:
            return
        if isinstance(pick.id, Option):
            value = cycled(tuple(pick.id.accepts), user.settings.get(pick.id.name), pick.step)
            user.preferences.change({(pick.id.name,): value})
        else:
            await _edit_game(user, pick.id)


def _setting_item(user: User, option: Option) -> Item:
    label = LABELS.get(option.name, option.name.capitalize())
    return Item(option, label, user.settings.get(option.name), option.about, adjustable=True)


async def _edit_game(user: User, spec: GameSpec) -> None:
    pick, releases = Pick(None), user.session.display.releases
    while True:
        items = [
            Item(name, LAYOUT_LABELS.get(name, f"Keys in {name}") + "…")
            for name in keymaps.default_layouts(spec)
        ]
        for name, option in personal_options(spec).items():
            about = NO_RELEASES if option.for_held_keys and not releases else option.about
            value = user.settings.personal(spec, option)
            label = name.upper() if len(name) <= 3 else name.capitalize()
            items.append(Item(option, label, str(value), about, adjustable=True))
        pick = await user.show(Menu(f"{spec.title} settings", items, pick.id))
        if pick.id is None:
            return
        if isinstance(pick.id, Option):
            value = _stepped(pick.id, user.settings.personal(spec, pick.id), pick.step)
            user.preferences.change({("games", spec.id, pick.id.name): value})
        else:
            await _edit_keys(user, spec, pick.id)


def _stepped(option: Option, value: Value, step: int) -> Value:
    """Small numbers move by one, and larger ones to the next five; the default is never skipped."""
    if not isinstance(option.accepts, range):
        return str(cycled(tuple(option.accepts), value, step))
    stops = [n for n in option.accepts if n <= 10 or n % 5 == 0 or n in (value, option.default)]
    return stops[max(0, min(stops.index(int(value)) + step, len(stops) - 1))]


async def _edit_keys(user: User, spec: GameSpec, name: str) -> None:
    presets, pick = keymaps.presets(spec, name), Pick(None)
    while True:
        layouts = user.settings.layouts(spec)
        preset = next((p for p, keys in presets.items() if keys[name] == layouts[name]), "your own")
        items = [Item(PRESET, "Preset", preset, "Replaces all of these keys", adjustable=True)]
        for action, keys in layouts[name].items():
            label = keymaps.action_label(spec, action).capitalize()
            items.append(Item(action, label, " ".join(map(keymaps.key_label, keys))))
        title = f"{spec.title}: {LAYOUT_LABELS.get(name, f'keys in {name}').lower()}"
        pick = await user.show(Menu(title, items, pick.id))
        if pick.id is None:
            return
        async with explained(user.session):
            if pick.id is PRESET:
                _rebind(user, spec, presets[cycled(list(presets), preset, pick.step)])
                continue
            label = keymaps.action_label(spec, pick.id)
            if key := await user.show(KeyCapture(user.session, label)):
                _rebind(user, spec, {name: {pick.id: (keymaps.key_named(key),)}})


def _rebind(user: User, spec: GameSpec, layouts: dict[str, Layout]) -> None:
    now = user.settings.layouts(spec)
    changes: dict[SettingPath, SettingValue] = {
        ("games", spec.id, "keys", name, action): keys
        for name, layout in layouts.items()
        for action, keys in layout.items()
        if keys != now[name][action]
    }
    if found := keymaps.clash(user.settings.changed(changes).layouts(spec)):
        raise UserError(f"{found[1]}: give the other a new key first")
    # The new keys fit those that `join` brought, and may clash without them.
    in_force = user.settings.values
    kept = {p: in_force[p] for p in user.brought if p in in_force and p[1:3] == (spec.id, "keys")}
    user.preferences.change(kept | changes)
