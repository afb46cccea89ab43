"""Bad input and programmer error are different exceptions."""

import functools
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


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


def described(error: BaseException) -> str:
    """One line that starts with the last place in an author's own code that the error passed."""

    def is_authors(file: str) -> bool:
        path = Path(file)
        standard = path.is_relative_to(Path(traceback.__file__).parent)
        if standard and "site-packages" not in path.parts:
            return False
        return not (file.startswith("<frozen") or path.is_relative_to(Path(__file__).parent))

    places = [
        f"{frame.filename}:{frame.lineno}, in {frame.name}: "
        for frame in traceback.extract_tb(error.__traceback__)
        if is_authors(frame.filename)
    ]
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places, cause = [f"{error.filename}:{error.lineno}: "], error.msg
    place = places[-1] if places else ""
    return place + " ".join(f"{type(error).__name__}: {cause}".split())
