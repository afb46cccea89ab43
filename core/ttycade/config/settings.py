"""What can be set in config.toml, and the defaults."""

from collections.abc import Mapping
from typing import NamedTuple

from ttycade.engine.keymaps import Layout, default_layouts
from ttycade.engine.options import Option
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
    )
}
REQUIRE_LOGIN = Option("require_login", "off", SWITCH)
_COUNT = range(1, 1_000_001)
HOST_OPTIONS = {
    option.name: option
    for option in (
        Option("max_sessions", 256, _COUNT, "Connections in all"),
        Option("max_per_address", 16, _COUNT, "Connections from one address"),
        Option("max_channels", 4, _COUNT, "Sessions on one connection"),
        Option("login_seconds", 30, _COUNT, "Time to get through SSH's login"),
        Option("password_tries", 10, _COUNT, "Wrong passwords in ten minutes, per name or address"),
        Option("idle_seconds", 1800, _COUNT, "Time without a key before a session is closed"),
        Option("input_rate", 2000, _COUNT, "Bytes a second read from one session"),
        Option("max_columns", 400, range(80, 1001), "The widest window that is drawn"),
        Option("max_rows", 150, range(24, 501), "The tallest window that is drawn"),
        Option("player_storage_kb", 65_536, range(1, 1 << 31), "Replays kept for each player"),
        Option("guest_storage_kb", 65_536, range(1, 1 << 31), "Replays kept for all guests"),
    )
}

SettingPath = tuple[str, ...]
"""Such as ("theme",), ("games", "tetris", "das") or ("games", "tetris", "keys", "solo", "hard")."""
SettingValue = int | str | tuple[str, ...]


class Settings(NamedTuple):
    """One player's changes to the defaults."""

    values: Mapping[SettingPath, SettingValue] = {}

    def get(self, name: str) -> str:
        return str(self.values.get((name,), PLAYER_OPTIONS[name].default))

    def on(self, name: str) -> bool:
        return self.get(name) == "on"

    def personal(self, spec: GameSpec, option: Option) -> int:
        return int(str(self.values.get(("games", spec.id, option.name), option.default)))

    def layouts(self, spec: GameSpec) -> dict[str, Layout]:
        layouts = default_layouts(spec)
        for path, keys in self.values.items():
            if path[:3] == ("games", spec.id, "keys") and isinstance(keys, tuple):
                layouts[path[3]][path[4]] = keys
        return layouts

    def changed(self, changes: Mapping[SettingPath, SettingValue]) -> "Settings":
        return Settings({**self.values, **changes})


def personal_options(spec: GameSpec) -> dict[str, Option]:
    return {
        option.name: option for mode in spec.modes for option in mode.options if option.personal
    }
