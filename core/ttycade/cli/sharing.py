"""The commands that make files to show to others."""

from pathlib import Path

import click

from ttycade import lazy
from ttycade.cli.output import say, warn
from ttycade.cli.progress import progress
from ttycade.cli.replay_files import (
    FILE,
    FILE_OR_STREAM,
    STREAM,
    about,
    game_file_option,
    game_output,
    located,
    surveyed,
    write,
)
from ttycade.errors import UserError
from ttycade.replay.timeline import Timeline

with lazy.imports():
    from ttycade.cli import stored
    from ttycade.export import clip, formats, svg
    from ttycade.site import content, pages

LONG_CLIP_MS = 20_000  # about half a second's drawing
MS = click.IntRange(0)


@click.command()
@click.argument("file", type=FILE_OR_STREAM)
@game_file_option
@click.option(
    "-o", "--output", type=FILE, required=True, metavar="OUT", help="A .gif, .html, .cast or .svg."
)
@click.option("--from", "start", type=MS, metavar="MS", help="Where a clip starts.")
@click.option("--to", "end", type=MS, metavar="MS", help="Where it ends.")
@click.option("--at", type=MS, metavar="MS", help="The instant of a still; the end by default.")
def export(file: Path, output: Path, start: int | None, end: int | None, at: int | None) -> None:
    """Turn a replay into a GIF, a web page, an asciinema recording or a still."""
    if (suffix := output.suffix.lower()) == ".svg":
        if start is not None or end is not None:
            raise click.UsageError("an .svg is a still: use --at, and not --from or --to")
        timeline = _timeline(file)
        with game_output():
            at = timeline.end_ms if at is None else at
            write(output, [svg.still(timeline, clip.size_for(timeline), at).encode()])
        return
    if suffix not in formats.MODULES or at is not None:
        raise click.UsageError("OUT ends in .gif, .html, .cast or .svg, and --at is for .svg")
    if end is not None and end <= (start or 0):
        raise click.UsageError("--to must be later than --from")
    writer, timeline = formats.writer(suffix), _timeline(file)
    if start and start >= timeline.end_ms:
        raise UserError(f"{file}: it ends at {timeline.end_ms} ms: use an earlier --from")
    end = min(end or timeline.end_ms, timeline.end_ms)
    chosen = clip.Clip(timeline, start or 0, end, timeline.replay.header.names)
    with progress("exporting", chosen.length_ms > LONG_CLIP_MS) as show, game_output():
        write(output, writer(chosen, show or (lambda _: None)))


def _timeline(file: Path) -> Timeline:
    if (file := located(file)) != STREAM:
        with about(file):
            stored.require_viewable(file)
    return Timeline(surveyed(file))


@click.command()
@click.argument("folder", type=FILE)
def site(folder: Path) -> None:
    """Write the arcade's web pages, or bring them up to date."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is not a folder: name a folder, or a new one")
    shown = stored.read_as_outsider(content.gather)
    with progress("writing", long=True) as show, game_output():
        report = pages.publish(shown, folder, show or (lambda _: None))
    for problem in report.problems:
        warn(problem)
    counts = f"{report.pages} pages, {report.written} written, {report.deleted} deleted"
    say(f"{folder / 'index.html'}: {counts}")


COMMANDS = export, site
