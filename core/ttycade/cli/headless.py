"""The commands that need no terminal."""

import json
from pathlib import Path
from typing import Any

import click

from ttycade.cli.output import say, warn
from ttycade.cli.progress import LONG_BYTES, is_long, progress
from ttycade.cli.replay_files import (
    FILE,
    FILE_OR_STREAM,
    about,
    contents,
    game_file_option,
    game_output,
    located,
    opening,
    read,
    write,
)
from ttycade.command_options import checked_game, game_options, json_option
from ttycade.engine import catalog
from ttycade.engine.bots import checked_levels
from ttycade.engine.options import accepted
from ttycade.engine.resolve import counts_text, player_counts
from ttycade.errors import BrokenGameError, UserError
from ttycade.graphics.text import duration
from ttycade.ranking import why_setup_unranked
from ttycade.replay import describing, script
from ttycade.replay.headless import play_script
from ttycade.replay.playback import play
from ttycade.replay.recorder import check_destination
from ttycade.runtime import debugging


@click.command()
@game_options
@click.option(
    "--inputs",
    type=FILE_OR_STREAM,
    metavar="FILE",
    help="A script of MS SEAT ACTION [EDGE] lines; - for stdin.",
)
@click.option(
    "--until", type=click.IntRange(0), metavar="MS", help="Run to this time, not the last input."
)
@click.option("--record", type=FILE, metavar="FILE", help="Write the replay here.")
@click.option("--bots", "seated", metavar="LEVEL,…", help="A bot for every seat; - for none.")
def sim(
    game: str,
    inputs: Path | None,
    until: int | None,
    record: Path | None,
    seated: str | None,
    **request: Any,
) -> None:
    """Play with no terminal, and print the result as JSON."""
    words = [] if seated is None else [word.strip().lower() for word in seated.split(",")]
    if words and request["bot"]:
        raise click.UsageError("use --bots without --bot and --bot-speed")
    if words and request["players"] is None:
        request["players"] = len(words)
    with game_output():
        spec, setup, _ = checked_game(catalog.from_command_line(game), **request)
    levels = [None if word in ("", "-", "none") else word for word in words]
    bot = checked_levels(spec, setup.players, levels) if levels else request["bot"]
    given = script.Script([], None)
    if inputs:
        with about(inputs):
            given = script.parse(contents(inputs), spec, setup.players)
    if record:
        check_destination(record)
    recording = bytearray()
    until = given.until_ms if until is None else until
    try:
        with game_output():
            result = play_script(spec, setup, given.inputs, until, bot, recording.extend).result()
    except Exception:  # the replay of a crash is worth the most, unlike that of a Ctrl-C
        if record and recording:
            write(record, [bytes(recording)])
        raise
    if record:
        write(record, [bytes(recording)])
    click.echo(json.dumps(result))


@click.command()
@click.argument("paths", type=FILE_OR_STREAM, nargs=-1, required=True, metavar="PATH...")
@game_file_option
def verify(paths: tuple[Path, ...]) -> None:
    """Re-simulate replay files, or folders of them."""
    found = [
        file
        for path in paths
        for file in (sorted(path.rglob("*.replay")) if path.is_dir() else [located(path)])
    ]
    if not found:
        raise UserError(f"{paths[0]}: there is no .replay file in it: name a folder that has some")
    sizes = [file.stat().st_size if file.exists() else 0 for file in found]
    total, done, faults = max(1, sum(sizes)), 0, list[UserError]()
    for file, size in zip(found, sizes, strict=True):
        try:
            line = f"{file}: ok, {_verified(file, done, size, total)}"
        except (UserError, BrokenGameError) as error:
            debugging.log_error(error)
            faults.append(UserError(f"{file}: {error}"))
            line = f"{file}: FAILED, {error}"
        done += size
        if len(found) > 1 or not faults:
            say(line)
    if faults:
        raise (
            faults[0]
            if len(found) == 1
            else UserError(f"{len(faults)} of {len(found)} failed; first, {faults[0]}")
        )


def _verified(file: Path, done: int, size: int, total: int) -> str:
    """The bytes are those of the files before this one, its own, and those of all."""
    replay, spec = read(file)
    with progress("verifying", total > LONG_BYTES or is_long(replay)) as show, game_output():
        simulation = play(replay, spec, show and (lambda part: show((done + part * size) / total)))
        scores = " to ".join(str(seat["score"]) for seat in simulation.facts())
    game, length = f"{spec.id} {simulation.setup.mode}", duration(simulation.now_ms)
    return f"{replay.status}, {game}, score {scores}, {length}"


@click.command()
@click.argument("file", type=FILE_OR_STREAM)
@game_file_option
@json_option("Print the result object.")
@click.option("--script", "as_script", is_flag=True, help="Print the inputs, for sim --inputs.")
def inspect(file: Path, as_json: bool, as_script: bool) -> None:
    """Describe a replay."""
    if as_json and as_script:
        raise click.UsageError("use --json or --script, not both")
    if as_script:
        _print_script(located(file))
        return
    with about(file := located(file)):
        replay, spec = read(file)
    with about(file), opening(replay) as show:
        simulation = play(replay, spec, show)
        if as_json:
            lines = [json.dumps(describing.as_json(replay, simulation))]
        else:
            unranked = why_setup_unranked(spec, simulation.setup)
            lines = describing.as_lines(replay, simulation, unranked)
    click.echo("\n".join(lines))


def _print_script(file: Path) -> None:
    """A replay that desyncs or crashes is when its inputs are needed, so that is only a warning."""
    with about(file):
        replay, spec = read(file)
    try:
        with opening(replay) as show:
            play(replay, spec, show)
    except (UserError, BrokenGameError) as error:
        warn(f"warning: {file}: {error}")
    path = catalog.file_of(spec)
    click.echo("\n".join(script.lines(replay, replay.end_ms, str(path) if path else None)))


@click.command()
def games() -> None:
    """List the installed games, with their modes, options and actions."""
    for problem in catalog.problems():
        warn(problem)
    for spec in catalog.games():
        click.echo(f"{spec.id}: {spec.title}\n  modes")
        for mode in spec.modes:
            players = counts_text(player_counts(spec, mode))
            click.echo(f"    {mode.name:11} {mode.about} (players: {players})")
        options = dict.fromkeys(option for mode in spec.modes for option in mode.options)
        click.echo("  options" if options else "  no options")
        for option in options:
            modes = [mode.name for mode in spec.modes if option in mode.options]
            only = f" In {', '.join(modes)}." if len(modes) < len(spec.modes) else ""
            default = f", default {option.default}" if option.default != "" else ""
            click.echo(f"    {option.name:11} {option.about}: {accepted(option)}{default}.{only}")
        click.echo(f"  actions\n    {' '.join(spec.actions)}\n")


COMMANDS = (sim, verify, inspect, games)
