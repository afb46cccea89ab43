"""From what a user asked for to the Setup of a game, and whether such a game is ranked."""

from collections.abc import Mapping

from ttycade.engine.options import Option, Setup, Value, parse
from ttycade.engine.spec import GameSpec, Mode
from ttycade.errors import UserError, quoted

SEEDS = range(1 << 64)


def mode_named(spec: GameSpec, name: object) -> Mode:
    names = tuple(mode.name for mode in spec.modes)
    return spec.modes[names.index(str(parse(Option("mode", names[0], names), name)))]


def player_counts(spec: GameSpec, mode: Mode) -> list[int]:
    """A game with no keys for a second seat is a solo game."""
    return [count for count in mode.players if count <= max(1, len(spec.versus_keys))]


def resolve(
    spec: GameSpec,
    seed: object = 0,
    players: object = 1,
    options: Mapping[str, object] | None = None,
) -> Setup:
    if options is not None and not isinstance(options, Mapping):
        raise UserError(f"options must map names to values, not {quoted(options)}")
    given = {str(name).strip().lower(): value for name, value in (options or {}).items()}
    mode = mode_named(spec, given.pop("mode", spec.modes[0].name))
    if type(seed) is not int or seed not in SEEDS:
        raise UserError(f"the seed cannot be {quoted(seed)}: use 0 to {SEEDS[-1]}")
    counts = player_counts(spec, mode)
    if type(players) is not int or players not in counts:
        allowed = " or ".join(map(str, counts))
        raise UserError(
            f"players cannot be {quoted(players)} in {spec.id} mode {mode.name}: use {allowed}"
        )
    values: dict[str, Value] = {"mode": mode.name}
    for option in mode.options:
        value = given.pop(option.name, option._default_for(players))
        values[option.name] = parse(option, value, players)
    for name in given:
        raise UserError(
            f"{spec.id} has no option {quoted(name)} in mode {mode.name}: use {', '.join(values)}"
        )
    return Setup(seed, players, values, spec.rules_version)


def why_unranked(spec: GameSpec, setup: Setup) -> str | None:
    """A leaderboard is a game, a mode and a difficulty, played alone by the usual rules."""
    if setup.players > 1:
        return "two-player games are not ranked"
    for option in mode_named(spec, setup.mode).options:
        exempt = option.ranked or option.personal or option.name == "difficulty"
        if not exempt and setup.options[option.name] != option.default:
            return f"the option {option.name} was changed"
    return None
