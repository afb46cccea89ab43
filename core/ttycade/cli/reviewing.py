"""The command that prints a replay's mistakes."""

import json
from pathlib import Path

import click

from ttycade import lazy
from ttycade.cli.output import say
from ttycade.cli.progress import progress
from ttycade.cli.replay_files import FILE, about, game_file_option, game_output, located, surveyed
from ttycade.command_options import json_option
from ttycade.graphics.text import duration

with lazy.imports():
    from ttycade.cli import stored
    from ttycade.viewer import mistakes


@click.command()
@click.argument("file", type=FILE)
@game_file_option
@json_option("Print a list of ms, seat and text.")
def review(file: Path, as_json: bool) -> None:
    """Print a replay's mistakes, the largest first."""
    with about(file := located(file)):
        stored.require_viewable(file)
    survey = surveyed(file)
    header = survey.replay.header
    with about(file), progress("reviewing", long=True) as show, game_output():
        for finder in mistakes.slices(survey, mistakes.seats_to_review(header)):
            if show:
                show(finder.fraction_done)
    if as_json:
        rows = [{"ms": each.ms, "seat": each.seat, "text": each.text} for each in finder.mistakes]
        click.echo(json.dumps(rows))
        return
    for each in finder.mistakes:
        when = duration(each.ms, precise=True)
        say(f"{when}  {header.names[each.seat]}: {each.text}")
    if not finder.mistakes:
        click.echo("No clear mistakes.")


COMMANDS = (review,)
