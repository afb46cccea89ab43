"""The commands, flags, modes, options and actions that the manual shows are those that exist."""

import re
import shlex

import click
import pytest

import ttycade
from tests.support.manual import DOCS, PAGES, code_blocks, code_spans, first_column, paragraphs
from ttycade.cli.app import ttycade as command_line
from ttycade.config.settings import HOST_OPTIONS
from ttycade.engine import catalog
from ttycade.remote.commands import COMMANDS

GAMES = ("tetris", "snake", "2048")
OVER_SSH = click.Group("ssh", [command.parser() for command in COMMANDS])
# A changelog names what is gone.
TODAYS_PAGES = [page for page in PAGES if page.name != "changelog.md"]
SPANS = [span for page in TODAYS_PAGES for text in paragraphs(page) for span in code_spans(text)]
SHELL_LINES = [
    part.strip()
    for page in TODAYS_PAGES
    for code in code_blocks(page, "sh") + code_blocks(page, "console")
    for part in re.split(r"\n| \| ", code)
]
ADMIN_LINES = [
    f"ttycade admin {span}"
    for page in ("players.md", "hosting.md")
    for span in first_column(DOCS / page, "Command")
]
LINES = sorted({s for s in SPANS + SHELL_LINES + ADMIN_LINES if s.startswith(("ttycade ", "ssh "))})


def parsed(line):
    """The command that a line names, and its parameters as text. Optional parts are all given."""
    line = re.sub(r"[][]|\\\||\.\.\.| > .*", "", line)
    program, *words = shlex.split(line, comments=True)
    command = command_line
    if program == "ssh":  # its own flags come first, and then the host
        command = OVER_SSH
        words = re.sub(r"^(-[pJ] \S+ |-\w+ )*\S*", "", " ".join(words)).split()
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        command = command.get_command(click.Context(command), words.pop(0))
        assert command, f"no such command in {line}"
    context = click.Context(command, **command.context_settings)
    values, left_over, _ = command.make_parser(context).parse_args(words)
    assert not left_over
    return command, {name: value for name, value in values.items() if isinstance(value, str | list)}


def commands(group=command_line):
    for name in group.list_commands(click.Context(group)):
        yield (command := group.get_command(click.Context(group), name))
        if isinstance(command, click.Group):
            yield from commands(command)


def options():
    everything = [command_line, *commands()]
    return [each for one in everything for each in one.params if isinstance(each, click.Option)]


@pytest.mark.parametrize("line", LINES)
def test_a_command_takes_what_is_shown(line):
    _, values = parsed(line)
    if values.get("game") in GAMES and values.get("players", "1").isdigit():
        chosen = dict(re.findall(r"--set (\w+)=(\S+)", line))
        chosen |= {"mode": values["mode"]} if "mode" in values else {}
        ttycade.start(values["game"], players=int(values.get("players", 1)), options=chosen)


def test_every_flag_that_is_named_alone_exists():
    named = {span.split()[0] for span in SPANS if re.match(r"--[a-z]", span)}
    assert named and named <= {flag for option in options() for flag in option.opts} | {"--help"}


def test_every_command_and_flag_is_shown():
    assert {*commands(), *commands(OVER_SSH)} - {parsed(line)[0] for line in LINES} == set()
    shown = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(SPANS + SHELL_LINES)))
    missing = [o.opts for o in options() if not shown & set(o.opts) and o.name not in HOST_OPTIONS]
    assert missing == []


@pytest.mark.parametrize("game", GAMES)
def test_a_games_page_lists_its_modes_and_names_its_options(game):
    spec, page = catalog.find(game), DOCS / f"{game}.md"
    assert set(first_column(page, "Mode")) == {mode.name for mode in spec.modes}
    names = {option.name for mode in spec.modes for option in mode.options}
    assert {span.split("=")[0] for span in first_column(page, "Option", "Handicap")} <= names
    assert names <= {span.split("=")[0] for text in paragraphs(page) for span in code_spans(text)}


@pytest.mark.parametrize("game", GAMES)
def test_a_game_starts_with_each_option_value_that_is_shown(game):
    spans = first_column(DOCS / f"{game}.md", "Option")
    examples = [span.split("=") for span in spans if "=" in span and "…" not in span]
    assert examples
    for name, value in examples:
        assert ttycade.start(game, options={name: value}).result()["options"][name] == value


def test_the_actions_of_tetris_are_those_that_are_shown():
    assert set(first_column(DOCS / "tetris.md", "Action")) == set(catalog.find("tetris").actions)
