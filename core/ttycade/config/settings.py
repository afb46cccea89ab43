"""What can be set in config.toml, and the defaults."""

from collections.abc import Mapping
from typing import NamedTuple

from ttycade.engine.keymaps import SIDES, Layout, default_layouts
from ttycade.engine.options import Option, Value
from ttycade.engine.spec import GameSpec
from ttycade.graphics.theme import THEMES

SWITCH = ("on", "off")
PLAYER_OPTIONS = {
    option.name: option
    for option in (
        Option("theme", "auto", THEMES, "auto follows the terminal's background"),
        Option("ascii", "off", SWITCH, "Draw with plain ASCII only"),
        Option("effects", "on", SWITCH, "Flashes, slides, clocks and ornaments"),
        Option("ghost", "on", SWITCH, "Show where a piece will land"),
        Option("sound", "on", SWITCH, "Music and effects, on this machine"),
        Option("bell", "off", SWITCH, "The terminal's bell for big moments, over SSH"),
        Option(
            "compensation", "on", SWITCH, "Play keys at the instant that you saw, over a slow link"
        ),
    )
}
REQUIRE_LOGIN = Option("require_login", "off", SWITCH)
_COUNT = range(1, 1_000_001)
ON_OFF = range(2)  # the file may also have what any switch takes
USUAL_PER_ADDRESS = 16
HOST_OPTIONS = {
    option.name: option
    for option in (
        Option("max_sessions", 256, _COUNT, "Connections in all"),
        Option("max_per_address", USUAL_PER_ADDRESS, _COUNT, "Connections from one address"),
        Option("max_channels", 4, _COUNT, "Sessions on one connection"),
        Option("login_seconds", 30, _COUNT, "Time to get through SSH's login"),
        Option("password_tries", 10, _COUNT, "Wrong passwords in ten minutes, per name or address"),
        Option("idle_seconds", 1800, _COUNT, "Time without a key before a session is closed"),
        Option("input_rate", 2000, _COUNT, "Bytes a second read from one session"),
        Option("max_columns", 400, range(80, 1001), "The widest window that is drawn"),
        Option("max_rows", 150, range(24, 501), "The tallest window that is drawn"),
        Option("player_storage_kb", 65_536, range(1, 1 << 31), "Replays kept for each player"),
        Option("guest_storage_kb", 65_536, range(1, 1 << 31), "Replays kept for all guests"),
        Option("max_rooms", 64, _COUNT, "Rooms in all"),
        Option("max_room_members", 32, _COUNT[1:], "People in one room, watchers included"),
        Option("max_invitations", 8, _COUNT, "Unanswered invitations from one player, or to one"),
        Option("chat", 1, ON_OFF, "Whether players can chat"),
        Option("chat_length", 200, range(1, 1001), "Characters in a line of chat"),
        Option("chat_lines", 5, _COUNT, "Lines of chat from one player in ten seconds"),
    )
}

# Actions that got their default keys after a release. A file may have those keys in use already.
LATER_ACTIONS = {"tetris": ("floor", "undo", "flip")}

SettingPath = tuple[str, ...]
"""Such as ("theme",), ("games", "tetris", "das") or ("games", "tetris", "keys", "solo", "hard")."""
SettingValue = int | str | tuple[str, ...]
Changes = Mapping[SettingPath, SettingValue]


class Settings(NamedTuple):
    """One player's changes to the defaults."""

    values: Mapping[SettingPath, SettingValue] = {}

    def get(self, name: str) -> str:
        return str(self.values.get((name,), PLAYER_OPTIONS[name].default))

    def on(self, name: str) -> bool:
        return self.get(name) == "on"

    def personal(self, spec: GameSpec, option: Option) -> Value:
        text = str(self.values.get(("games", spec.id, option.name), option.default))
        return int(text) if isinstance(option.accepts, range) else text

    def handling(self, spec: GameSpec) -> dict[str, Value]:
        """Their own values of the game's personal options."""
        return {name: self.personal(spec, each) for name, each in personal_options(spec).items()}

    def layouts(self, spec: GameSpec) -> dict[str, Layout]:
        layouts = default_layouts(spec)
        own = {
            path[3:]: keys
            for path, keys in self.values.items()
            if path[:3] == ("games", spec.id, "keys") and isinstance(keys, tuple)
        }
        for name, layout in layouts.items():
            keyboard = SIDES if name in SIDES else (name,)
            taken = {key for path, keys in own.items() if path[0] in keyboard for key in keys}
            for action in layout.keys() & LATER_ACTIONS.get(spec.id, ()):
                layout[action] = tuple(key for key in layout[action] if key not in taken)
        for (name, action), keys in own.items():
            if action in layouts.get(name, ()):  # the database may outlive an action
                layouts[name][action] = keys
        return layouts

    def changed(self, changes: Changes) -> "Settings":
        return Settings({**self.values, **changes})


def personal_options(spec: GameSpec) -> dict[str, Option]:
    return {
        option.name: option for mode in spec.modes for option in mode.options if option.personal
    }
