"""The options that the command line and commands over SSH have in common."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from ttycade.engine import catalog
from ttycade.engine.bots import bot_of
from ttycade.engine.options import Setup
from ttycade.engine.resolve import mode_named, player_counts, resolve, why_unranked
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import BOT_LEVELS, GameSpec
from ttycade.errors import UserError, quoted

F = TypeVar("F", bound=Callable[..., Any])


def _complete_game(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    return [spec.id for spec in catalog.games() if spec.id.startswith(start)]


def _complete_mode(context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    # While an option lacks its value, click leaves the game among the unparsed words.
    words = (context.params.get("game"), *context.args)
    specs = [spec for spec in catalog.games() if spec.id in words] or catalog.games()
    return [mode.name for spec in specs for mode in spec.modes if mode.name.startswith(start)]


def _pairs(
    _context: click.Context, _parameter: click.Parameter, texts: Sequence[str]
) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise click.BadParameter(f"use KEY=VALUE, not {quoted(text)}")
    return {key.strip().lower(): value for key, _, value in (text.partition("=") for text in texts)}


def _all_of(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def game_options(command: F) -> F:
    decorate: Callable[[F], F] = _all_of(
        click.argument("game", shell_complete=_complete_game),
        click.option(
            "--mode", metavar="M", shell_complete=_complete_mode, help="Short for --set mode=M."
        ),
        click.option("--players", type=int, metavar="N", help="1, or 2 for split-screen."),
        click.option("--seed", type=int, metavar="N", help="The same seed deals the same game."),
        click.option(
            "--set",
            "options",
            multiple=True,
            metavar="KEY=VALUE",
            callback=_pairs,
            help="A rule option; the games command lists them.",
        ),
        click.option(
            "--bot",
            type=click.Choice(BOT_LEVELS, case_sensitive=False),
            help="A bot takes the last seat.",
        ),
    )
    return decorate(command)


def score_options(command: F) -> F:
    decorate: Callable[[F], F] = _all_of(
        click.argument("game", required=False, shell_complete=_complete_game),
        click.option("--json", "as_json", is_flag=True, help="Print a list of objects."),
        click.option(
            "--limit",
            type=click.IntRange(1, 1000),
            default=100,
            show_default=True,
            help="Rows for each board.",
        ),
    )
    return decorate(command)


daily_option = click.option(
    "--daily", is_flag=True, help="Today's challenge: one seed for everyone."
)


def checked_game(
    game: str | GameSpec,
    mode: str | None,
    players: int | None,
    seed: int | None,
    options: dict[str, str],
    bot: str | None,
    daily: bool = False,
) -> tuple[GameSpec, Setup, dict[str, str]]:
    """Refuses a bad request before any screen is drawn. Returns the options with the mode in."""
    spec, given = catalog.find(game), options | ({"mode": mode} if mode is not None else {})
    if players is None:
        players = min(
            player_counts(spec, mode_named(spec, given.get("mode", spec.modes[0].name))), default=1
        )
    setup = resolve(spec, seed or 0, players, given)
    Simulation(spec, setup)
    if bot:
        bot_of(spec)
    if daily and (seed is not None or bot or why_unranked(spec, setup)):
        raise UserError(
            "the daily game is played alone by the usual rules: leave out other options"
        )
    return spec, setup, given
