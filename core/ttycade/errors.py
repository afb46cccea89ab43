"""Bad input and programmer error are different exceptions."""

import functools
import linecache
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
_ENGINE, _STANDARD = (f"{Path(file).parent}/" for file in (__file__, traceback.__file__))


class UserError(ValueError):
    """Something that the user can put right. The message is one line: the cause, and what to do."""


class BrokenGameError(RuntimeError):
    """A game raised an error, or broke its contract with the engine. The message is one line."""


class blaming:
    """Inside this context, an error is the game's fault: it comes out as a BrokenGameError."""

    def __init__(self, game: str) -> None:
        self._game = game

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, Exception):
            raise blamed(self._game, error)


def blamed(game: str, error: Exception) -> Exception:
    if isinstance(error, UserError | BrokenGameError):
        return error
    broken = BrokenGameError(f"{game}: {described(error)}")
    broken.__cause__ = error
    return broken


def with_games_own_errors(function: Callable[P, T]) -> Callable[P, T]:
    """For the public API: a program gets the very error that its game raised."""

    @functools.wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            return function(*arguments, **keywords)
        except BrokenGameError as error:
            own = error.__cause__ or error
        raise own

    return call


def quoted(value: object, limit: int = 40) -> str:
    """A user's value for a message: escaped, and short however long it was."""
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 3] + "..."


def leaves(error: BaseException) -> list[BaseException]:
    """The errors inside the groups that nurseries raise."""
    if isinstance(error, BaseExceptionGroup):
        return [leaf for inner in error.exceptions for leaf in leaves(inner)]
    return [error]


def is_authors(file: str) -> bool:
    """Whether code in this file is neither Python's nor ours."""
    standard = file.startswith(_STANDARD) and "site-packages" not in file
    return not (standard or file.startswith(("<frozen", _ENGINE)))


def place_of(function: object) -> str:
    """Where an author wrote it, to start a message with. It is empty for any other function."""
    code = getattr(function, "__code__", None)
    if code is None or not is_authors(code.co_filename):
        return ""
    return f"{code.co_filename}:{code.co_firstlineno}: "


def place_of_assignment(name: str, file: str, first_line: int) -> str:
    """Of the next `name = …` in a file, or else of the line that the search starts at."""
    linecache.checkcache(file)
    lines = enumerate(linecache.getlines(file)[first_line - 1 :], first_line)
    found = (number for number, line in lines if re.search(rf"\b{name}(: \w+)? *[-+*/]*=", line))
    return f"{file}:{next(found, first_line)}: "


class Declaration:
    """A frozen dataclass that remembers where its author made it."""

    _made_at: tuple[str, int]

    def __post_init__(self) -> None:
        frame = sys._getframe(2)  # past the dataclass's own __init__
        while frame.f_back and frame.f_globals.get("__name__") == "dataclasses":  # its `replace`
            frame = frame.f_back
        object.__setattr__(self, "_made_at", (frame.f_code.co_filename, frame.f_lineno))

    def place(self, field: str = "") -> str:
        """The file and the line, to start a message about one of its fields with."""
        return "{}:{}: ".format(*self._made_at)


def described(error: BaseException) -> str:
    """One line that starts with the last place in an author's own code that the error passed."""
    places = [
        f"{frame.filename}:{frame.lineno}, in {frame.name}: "
        for frame in traceback.extract_tb(error.__traceback__)
        if is_authors(frame.filename)
    ]
    places = [each for each in places if "site-packages" not in each] or places  # not a library's
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places, cause = [f"{error.filename}:{error.lineno}: "], error.msg
    place = places[-1] if places else ""
    return place + " ".join(f"{type(error).__name__}: {cause}".split())
