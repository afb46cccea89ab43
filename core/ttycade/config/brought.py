"""The keys and handling that `ttycade join` brings from the player's machine to a host.

They travel in an environment variable, so that the host has them before the first game starts.
"""

import contextlib
import json
from collections.abc import Mapping

from ttycade.config import reading
from ttycade.config.settings import Changes, SettingPath, Settings, SettingValue
from ttycade.errors import UserError

VARIABLE = "LC_TTYCADE_GAMES"  # sshd usually accepts LC_*
MAX_BYTES = 8192


def to_variable(settings: Settings) -> str:
    """Each game's settings, as a JSON object with names such as "tetris keys solo hold"."""
    games = {" ".join(p[1:]): value for p, value in settings.values.items() if p[0] == "games"}
    text = json.dumps(games, separators=(",", ":"))
    if len(text) > MAX_BYTES:
        raise UserError(f"your settings for games take over {MAX_BYTES} bytes: remove some")
    return text


def from_environment(environment: Mapping[str, str]) -> Changes:
    """What config.toml could not hold is left out: the client may have other games or versions."""
    config, text = reading.Config(), environment.get(VARIABLE, "")
    try:
        games = json.loads(text) if len(text) <= MAX_BYTES else None
    except (ValueError, RecursionError):
        games = None
    for name, value in games.items() if isinstance(games, dict) else ():
        with contextlib.suppress(UserError):
            place = reading.place_of(("games", *name.split(" ", 3)))
            reading.take_setting(config, config.everyone, place, value)
    return config.everyone


def layered(defaults: Changes, brought: Changes, own: Changes) -> Settings:
    """Each wins over those before it. Where a key would have two meanings, the earlier gives way.

    If that cannot settle a game's keys, none that were brought for it are used.
    """
    layers = defaults, brought, own
    values = {**defaults, **brought, **own}
    for game in {place[1] for place in brought}:
        bindings = [_bindings(game, layer) for layer in layers]
        for place in _bindings(game, values):
            del values[place]
        values |= _without_clashes(*bindings)
    return Settings(values)


def _bindings(game: str, values: Changes) -> dict[SettingPath, SettingValue]:
    return {place: keys for place, keys in values.items() if place[:3] == ("games", game, "keys")}


def _without_clashes(defaults: Changes, brought: Changes, own: Changes) -> Changes:
    values = {**defaults, **brought, **own}
    while clash := reading.clash_in(Settings(values)):
        yielding = [p for p in values if reading.place_of(p) in clash[0] and p not in own]
        if not yielding:
            return {**defaults, **own}
        del values[min(yielding, key=lambda place: place in brought)]
    return values
