"""Printing for people, also when the terminal may have hung up or the disk filled."""

import contextlib
import os
import sys

import click

from ttycade.engine import program
from ttycade.graphics.text import printable


def say(text: str) -> None:
    click.echo(printable(text))


def warn(text: str) -> None:
    print_at_exit(printable(f"{program.name()}: {text}"), err=True)


def print_at_exit(line: str, *, err: bool = False) -> None:
    try:
        click.echo(line, err=err)
    except OSError:
        abandon(2 if err else 1)


def flush_at_exit() -> None:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        abandon(1)


def abandon(descriptor: int) -> None:
    """Python would try the unwritten text again as it exits, and fail with status 120."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
