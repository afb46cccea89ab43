"""From what a user asked for to the Setup of a game, and what a mode's declarations mean."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ttycade.engine.options import Option, Setup, Value, default_for, parse
from ttycade.engine.seeds import checked_seed
from ttycade.engine.spec import MAX_SEATS, GameSpec, Mode, Ranking
from ttycade.engine.teams import TEAM
from ttycade.errors import UserError, quoted


def mode_named(spec: GameSpec, name: object) -> Mode:
    names = tuple(mode.name for mode in spec.modes)
    return spec.modes[names.index(str(parse(Option("mode", names[0], names), name)))]


def keyboard_seats(spec: GameSpec, mode: Mode) -> int:
    """How many people may share one keyboard."""
    return 2 if len(spec.versus_keys) >= 2 and not mode.separate_screens else 1


def player_counts(spec: GameSpec, mode: Mode) -> list[int]:
    """A game with no keys for a second seat is a solo game, unless it is for separate screens."""
    most = MAX_SEATS if mode.separate_screens or keyboard_seats(spec, mode) > 1 else 1
    return [count for count in mode.players if 1 <= count <= most]


def default_mode(spec: GameSpec, players: object) -> Mode:
    """The first that takes so many players, if any does."""
    return next((m for m in spec.modes if players in player_counts(spec, m)), spec.modes[0])


def counts_text(counts: Sequence[int]) -> str:
    if len(counts) > 2 and list(counts) == list(range(counts[0], counts[-1] + 1)):
        return f"{counts[0]} to {counts[-1]}"
    return " or ".join(map(str, counts))


def by_name(options: object) -> dict[str, object]:
    """The options that somebody gave, under their names as games spell them."""
    if not isinstance(options, Mapping | None):
        raise UserError(f"options must map names to values, not {quoted(options)}")
    return {str(name).strip().lower(): value for name, value in (options or {}).items()}


def resolve(spec: GameSpec, seed: object = 0, players: object = 1, options: object = None) -> Setup:
    if not spec.modes:
        raise UserError(f"{spec.id} has no mode: give it one")
    given = by_name(options)
    mode = mode_named(spec, given.pop("mode", default_mode(spec, players).name))
    number = checked_seed(seed)
    counts = player_counts(spec, mode)
    if type(players) is not int or players not in counts:
        allowed = counts_text(counts)
        if players in player_counts(spec, other := default_mode(spec, players)):
            allowed += f", or the mode {other.name}"
        raise UserError(
            f"players cannot be {quoted(players)} in {spec.id} mode {mode.name}: use {allowed}"
        )
    values: dict[str, Value] = {"mode": mode.name}
    for option in mode.options:
        value = given.pop(option.name, default_for(option, players))
        values[option.name] = parse(option, value, players)
    for name in given:
        raise UserError(
            f"{spec.id} has no option {quoted(name)} in mode {mode.name}: use {', '.join(values)}"
        )
    return Setup(number, players, values, spec.rules_version)


def is_handicapped(spec: GameSpec, setup: Setup) -> bool:
    options = mode_named(spec, setup.mode).options
    return any(option.handicap and "," in setup.text(option.name) for option in options)


def teams_of(spec: GameSpec, setup: Setup) -> tuple[int, ...]:
    mode, seats = mode_named(spec, setup.mode), range(setup.players)
    if TEAM in mode.options and TEAM.name in setup.options:  # an old header may lack it
        return tuple(setup.number(TEAM.name, seat) for seat in seats)
    return (int(mode.cooperative),) * setup.players


def rankings_of(mode: Mode) -> list[Ranking]:
    """With the short forms spelt out, and every label filled in."""
    fastest_win = Ranking("time", lowest_first=True, needs_win=True)
    rankings = [
        each if isinstance(each, Ranking) else fastest_win if each == "time" else Ranking(each)
        for each in mode.rankings
    ]
    return [replace(each, label=each.label or each.fact.capitalize()) for each in rankings]


def is_against_clock(spec: GameSpec, mode: Mode) -> bool:
    by_time = any(each.fact == "time" and each.lowest_first for each in rankings_of(mode))
    return spec.timed and (by_time or mode.against_clock)


def leaderboard_modes(mode: Mode) -> dict[str, dict[str, Value]]:
    """The names that a mode's leaderboards go by, each with the options that lead to it."""
    found: dict[str, dict[str, Value]] = {mode.name: {}}
    for option in mode.options:
        found |= {
            f"{name}-{option.name if value == 'on' else value}": {**options, option.name: value}
            for name, options in found.items()
            for value in option.leaderboards
            if value != option.default
        }
    return found


def leaderboard_mode(spec: GameSpec, setup: Setup) -> str:
    """The one of those names that a game is listed under: "sprint", or "sprint-20"."""
    named = leaderboard_modes(mode_named(spec, setup.mode))
    matching = [name for name, options in named.items() if options.items() <= setup.options.items()]
    return max(matching, key=lambda name: len(named[name]))
