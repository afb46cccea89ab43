"""The command group, and how failures become one line and an exit status."""

import contextlib
import os
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

import click

from ttycade import collector, files
from ttycade.cli import interactive
from ttycade.cli.lazy_group import LazyGroup
from ttycade.cli.output import flush_at_exit, warn
from ttycade.engine import catalog, program
from ttycade.errors import BrokenGameError, UserError, leaves
from ttycade.runtime import debugging
from ttycade.store.paths import Paths


@click.group(
    cls=LazyGroup,
    modules=["headless", "reviewing", "sharing", "remote", "joining", "hosting", "authoring"],
    commands=list(interactive.COMMANDS),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="ttycade", prog_name="ttycade", message="%(prog)s %(version)s")
@click.pass_context
def ttycade(context: click.Context) -> None:
    """A terminal arcade. With no command, it opens the menus."""
    collector.end_loading()
    if context.invoked_subcommand:
        return
    if asked := os.environ.get("SSH_ORIGINAL_COMMAND"):  # sshd runs us in its place
        from ttycade.cli.remote import run_forced

        run_forced(asked)
    else:
        interactive.arcade()


def run(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError):
            stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        ttycade(argv, prog_name=program.name())
    except SystemExit as request:
        if isinstance(request.code, str):
            raise
        return request.code or 0
    except Exception as error:
        warn(_explained(error))
        flush_at_exit()
        return 1
    return 0


def _explained(error: Exception) -> str:
    debugging.log_error(error)
    errors = leaves(error)
    if all(isinstance(leaf, UserError) for leaf in errors):
        return str(errors[0])
    if isinstance(error, OSError):
        return f"{error.filename or 'the output'}: {error.strerror}: check the path and the disk"
    broken = next((leaf for leaf in errors if isinstance(leaf, BrokenGameError)), None)
    if path := debugging.debug_file():
        advice = f"the traceback is in {path}"
    elif any(map(catalog.is_from_file, catalog.selection().added)):  # it has no data folder
        advice = "for the traceback, set TTYCADE_DEBUG to a file's name"
    elif log := _crash_log(error):
        what_to_do = "the traceback is in" if broken else "please report it with"
        advice = f"any game is saved; {what_to_do} {log}"
    else:
        advice = "any game is saved; please report it"
    return f"crashed ({broken or repr(errors[0])}); {advice}"


def _crash_log(error: Exception) -> Path | None:
    paths = Paths.find()
    paths.prepare()
    try:
        text = "".join(traceback.format_exception(error))
        files.replace(log := paths.data / "crash.log", text.encode(errors="backslashreplace"))
    except OSError:
        return None
    return log
