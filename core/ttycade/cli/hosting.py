"""The commands that put the arcade on SSH, and look after it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ttycade.cli.lazy_group import LazyGroup
from ttycade.cli.replay_files import FILE
from ttycade.command_options import together
from ttycade.config.settings import HOST_OPTIONS
from ttycade.engine.options import Option
from ttycade.host.owner.directions import DEFAULT_PORT


def _limit_option(option: Option) -> Callable[[Any], Any]:
    assert isinstance(option.accepts, range)
    return click.option(
        f"--{option.name.replace('_', '-')}",
        type=click.IntRange(option.accepts[0], option.accepts[-1]),
        metavar="N",
        help=f"{option.about}; {option.default} by default.",
    )


@click.command()
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="0.0.0.0 is every address, IPv6 too."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="0 picks a free one.",
)
@click.option(
    "--authorized-keys",
    type=FILE,
    metavar="FILE",
    help="Let in only invited keys, and those in this file.",
)
@together(*map(_limit_option, HOST_OPTIONS.values()))
def serve(host: str, port: int, authorized_keys: Path | None, **limits: int | None) -> None:
    """Host the arcade over SSH."""
    from ttycade.host.server import run

    run(host, port, authorized_keys, {name: n for name, n in limits.items() if n is not None})


@click.group(cls=LazyGroup, modules=["running_host", "admin"])
def admin() -> None:
    """A running host, players, keys, bans, backup, and rebuilding the scores."""


COMMANDS = (serve, admin)
