"""The API is what api.md and drawing.md show: their examples, names, arguments and defaults."""

import ast
import dataclasses
import inspect
import re
import subprocess
import sys
from functools import partial

import pytest
import trio

import ttycade
import ttycade.testing
from tests.support.manual import DOCS, code_blocks, code_spans, columns, paragraphs
from ttycade_games.tetris import SPEC

PAGES = [DOCS / "api.md", DOCS / "drawing.md"]
PUBLIC = {
    name: getattr(module, name) for module in (ttycade, ttycade.testing) for name in module.__all__
}
NAME_OR_CALL = re.compile(r"(?:await )?([A-Za-z_][\w.]*)(?:\((.*)\))?")
OTHER_WORDS = {  # in the paragraph on a name, but no part of it
    *("None", "AssertionError", "range", "ttycade", "ttycade.games", "SPEC", "A4"),
    *("normal", "won", "difficulty", "setup.seed", "join"),
}


def sample(owner):
    """Some members are there only on an instance."""
    canvas, theme = ttycade.Canvas(9, 9), ttycade.View().theme
    return {
        "AutoRepeat": ttycade.AutoRepeat(1, 1),
        "GameSpec": SPEC,
        "Generator": ttycade.Generator(1),
        "Grid": ttycade.Grid(canvas, 2, 2, theme),
        "Theme": theme,
    }.get(owner, PUBLIC[owner])


def mentions(page):
    """Each piece of code, with the public name that its paragraph or table is about."""
    subject = None
    for paragraph in paragraphs(page):
        opening = re.match(r"`(?:await )?(\w+)", paragraph)
        if opening and opening[1] in PUBLIC:
            subject = opening[1]
            yield from ((subject, span) for span in code_spans(paragraph))
        for at, (heading, cells) in enumerate(columns(paragraph).items()):
            if heading.strip("`") in PUBLIC or (at == 0 and heading != "Terminal"):
                owner = heading.strip("`") if "`" in heading else subject
                yield from ((owner, span) for span in code_spans(" ".join(cells)))


MENTIONS = [
    (owner, *shown.groups())
    for page in PAGES
    for owner, span in mentions(page)
    if (shown := NAME_OR_CALL.fullmatch(span))
]


def parameters(function):
    return {n: p for n, p in inspect.signature(function).parameters.items() if n != "self"}


def find(owner, name):
    first, _, member = name.partition(".")
    if first in PUBLIC:
        return getattr(PUBLIC[first], member) if member else PUBLIC[first]
    if hasattr(sample(owner), name):
        return getattr(sample(owner), name)
    its_options = parameters(ttycade.Option) if owner == "check_game" else {}  # which it tries
    return (parameters(PUBLIC[owner]) | its_options)[name]


def check_signature(function, shown):
    """Each argument can be given as it is shown, and has the default that is shown."""
    shown = re.sub(r"(, \*)?,? ?…", "", shown)
    written = ast.parse(f"def shown({shown}): pass").body[0].args
    real = parameters(function)
    by_position = [n for n, p in real.items() if p.kind is p.POSITIONAL_OR_KEYWORD]
    assert [arg.arg for arg in written.args] == by_position[: len(written.args)]
    assert {arg.arg for arg in written.kwonlyargs} <= set(real)
    assert not written.vararg or real[written.vararg.arg].kind is inspect.Parameter.VAR_POSITIONAL
    defaults = [
        *zip(reversed(written.args), reversed(written.defaults), strict=False),
        *zip(written.kwonlyargs, written.kw_defaults, strict=True),
    ]
    for arg, default in defaults:
        assert default is None or real[arg.arg].default == ast.literal_eval(default), arg.arg
    if shown:  # nothing more is needed than is shown
        names = [arg.arg for arg in (*written.args, *written.kwonlyargs)]
        inspect.Signature(list(real.values())).bind(**dict.fromkeys(names))


@pytest.mark.parametrize(
    "example",
    [
        pytest.param(code, id=f"{page.name}-{number}")
        for page in PAGES
        for number, code in enumerate(code_blocks(page, "python"))
    ],
)
def test_an_example_runs(example, tmp_path):
    subprocess.run([sys.executable, "-c", example], check=True, cwd=tmp_path)


@pytest.mark.parametrize(
    ("owner", "name", "arguments"), [m for m in dict.fromkeys(MENTIONS) if m[1] not in OTHER_WORDS]
)
def test_a_name_is_there_and_takes_the_arguments_shown(owner, name, arguments):
    found = find(owner, name)
    if arguments is None:
        return
    if arguments.startswith('"'):  # a call, and not a signature
        eval(f"found({arguments})")
    elif owner == "GameSpec":  # a game names its own functions' parameters
        inspect.signature(found).bind(*arguments.split(","))
    else:
        check_signature(found, arguments)


@pytest.mark.parametrize("name", PUBLIC)
def test_what_is_exported_is_described_with_every_argument(name):
    spans = [span for page in PAGES for text in paragraphs(page) for span in code_spans(text)]
    assert any(re.match(rf"(await )?{name}\b", span) for span in spans)
    described = {
        word
        for owner, shown, arguments in MENTIONS
        if owner in (name, name == "screen_text" and "simulate")  # it takes the same arguments
        for word in re.findall(r"\w+", f"{shown} {arguments}")
    }
    value = PUBLIC[name]
    is_dataclass = inspect.isclass(value) and dataclasses.is_dataclass(value)
    if inspect.isfunction(value) or (is_dataclass and value is not ttycade.View):
        assert set(parameters(value)) <= described


def calls(tmp_path):
    """Each function and method that runs a game, with good arguments."""
    run, path = ttycade.start("2048"), tmp_path / "good.replay"
    run.save(path)
    return {
        "simulate": partial(ttycade.simulate, game="2048"),
        "start": partial(ttycade.start, game="2048"),
        "read_replay": partial(ttycade.read_replay, path=path),
        "play": partial(ttycade.play, game="2048"),
        "main": partial(ttycade.main, "2048", argv=["games"]),
        "apply": partial(run.apply, action="left"),
        "advance": run.advance,
        "figures": run.figures,
        "save": run.save,
        "at": ttycade.read_replay(path).at,
        "screen_text": partial(ttycade.testing.screen_text, game="2048"),
        "check_game": partial(ttycade.testing.check_game, SPEC),
    }


@pytest.mark.parametrize(
    "bad", [-5, 0.5, b"x", [None], object()], ids=lambda bad: type(bad).__name__
)
def test_any_bad_argument_raises_value_error(bad, tmp_path, home):
    for name, call in calls(tmp_path).items():
        for parameter in parameters(call).keys() - {"specs"}:
            if (parameter, bad) == ("bots", [None]):
                continue  # one seat, with no bot
            attempt = partial(call, **{parameter: bad})
            with pytest.raises(ValueError) as raised:
                trio.run(attempt) if name == "play" else attempt()
            assert "terminal" not in str(raised.value), (name, parameter)


def test_a_path_that_the_system_refuses_raises_value_error(tmp_path):
    with pytest.raises(ValueError, match="too long"):
        ttycade.start("2048").save(tmp_path / ("x" * 300))


def test_a_game_with_no_mode_raises_value_error():
    with pytest.raises(ValueError, match="no mode"):
        ttycade.simulate(dataclasses.replace(SPEC, modes=()))
