"""The options that the command line and commands over SSH have in common."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import click

from ttycade.engine import bots, catalog
from ttycade.engine.options import Setup
from ttycade.engine.resolve import mode_named, player_counts, resolve
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import BOT_LEVELS, GameSpec
from ttycade.errors import UserError, quoted
from ttycade.ranking import why_setup_unranked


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


def _note_bot_speed(context: click.Context, _: click.Parameter, speed: float | None) -> None:
    context.meta["bot_speed"] = speed


def _bot_with_speed(context: click.Context, _: click.Parameter, level: str | None) -> str | None:
    """A speed alone asks for the best bot."""
    speed = context.meta.get("bot_speed")
    return level if speed is None else bots.with_speed(level or BOT_LEVELS[-1], speed)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """As if they were written above one another."""
    return lambda command: reduce(lambda inner, each: each(inner), reversed(decorators), command)


def json_option(about: str = "Print a list of objects.") -> Callable[[Any], Any]:
    return click.option("--json", "as_json", is_flag=True, help=about)


game_argument = partial(click.argument, "game", shell_complete=_complete_game)
mode_option = partial(click.option, "--mode", metavar="M", shell_complete=_complete_mode)
daily_option = click.option("--daily", is_flag=True, help="Your one attempt at today's daily.")
game_options = together(
    game_argument(),
    mode_option(help="Short for --set mode=M."),
    click.option("--players", type=int, metavar="N", help="Up to 6, where the mode allows."),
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
        callback=_bot_with_speed,
        help="A bot plays alone, or takes the other seats.",
    ),
    click.option(
        "--bot-speed",
        type=click.FloatRange(*bots.SPEEDS),
        metavar="N",
        is_eager=True,
        expose_value=False,
        callback=_note_bot_speed,
        help="How fast the bot plays; in Tetris, pieces a second.",
    ),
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
    if setup.mode != spec.modes[0].name:  # the number of players may have chosen it
        given.setdefault("mode", setup.mode)
    Simulation(spec, setup)
    if bot:
        bots.bot_of(spec)
        if bots.level_and_speed(bot)[1] and not spec.bot_speed:
            raise UserError(f"the bot of {spec.id} has no speed: leave out --bot-speed")
    if daily and (seed is not None or bot or why_setup_unranked(spec, setup)):
        raise UserError(
            "the daily game is played alone by the usual rules: leave out other options"
        )
    return spec, setup, given
