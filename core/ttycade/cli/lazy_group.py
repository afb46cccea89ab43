"""A group of commands that are imported only when they may be wanted."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click


class LazyGroup(click.Group):
    """Each of `modules` has a list of COMMANDS. They are imported in order, until one will do."""

    def __init__(self, *arguments: Any, modules: Sequence[str], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._unloaded = list(modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        while self._unloaded and cmd_name not in self.commands:
            self._load_next()
        return super().get_command(ctx, cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        while self._unloaded:
            self._load_next()
        return super().list_commands(ctx)

    def _load_next(self) -> None:
        for command in import_module(f"ttycade.cli.{self._unloaded.pop(0)}").COMMANDS:
            self.add_command(command)
