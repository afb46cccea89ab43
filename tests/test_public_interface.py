"""What programs may rely on. Lines may be added to public_interface.txt, but none may go."""

import dataclasses
import inspect
import re
from pathlib import Path

import click

import ttycade
import ttycade.testing
from tests.support.programs import ROOT
from ttycade.cli.app import ttycade as command_line
from ttycade.engine import catalog
from ttycade.host.commands import PARSERS

PROMISED = Path(__file__).with_name("public_interface.txt")
SET_IN_INIT = {"AutoRepeat": (1, 1), "Canvas": (1, 1), "Generator": (1,), "SideBySide": ([],)}


def parameters(name, function):
    """A line for each, so that adding one with a default changes no other."""
    listed = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(listed, 1):
        if not parameter.name.startswith("_"):
            place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else position
            need = "required" if parameter.default is parameter.empty else "optional"
            yield f"{name}({parameter.name}) {place} {need}"


def members(cls):
    sample = ttycade.View().theme if cls is ttycade.Theme else cls
    if cls.__name__ in SET_IN_INIT:
        sample = cls(*SET_IN_INIT[cls.__name__])
    names = set(dir(sample)) - set(dir(tuple)) - set(dir(ValueError))
    names |= (
        {field.name for field in dataclasses.fields(cls)}
        if dataclasses.is_dataclass(cls)
        else set()
    )
    return sorted(name for name in names if not name.startswith("_"))


def api():
    for module in (ttycade, ttycade.testing):
        for short_name in module.__all__:
            name, value = f"{module.__name__}.{short_name}", getattr(module, short_name)
            yield name
            is_class = inspect.isclass(value) and value.__module__.startswith("ttycade")
            if inspect.isfunction(value) or (is_class and value is not ttycade.Theme):
                yield from parameters(name, value)
            for member in members(value) if is_class else ():
                yield f"{name}.{member}"
                if inspect.isfunction(method := getattr(value, member, None)):
                    yield from parameters(f"{name}.{member}", method)


def commands(name, command):
    yield name
    for parameter in command.params:
        is_option = isinstance(parameter, click.Option)
        yield from (f"{name} {flag if is_option else flag.upper()}" for flag in parameter.opts)
    context = click.Context(command)
    for word in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from commands(f"{name} {word}", command.get_command(context, word))


def games():
    for spec in catalog.games():
        yield from (f"game {spec.id} action {action}" for action in spec.actions)
        for mode in spec.modes:
            yield from (f"game {spec.id} {mode.name} {o.name}={o.default}" for o in mode.options)


def offered():
    remote = [line for name, parser in PARSERS.items() for line in commands(f"ssh {name}", parser)]
    return [*api(), *commands("ttycade", command_line), *remote, *games()]


def test_nothing_promised_has_gone():
    assert set(PROMISED.read_text().splitlines()) - set(offered()) == set()


def test_everything_offered_is_listed():
    assert set(offered()) - set(PROMISED.read_text().splitlines()) == set()


def test_every_public_name_is_in_the_manual():
    pages = " ".join((ROOT / "docs" / page).read_text() for page in ("api.md", "drawing.md"))
    words = set(re.findall(r"\w+", pages))
    assert {line.rpartition(".")[2] for line in api() if "(" not in line} - words == set()
