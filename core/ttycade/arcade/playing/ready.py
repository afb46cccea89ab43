"""Before a game for two at one keyboard: the standing, and a key from each to be ready."""

from collections.abc import Sequence
from typing import Literal

from ttycade.config.settings import Settings
from ttycade.engine import keymaps
from ttycade.gameplay.controls import keyboard_layouts
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import shortened
from ttycade.graphics.theme import Theme
from ttycade.rooms.room import Entrant, Room
from ttycade.rooms.series import Series, length_text
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.page import page

SIDE_COLUMNS = 22
WIDE = 56  # in a narrower window, the whole hint for Tab would take a row from the keys
SPARE_KEYS = ("space", "enter")  # for the left and the right, unless the game uses them


def wins_text(series: Series, seat: int) -> str:
    wins = series.wins[seat]
    return " ".join("●" * wins + "○" * (series.first_to - wins)) if series.first_to else str(wins)


class Ready(Scene[Literal["ready", "setup", "sign in", "sign out", "back"]]):
    """`tab_hint` says what Tab leads to. Without one, the set-up cannot be changed from here."""

    def __init__(
        self, room: Room, people: Sequence[Entrant], settings: Settings, tab_hint: str = ""
    ) -> None:
        super().__init__()
        pair = {seat: entrant for seat, entrant in room.taken.items() if entrant in people}
        self._room, self._pair, self._tab_hint = room, pair, tab_hint
        spec, own = room.setup.spec, [entrant.settings for entrant in pair.values()]
        layouts = keyboard_layouts(spec, room.setup.mode, settings, own)
        self._keys_clash = any(
            each and each.layouts(spec)[side] != layout
            for each, side, layout in zip(own, keymaps.SIDES, layouts, strict=True)
        )
        self._layouts = {
            seat: {action: keys for action, keys in layout.items() if action in spec.actions}
            for seat, layout in zip(pair, layouts, strict=True)
        }
        self.seat_of_key = dict(zip(SPARE_KEYS, pair, strict=True)) | {
            key: seat
            for seat, own in self._layouts.items()
            for keys in own.values()
            for key in keys
        }
        self._signed_in = any(entrant.is_second and entrant.account for entrant in people)
        self._sign_key = "f4" if "f3" in self.seat_of_key else "f3"
        self._pressed: set[int] = set()

    def size(self) -> tuple[int, int]:
        return 2 * SIDE_COLUMNS + 2, 17

    def is_input(self, key: Key) -> bool:
        return key.meaning(self.seat_of_key) is not None

    def press(self, key: Key) -> None:
        if key.edge == "repeat":
            return
        if (seat := key.meaning(self.seat_of_key)) is not None:
            self._pressed.add(seat)
            if len(self._pressed) == len(self._pair):
                self.finish("ready")
        elif key.name == "tab" and self._tab_hint:
            self.finish("setup")
        elif key.name == self._sign_key:
            self.finish("sign out" if self._signed_in else "sign in")
        elif key.name == "escape":
            self.finish("back")

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        room, theme = self._room, frame.theme
        tab_hint = self._tab_hint if canvas.width >= WIDE else "set-up"
        tab = [(tab_hint, "Tab")] if self._tab_hint else []
        title = f"{room.setup.title}: {length_text(room.series.first_to)}"
        sign = "sign out" if self._signed_in else "sign in", keymaps.key_label(self._sign_key)
        body = page(canvas, title, (sign, *tab, ("back", "Esc")), theme)
        gap = min(8, body.width - 2 * SIDE_COLUMNS)
        left = (body.width - 2 * SIDE_COLUMNS - gap) // 2
        for side, seat in enumerate(self._pair):
            x = left + side * (SIDE_COLUMNS + gap)
            self._draw_side(body.region(x, 0, SIDE_COLUMNS, body.height - 2), seat, theme)
        others = [(at, each) for at, each in room.taken.items() if at not in self._pair]
        line = "   ".join(f"{each.name}: {wins_text(room.series, at)}" for at, each in others)
        body.text(
            body.width // 2, body.height - 2, shortened(line, body.width), theme.muted, "centre"
        )

    def _draw_side(self, canvas: Canvas, seat: int, theme: Theme) -> None:
        room, middle = self._room, canvas.width // 2
        entrant = self._pair[seat]
        canvas.text(middle, 0, entrant.name, theme.strong, "centre")
        if entrant.is_second:
            state = "own keys clash" if self._keys_clash else "signed in"
            canvas.text(
                middle, 1, state if entrant.account else "not signed in", theme.muted, "centre"
            )
        canvas = canvas.region(0, 1, canvas.width, canvas.height - 1)
        canvas.text(middle, 1, wins_text(room.series, seat), theme.ink("yellow"), "centre")
        terms = room.setup.team_text(seat), room.setup.handicap_text(seat)
        handicap = shortened(", ".join(filter(None, terms)), canvas.width)
        canvas.text(middle, 2, handicap, theme.muted, "centre")
        if seat in self._pressed:
            canvas.text(middle, 3, "      Ready      ", theme.fill("green"), "centre")
        else:
            key = next(key for key, owner in self.seat_of_key.items() if owner == seat)
            canvas.text(middle, 3, f"Ready? Press {keymaps.key_label(key)}", theme.accent, "centre")
        keys = keymaps.hints(room.setup.spec, self._layouts[seat])
        canvas.region(3, 5, canvas.width - 6, canvas.height - 5).table(keys, theme)
