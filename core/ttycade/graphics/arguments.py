"""Plain words for a bad argument to a drawing method.

These are called only where a cache has missed or something has failed, so no frame pays for them.
"""

from ttycade.errors import quoted
from ttycade.graphics.style import Style


def check_whole(**numbers: object) -> None:
    for name, number in numbers.items():
        if not hasattr(number, "__index__"):
            advice = ": divide with //" if isinstance(number, float) else ""
            raise TypeError(f"{name} must be a whole number, not {quoted(number)}{advice}")


def check_text(text: object) -> None:
    if not isinstance(text, str):
        advice = "put * before theme.block(…)" if isinstance(text, tuple) else "use str(…)"
        raise TypeError(f"text must be a string, not {quoted(text)}: {advice}")


def check_style(style: object) -> None:
    if not isinstance(style, Style):
        advice = 'use one such as view.theme.ink("red")'
        raise TypeError(f"a style must be a Style, not {quoted(style)}: {advice}")
    if not all(colour is None or colour in range(256) for colour in style[:2]):
        raise TypeError(f"{quoted(style, 80)} is a bad Style: colours are None, or 0 to 255")


def check_sprite(sprite: object) -> None:
    if not isinstance(sprite, tuple | list) or len(sprite) != 2 or isinstance(sprite, Style):
        raise TypeError(f"look must return (text, style) or None, not {quoted(sprite)}")
    check_text(sprite[0])
    check_style(sprite[1])


def check_hashable(what: str, value: object) -> None:
    try:
        hash(value)
    except TypeError:
        raise TypeError(f"{what} cannot hold a list, a set or a dict: use tuples") from None
