"""A list to choose from, and the keys that move through every menu."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from ttycade.graphics.canvas import Canvas, hit_test, mark_clickable
from ttycade.graphics.text import padded, shortened, width
from ttycade.graphics.theme import Theme
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key, Mouse

MOVES = {
    **dict.fromkeys(("up", "w", "k", "8", "shift+tab"), "up"),
    **dict.fromkeys(("down", "s", "j", "2", "tab"), "down"),
    **dict.fromkeys(("left", "a", "h", "4"), "left"),
    **dict.fromkeys(("right", "d", "l", "6"), "right"),
    **dict.fromkeys(("enter", "space"), "choose"),
    **dict.fromkeys(("escape", "backspace", "q"), "back"),
}
ROW_STEPS, SIDE_STEPS = {"up": -1, "down": 1}, {"left": -1, "right": 1}
WHEEL_STEPS = {"wheel_up": -1, "wheel_down": 1}


def move_of(key: Key) -> str | None:
    """A held key moves on, but chooses only once."""
    move = key.meaning(MOVES)
    return None if key.edge == "repeat" and move in ("choose", "back") else move


class Backdrop(Protocol):
    """What a dialog is drawn over."""

    def size(self) -> tuple[int, int]: ...
    def draw(self, canvas: Canvas, frame: Frame) -> None: ...


class Item(NamedTuple):
    id: Any
    label: str
    value: str = ""
    about: str = ""
    adjustable: bool = False
    keys: Sequence[str] = ()
    """Keys that choose it from anywhere in the list."""


class Pick(NamedTuple):
    """`id` is None for going back. `step` is -1 or 1 for an adjustable item."""

    id: Any
    step: int = 1


class RowTarget(NamedTuple):
    """The target of a click on a row. `step` is -1 on the arrow that turns a value back."""

    number: int
    step: int = 1


def clicked_row(mouse: Mouse, drawn: Canvas) -> RowTarget | None:
    hit = hit_test(drawn, mouse.x, mouse.y) if mouse.button == "left" else None
    return hit.target if hit and isinstance(hit.target, RowTarget) else None


def cycled(values: Sequence[Any], current: Any, step: int) -> Any:
    return values[(values.index(current) + step) % len(values)] if current in values else values[0]


def draw_row(canvas: Canvas, y: int, text: str, selected: bool, theme: Theme) -> None:
    """The selected row has a marker as well as a highlight."""
    text = padded(("▸ " if selected else "  ") + text, canvas.width)
    canvas.text(0, y, text, theme.fill("cyan") if selected else theme.text)


class Choices:
    def __init__(self, items: Sequence[Item], start: Any = None) -> None:
        self.items = items
        self.index = next((at for at, item in enumerate(items) if item.id == start), 0)

    @property
    def selected(self) -> Item:
        return self.items[self.index]

    @property
    def columns(self) -> int:
        return max(width(item.label) + width(self._value(item)) + 6 for item in self.items)

    def press(self, key: Key) -> Pick | None:
        for item in self.items if key.edge != "repeat" else ():
            if key.meaning(dict.fromkeys(item.keys, True)):
                return Pick(item.id)
        match move_of(key):
            case "up" | "down" as move:
                self.index = (self.index + ROW_STEPS[move]) % len(self.items)
            case "left" | "right" as move if self.selected.adjustable:
                return Pick(self.selected.id, SIDE_STEPS[move])
            case "choose":
                return Pick(self.selected.id)
            case "back":
                return Pick(None)
        return None

    def click(self, mouse: Mouse, drawn: Canvas) -> Pick | None:
        if row := clicked_row(mouse, drawn):
            self.index = row.number
            return Pick(self.selected.id, row.step)
        index = self.index + WHEEL_STEPS.get(mouse.button, 0)
        self.index = max(0, min(index, len(self.items) - 1))
        return None

    def draw(self, canvas: Canvas, theme: Theme, *, marked: bool = True) -> None:
        shown = rows_shown(self.index, len(self.items), canvas.height)
        for y, at in enumerate(shown):
            item = self.items[at]
            value = shortened(self._value(item), max(0, canvas.width - width(item.label) - 5))
            label = padded(item.label, canvas.width - width(value) - 3)
            draw_row(canvas, y, label + value, marked and at == self.index, theme)
            mark_clickable(canvas.region(0, y, canvas.width, 1), RowTarget(at))
            if item.adjustable:
                mark_clickable(canvas.region(width(label) + 1, y, 3, 1), RowTarget(at, -1))
        if shown.stop < len(self.items):
            canvas.text(canvas.width - 1, canvas.height - 1, "↓", theme.accent)

    def _value(self, item: Item) -> str:
        return f"‹ {item.value} ›" if item.adjustable else item.value


class ChoiceScene(Scene[Pick]):
    """A screen that finishes with what is picked from its list."""

    def __init__(self, items: Sequence[Item], start: Any = None) -> None:
        super().__init__()
        self.choices = Choices(items, start)

    def press(self, key: Key) -> None:
        if pick := self.choices.press(key):
            self.finish(pick)

    def click(self, mouse: Mouse, drawn: Canvas) -> None:
        if pick := self.choices.click(mouse, drawn):
            self.finish(pick)


def rows_shown(selected: int, count: int, rows: int) -> range:
    """Which of a list's rows to show, a page at a time, so that the selected one is among them."""
    first = selected // max(1, rows) * rows
    return range(first, min(count, first + rows))
