"""A game's options: declared by the game, typed by the user, resolved into a Setup."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

from ttycade.errors import Declaration, UserError, quoted

Value = int | str
MAX_TEXT = 65_536  # room for a snake that fills the largest field
SWITCH_WORDS = {"true": "on", "yes": "on", "1": "on", "false": "off", "no": "off", "0": "off"}


class OptionError(UserError):
    """Raised by a game that cannot start from an option. The engine adds what it accepts."""

    def __init__(self, option: str, cause: str) -> None:
        super().__init__(option, cause)
        self.option, self.cause = option, cause


@dataclass(frozen=True)
class Option(Declaration):
    """One `--set NAME=VALUE`.

    `accepts` is a range of integers, a tuple of words, or a description of text that the game
    parses itself. Leaving the default makes a game unranked, unless the option is `ranked`.
    A `personal` option is one that each seat has its own value of, and is always ranked.
    If it is `for_held_keys`, it has no effect in a terminal that does not report key releases.
    A `handicap` option may differ between the seats of a match, which is then not rated. One that
    is `by_seat` may differ without that. Each value in `leaderboards` is ranked on a leaderboard
    of its own, and `menu` has the values that the menus offer.
    """

    name: str
    default: Value
    accepts: range | tuple[str, ...] | str
    about: str = ""
    _: KW_ONLY
    versus_default: Value | None = None
    ranked: bool = False
    personal: bool = False
    for_held_keys: bool = False
    handicap: bool = False
    by_seat: bool = False
    leaderboards: Sequence[Value] = field(default=(), hash=False)
    menu: Sequence[Value] = field(default=(), hash=False)
    unit: str = ""
    """How menus show a value, such as "{} lines"."""


def default_for(option: Option, players: int) -> Value:
    return (
        option.default if players == 1 or option.versus_default is None else option.versus_default
    )


def in_words(option: Option, value: Value) -> str:
    if not option.unit:
        return str(value)
    return "none" if str(value) == "0" else option.unit.replace("{}", str(value))


def accepted(option: Option) -> str:
    """What an option accepts, in words."""
    if isinstance(option.accepts, range):
        return f"{option.accepts[0]} to {option.accepts[-1]}"
    return option.accepts if isinstance(option.accepts, str) else ", ".join(option.accepts)


def refusal(option: Option, given: object, cause: str = "") -> UserError:
    why = f" ({cause})" if cause else ""
    return UserError(f"option {option.name} cannot be {quoted(given)}{why}: use {accepted(option)}")


def parse(option: Option, given: object, players: int = 1) -> Value:
    """The value as it is recorded. Seats with different values give "167,100"."""
    if not isinstance(given, int | str) or len(text := str(given).strip()) > MAX_TEXT:
        raise refusal(option, given)
    if isinstance(option.accepts, str):
        return text
    parts = text.split(",") if option.personal or option.handicap or option.by_seat else [text]
    values = [_one_value(option.accepts, part.strip()) for part in parts]
    if values[0] is None or None in values:
        raise refusal(option, given)
    if len(values) not in (1, players):
        raise refusal(option, given, f"that is {len(values)} values, and players is {players}")
    return values[0] if len(set(values)) == 1 else ",".join(map(str, values))


def _one_value(accepts: range | tuple[str, ...], text: str) -> Value | None:
    if isinstance(accepts, tuple):
        words = {word.lower(): word for word in accepts}
        return words.get(text.lower(), words.get(SWITCH_WORDS.get(text.lower(), text.lower())))
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,20}", text) and int(text) in accepts else None


class Setup(NamedTuple):
    """Everything that a game may depend on, apart from its inputs."""

    seed: int
    players: int
    options: Mapping[str, Value]
    rules_version: int

    @property
    def mode(self) -> str:
        return self.text("mode")

    def text(self, name: str, seat: int | None = None) -> str:
        """With a seat: that seat's own value of an option that may differ by seat."""
        if name not in self.options:
            raise KeyError(f"the mode has no option {name!r}, only {', '.join(self.options)}")
        if seat is None:
            return str(self.options[name])
        values = self.text(name).split(",")
        return values[seat % len(values)]

    def number(self, name: str, seat: int = 0) -> int:
        return int(self.text(name, seat))
