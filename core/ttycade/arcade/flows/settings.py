"""Changing settings and keys in the arcade."""

from ttycade.arcade.choices import Item, Pick, cycled
from ttycade.arcade.flows.common import explained
from ttycade.arcade.scenes.key_capture import KeyCapture
from ttycade.arcade.scenes.menu import Menu
from ttycade.arcade.visit import Visit
from ttycade.config.settings import PLAYER_OPTIONS, SettingPath, SettingValue, personal_options
from ttycade.engine import catalog, keymaps
from ttycade.engine.keymaps import Layout
from ttycade.engine.options import Option
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError

LABELS = {"ascii": "ASCII only", "ghost": "Ghost piece", "bell": "Terminal bell"}
LAYOUT_LABELS = {"solo": "Keys", "left": "Left player's keys", "right": "Right player's keys"}


async def edit(visit: Visit) -> None:
    if not visit.account:
        visit.say_once("A guest's settings last only for this visit")
    unheard = {"sound", "bell"} - {visit.speaker.setting}
    pick = Pick(None)
    while True:
        items = [
            Item(
                option,
                LABELS.get(name, name.capitalize()),
                visit.settings.get(name),
                option.about,
                True,
            )
            for name, option in PLAYER_OPTIONS.items()
            if name not in unheard
        ]
        items += [
            Item(spec, f"{spec.title}…", about="Keys and handling") for spec in catalog.games()
        ]
        pick = await visit.show(Menu(visit.session, f"Settings: {visit.name}", items, pick.id))
        if pick.id is None:
            return
        if isinstance(pick.id, Option):
            value = cycled(tuple(pick.id.accepts), visit.settings.get(pick.id.name), pick.step)
            visit.change_settings({(pick.id.name,): value})
        else:
            await _edit_game(visit, pick.id)


async def _edit_game(visit: Visit, spec: GameSpec) -> None:
    pick = Pick(None)
    while True:
        items = [
            Item(name, LAYOUT_LABELS.get(name, f"Keys in {name}") + "…")
            for name in keymaps.default_layouts(spec)
        ]
        items += [
            Item(
                option, name.upper(), str(visit.settings.personal(spec, option)), option.about, True
            )
            for name, option in personal_options(spec).items()
        ]
        pick = await visit.show(Menu(visit.session, f"{spec.title} settings", items, pick.id))
        if pick.id is None:
            return
        if isinstance(pick.id, Option):
            value = _stepped(pick.id, visit.settings.personal(spec, pick.id), pick.step)
            visit.change_settings({("games", spec.id, pick.id.name): value})
        else:
            await _edit_keys(visit, spec, pick.id)


def _stepped(option: Option, value: int, step: int) -> int:
    """Small numbers move by one, and larger ones to the next five; the default is never skipped."""
    assert isinstance(option.accepts, range)
    stops = [n for n in option.accepts if n <= 10 or n % 5 == 0 or n in (value, option.default)]
    return stops[max(0, min(stops.index(value) + step, len(stops) - 1))]


async def _edit_keys(visit: Visit, spec: GameSpec, name: str) -> None:
    defaults, pick = keymaps.default_layouts(spec), Pick(None)
    if name in keymaps.SIDES:
        swapped = dict(zip(keymaps.SIDES, reversed(keymaps.SIDES), strict=True))
        presets = {
            "default": {side: defaults[side] for side in keymaps.SIDES},
            "swapped": {
                s: defaults[s] | {a: defaults[swapped[s]][a] for a in spec.actions}
                for s in keymaps.SIDES
            },
        }
    else:
        presets = {p: {name: keymaps.with_preset(defaults[name], p)} for p in keymaps.PRESETS}
    while True:
        layouts = visit.settings.layouts(spec)
        preset = next((p for p, keys in presets.items() if keys[name] == layouts[name]), "your own")
        items = [Item(True, "Preset", preset, "Replaces all of these keys", adjustable=True)]
        items += [
            Item(
                action,
                keymaps.action_label(spec, action).capitalize(),
                " ".join(map(keymaps.key_label, keys)),
            )
            for action, keys in layouts[name].items()
        ]
        title = f"{spec.title}: {LAYOUT_LABELS.get(name, f'keys in {name}').lower()}"
        pick = await visit.show(Menu(visit.session, title, items, pick.id))
        if pick.id is None:
            return
        async with explained(visit):
            if pick.id is True:
                _rebind(visit, spec, presets[cycled(list(presets), preset, pick.step)])
            elif key := await _capture(visit, keymaps.action_label(spec, pick.id)):
                _rebind(visit, spec, {name: {pick.id: (keymaps.key_named(key),)}})


async def _capture(visit: Visit, label: str) -> str | None:
    return await visit.show_with_every_key(KeyCapture(visit.session, label))


def _rebind(visit: Visit, spec: GameSpec, layouts: dict[str, Layout]) -> None:
    now = visit.settings.layouts(spec)
    changes: dict[SettingPath, SettingValue] = {
        ("games", spec.id, "keys", name, action): keys
        for name, layout in layouts.items()
        for action, keys in layout.items()
        if keys != now[name][action]
    }
    if found := keymaps.clash(visit.settings.changed(changes).layouts(spec)):
        raise UserError(f"{found[1]}: give the other a new key first")
    visit.change_settings(changes)
