"""Changing settings and keys in the arcade."""

from ttycade.arcade.user import User
from ttycade.config.settings import PLAYER_OPTIONS, SettingPath, SettingValue, personal_options
from ttycade.engine import catalog, keymaps
from ttycade.engine.keymaps import Layout
from ttycade.engine.options import Option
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
LAYOUT_LABELS = {"solo": "Keys", "left": "Left player's keys", "right": "Right player's keys"}
PRESET = object()  # an id that no action can have
CAPTURE_COLUMNS = 40
NO_MODIFIERS = (
    "Shift and Ctrl cannot be bound: this terminal does not report them. "
    "One with the kitty keyboard protocol does."
)
FOR_HELD_KEYS = ("das", "arr", "sdf")
NO_RELEASES = "No effect here: this terminal does not report key releases"


class KeyCapture(Scene[str | None]):
    """Waits for the key that an action is to have."""

    takes_every_key = True

    def __init__(self, action: str, *, releases: bool) -> None:
        super().__init__()
        self._text = [f"Press the new key for {action}"]
        if not releases:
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


async def edit(session: Session, user: User) -> None:
    if not user.account:
        session.notify_once("A guest's settings last only for this visit")
    unheard = {"sound", "bell"} - {user.preferences.speaker.setting}
    pick = Pick(None)
    while True:
        items = [
            Item(
                option,
                LABELS.get(name, name.capitalize()),
                user.preferences.settings.get(name),
                option.about,
                True,
            )
            for name, option in PLAYER_OPTIONS.items()
            if name not in unheard
        ]
        items += [
            Item(spec, f"{spec.title}…", about="Keys and handling") for spec in catalog.games()
        ]
        pick = await session.show(Menu(f"Settings: {user.name}", items, pick.id))
        if pick.id is None:
            return
        if isinstance(pick.id, Option):
            value = cycled(
                tuple(pick.id.accepts), user.preferences.settings.get(pick.id.name), pick.step
            )
            user.preferences.change({(pick.id.name,): value})
        else:
            await _edit_game(session, user, pick.id)


async def _edit_game(session: Session, user: User, spec: GameSpec) -> None:
    pick, idle = Pick(None), () if session.display.releases else FOR_HELD_KEYS
    while True:
        items = [
            Item(name, LAYOUT_LABELS.get(name, f"Keys in {name}") + "…")
            for name in keymaps.default_layouts(spec)
        ]
        items += [
            Item(
                option,
                name.upper(),
                str(user.preferences.settings.personal(spec, option)),
                NO_RELEASES if name in idle else option.about,
                True,
            )
            for name, option in personal_options(spec).items()
        ]
        pick = await session.show(Menu(f"{spec.title} settings", items, pick.id))
        if pick.id is None:
            return
        if isinstance(pick.id, Option):
            value = _stepped(pick.id, user.preferences.settings.personal(spec, pick.id), pick.step)
            user.preferences.change({("games", spec.id, pick.id.name): value})
        else:
            await _edit_keys(session, user, spec, pick.id)


def _stepped(option: Option, value: int, step: int) -> int:
    """Small numbers move by one, and larger ones to the next five; the default is never skipped."""
    assert isinstance(option.accepts, range)
    stops = [n for n in option.accepts if n <= 10 or n % 5 == 0 or n in (value, option.default)]
    return stops[max(0, min(stops.index(value) + step, len(stops) - 1))]


async def _edit_keys(session: Session, user: User, spec: GameSpec, name: str) -> None:
    presets, pick = keymaps.presets(spec, name), Pick(None)
    while True:
        layouts = user.preferences.settings.layouts(spec)
        preset = next((p for p, keys in presets.items() if keys[name] == layouts[name]), "your own")
        items = [Item(PRESET, "Preset", preset, "Replaces all of these keys", adjustable=True)]
        items += [
            Item(
                action,
                keymaps.action_label(spec, action).capitalize(),
                " ".join(map(keymaps.key_label, keys)),
            )
            for action, keys in layouts[name].items()
        ]
        title = f"{spec.title}: {LAYOUT_LABELS.get(name, f'keys in {name}').lower()}"
        pick = await session.show(Menu(title, items, pick.id))
        if pick.id is None:
            return
        async with explained(session):
            if pick.id is PRESET:
                _rebind(user, spec, presets[cycled(list(presets), preset, pick.step)])
                continue
            label = keymaps.action_label(spec, pick.id)
            if key := await session.show(KeyCapture(label, releases=session.display.releases)):
                _rebind(user, spec, {name: {pick.id: (keymaps.key_named(key),)}})


def _rebind(user: User, spec: GameSpec, layouts: dict[str, Layout]) -> None:
    now = user.preferences.settings.layouts(spec)
    changes: dict[SettingPath, SettingValue] = {
        ("games", spec.id, "keys", name, action): keys
        for name, layout in layouts.items()
        for action, keys in layout.items()
        if keys != now[name][action]
    }
    if found := keymaps.clash(user.preferences.settings.changed(changes).layouts(spec)):
        raise UserError(f"{found[1]}: give the other a new key first")
    user.preferences.change(changes)
