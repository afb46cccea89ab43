"""The command that plays on somebody's host."""

import shlex
import subprocess

import click

from ttycade.errors import UserError, quoted
from ttycade.remote.commands import PRINTING


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("-p", "--port", type=click.IntRange(1, 65535), help="If nothing names one, 2222.")
@click.option("--ssh", default="ssh", metavar="COMMAND", help="What to run in place of ssh.")
@click.argument("destination", metavar="[USER@]HOST[:PORT]")
@click.argument("command", nargs=-1, type=click.UNPROCESSED)
@click.pass_context
def join(
    context: click.Context, port: int | None, ssh: str, destination: str, command: tuple[str, ...]
) -> None:
    """Play on a host, with timed games drawn here so that keys show at once."""
    from ttycade.join.on_client import ssh as client
    from ttycade.join.on_client.ssh_command import SshCommand

    try:
        words = shlex.split(ssh)
    except ValueError:
        words = []
    if not words:
        raise UserError(f"--ssh cannot be {quoted(ssh)}: give a command, as a shell would take it")
    to_host = SshCommand.to(destination, port, words)
    if command and command[0] in PRINTING:
        context.exit(subprocess.call(to_host.printing(command)))
    context.exit(client.join(to_host, list(command)))


COMMANDS = (join,)
