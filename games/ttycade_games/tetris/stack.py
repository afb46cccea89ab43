"""The blocks that have landed."""

from typing import NamedTuple

from ttycade_games.tetris.pieces import STRIDE, TURNS, Shape

GARBAGE = "#"


class Row(NamedTuple):
    kinds: str
    colours: str
    """Each block's colour, as the letter of the piece that usually has it."""


class Stack:
    """Rows from the floor up, and the same blocks as the bits of one integer, for collisions."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.rows: list[Row] = []
        self.bits = 0
        self._empty = Row("." * width, "." * width)

    def __copy__(self) -> "Stack":
        other = Stack(self.width)
        other.rows, other.bits = self.rows.copy(), self.bits
        return other

    def fits(self, shape: Shape, x: int, y: int) -> bool:
        inside = 0 <= x <= self.width - shape.width and y >= 0
        return inside and not self.bits >> (y * STRIDE + x) & shape.mask

    def blocked(self, x: int, y: int) -> bool:
        """Walls and the floor count."""
        return not 0 <= x < self.width or y < 0 or bool(self.bits >> (y * STRIDE + x) & 1)

    def landing(self, shape: Shape, x: int, y: int) -> int:
        """The row at which a piece dropped from here comes to rest."""
        y = min(y, len(self.rows))
        while y and not self.bits >> ((y - 1) * STRIDE + x) & shape.mask:
            y -= 1
        return y

    def farthest(self, shape: Shape, x: int, y: int, step: int, most: int) -> int:
        """The column that a piece reaches in at most so many sideways steps."""
        while most and self.fits(shape, x + step, y):
            x, most = x + step, most - 1
        return x

    def turned(self, shape: Shape, x: int, y: int, turn: str) -> tuple[Shape, int, int, int] | None:
        """The new shape, how far it goes across and up, and which kick that was."""
        turned, moves = TURNS[shape.kind, shape.facing, turn]
        for kick, (dx, dy) in enumerate(moves):
            if self.fits(turned, x + dx, y + dy):
                return turned, dx, dy, kick
        return None

    def place(self, shape: Shape, x: int, y: int, colour: str) -> dict[int, Row]:
        """Add a piece. Removes the rows that it fills, and returns them by height."""
        rows, full = self.rows, {}
        rows += [self._empty] * (y + shape.height - len(rows))
        for at, (dx, length) in enumerate(shape.stripes, y):
            (kinds, colours), left, right = rows[at], x + dx, x + dx + length
            kinds = f"{kinds[:left]}{shape.kind * length}{kinds[right:]}"
            rows[at] = Row(kinds, f"{colours[:left]}{colour * length}{colours[right:]}")
            if "." not in kinds:
                full[at] = rows[at]
        self.bits |= shape.mask << (y * STRIDE + x)
        for at in reversed(full):
            del rows[at]
            below = self.bits & ((1 << at * STRIDE) - 1)
            self.bits = self.bits >> (at + 1) * STRIDE << at * STRIDE | below
        if full:  # a given board may have had empty rows under the cleared ones
            del rows[-(-self.bits.bit_length() // STRIDE) :]
        return full

    def push_up(self, kinds: str) -> None:
        """Slide a row in at the bottom."""
        self.bits = self.bits << STRIDE | sum(1 << x for x, kind in enumerate(kinds) if kind != ".")
        if self.bits:
            self.rows.insert(0, Row(kinds, kinds))

    def push_garbage(self, hole: int) -> None:
        self.push_up(GARBAGE * hole + "." + GARBAGE * (self.width - hole - 1))
