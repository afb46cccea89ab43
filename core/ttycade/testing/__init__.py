"""Checks for game authors. Call them from your own tests."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ttycade.engine import keymaps
from ttycade.engine import simulate as simulating
from ttycade.engine.inputs import checked_items, checked_seat
from ttycade.engine.layout import draw_game
from ttycade.engine.options import Option, Setup, Value
from ttycade.engine.resolve import by_name, keyboard_seats, mode_named, player_counts, resolve
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import MAX_SEATS, GameSpec, Mode
from ttycade.engine.spec_faults import fault_of
from ttycade.errors import BrokenGameError, UserError, quoted, with_games_own_errors
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.theme import theme_for
from ttycade.graphics.view import Hints, View
from ttycade.replay.run import Run, simulation_of
from ttycade.testing.endings import check_endings
from ttycade.testing.other_process import check_in_other_processes
from ttycade.testing.terminal import Terminal, checked_size
from ttycade.testing.trial import Trial

__all__ = ["Terminal", "check_game", "screen_text"]

_INPUTS_FOR_AN_OPTION = 25


def check_game(
    spec: GameSpec,
    *,
    seeds: int = 3,
    inputs: int = 150,
    options: Mapping[str, object] | None = None,
) -> None:
    """Play every mode, to its end if it can. Raises AssertionError for what would fail in play.

    Each of `options` is set in the modes that have it; a "mode" among them checks that mode alone.
    """
    for name, count in (("seeds", seeds), ("inputs", inputs)):
        if type(count) is not int or count < 0:
            raise UserError(f"{name} cannot be {quoted(count)}: use a whole number, from 0")
    if fault := fault_of(spec):
        raise AssertionError(f"the arcade would refuse this game: {fault}")
    first_trials, tried = [], set[Option]()
    given = by_name(options)
    modes = [mode_named(spec, given.pop("mode"))] if "mode" in given else spec.modes
    known = {option.name for mode in modes for option in mode.options}
    for mode in modes:
        elsewhere = known - {option.name for option in mode.options}
        chosen = {name: value for name, value in given.items() if name not in elsewhere}
        chosen["mode"] = mode.name
        counts = player_counts(spec, mode)
        for players in sorted({min(counts), max(counts), *({2} & set(counts))}):
            for seed in range(seeds):
                (trial := Trial(spec, resolve(spec, seed, players, chosen), inputs)).check()
                if seed == 0:
                    trial.check_bot()
                    first_trials.append(trial)
        for option in mode.options:
            if option not in tried and option.name not in chosen:
                tried.add(option)
                for setup in _other_setups(spec, mode, chosen, option):
                    Trial(spec, setup, min(inputs, _INPUTS_FOR_AN_OPTION), option.name).check()
    check_endings(first_trials)
    check_in_other_processes(spec, first_trials)


@with_games_own_errors
def screen_text(
    game: str | GameSpec | Run,
    *,
    seed: int = 0,
    players: int = 1,
    options: Mapping[str, object] | None = None,
    inputs: Iterable[Sequence[object]] = (),
    until_ms: int | None = None,
    bots: Sequence[str | None] | None = None,
    size: tuple[int, int] = (80, 24),
    viewers: Sequence[int] = (),
) -> str:
    """What a monochrome terminal shows after `simulate` with the same arguments, or of a Run.

    `viewers` are the seats played at that terminal, which get key hints. A watcher has none.
    """
    canvas = Canvas(*checked_size(size))
    if not isinstance(game, Run):
        simulation = simulating.run(game, seed, players, options, inputs, until_ms, bots)
    elif (seed, players, options, inputs, until_ms, bots) == (0, 1, None, (), None, None):
        simulation = simulation_of(game)
    else:
        raise UserError("a Run is drawn as it stands: give only size and viewers with it")
    players = simulation.setup.players
    seats = tuple(checked_seat(players, seat) for seat in checked_items("viewers", viewers))
    view = View(now_ms=simulation.now_ms, theme=theme_for(colours=0), running=False, viewers=seats)
    view.keys = _key_hints(simulation.spec, simulation.setup, seats)
    draw_game(simulation.spec, simulation.game, canvas, view)
    return "\n".join(canvas.lines())


def _key_hints(spec: GameSpec, setup: Setup, viewers: Sequence[int]) -> tuple[Hints, ...]:
    if len(viewers) > keyboard_seats(spec, mode := mode_named(spec, setup.mode)):
        raise UserError(f"{len(viewers)} viewers cannot share a screen in mode {mode.name}")
    by_seat = dict(
        zip(viewers, keymaps.default_hints(spec, mode, setup, len(viewers)), strict=True)
    )
    return tuple(by_seat.get(seat, ()) for seat in range(MAX_SEATS))


def _other_setups(
    spec: GameSpec, mode: Mode, chosen: Mapping[str, object], option: Option
) -> Iterator[Setup]:
    """With each word of an option, the ends of its range, and what its menu offers."""
    values: list[Value] = [*option.menu, *option.leaderboards]
    if isinstance(option.accepts, range):
        values += [option.accepts[0], option.accepts[-1]]
    elif isinstance(option.accepts, tuple):
        values += option.accepts
    counts = player_counts(spec, mode)
    for value in dict.fromkeys(values):
        requests = [(min(counts), value)]
        if option.handicap and 2 in counts:
            requests.append((2, f"{option.default},{value}"))
        for players, given in requests if value != option.default else ():
            setup = resolve(spec, 0, players, {**chosen, option.name: given})
            try:
                Simulation(spec, setup)
            except UserError:
                continue  # the game may refuse a value
            except BrokenGameError:
                pass  # the trial will say what broke
            yield setup
