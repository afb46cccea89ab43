"""The seven pieces, their four facings, and the Super Rotation System. y is up."""

from typing import NamedTuple

KINDS = "IJLOSTZ"
STRIDE = 16  # bits from one row of a mask to the next
Offset = tuple[int, int]

_FLAT = {  # each in the box that it turns in, top row first
    "I": ("....", "####", "....", "...."),
    "J": ("#..", "###", "..."),
    "L": ("..#", "###", "..."),
    "O": ("##", "##"),
    "S": (".##", "##.", "..."),
    "T": (".#.", "###", "..."),
    "Z": ("##.", ".##", "..."),
}
_CLOCKWISE_KICKS = (  # by the facing turned from
    ((-1, 0), (-1, 1), (0, -2), (-1, -2)),
    ((1, 0), (1, -1), (0, 2), (1, 2)),
    ((1, 0), (1, 1), (0, -2), (1, -2)),
    ((-1, 0), (-1, -1), (0, 2), (-1, 2)),
)
_CLOCKWISE_KICKS_I = (
    ((-2, 0), (1, 0), (-2, -1), (1, 2)),
    ((-1, 0), (2, 0), (-1, 2), (2, -1)),
    ((2, 0), (-1, 0), (2, 1), (-1, -2)),
    ((1, 0), (-2, 0), (1, -2), (-2, 1)),
)
_FLIP_KICKS = ((0, 1), (1, 0), (-1, 0))
QUARTERS = {"cw": 1, "flip": 2, "ccw": 3}
SIDEWAYS = {"left": -1, "right": 1}
TO_THE_WALL = {"wall_left": -1, "wall_right": 1}
LAST_KICK = 4


class Piece(NamedTuple):
    """A piece that is still to come."""

    kind: str
    facing: int
    colour: str


class Shape(NamedTuple):
    """A piece in one facing. Its cells count from its leftmost column and its lowest row."""

    kind: str
    facing: int
    cells: tuple[Offset, ...]
    width: int
    height: int
    mask: int
    in_box: Offset
    stripes: tuple[tuple[int, int], ...]
    """Each row's first column and length, from the bottom. No piece has a gap in a row."""


def _shape(kind: str, facing: int) -> Shape:
    size = len(_FLAT[kind])
    rows = enumerate(reversed(_FLAT[kind]))
    boxed = [(x, y) for y, row in rows for x, mark in enumerate(row) if mark == "#"]
    for _ in range(facing):
        boxed = [(y, size - 1 - x) for x, y in boxed]
    xs, ys = zip(*boxed, strict=True)
    cells = tuple(sorted((x - min(xs), y - min(ys)) for x, y in boxed))
    mask = sum(1 << (y * STRIDE + x) for x, y in cells)
    by_row = [[x for x, y in cells if y == row] for row in range(len(set(ys)))]
    stripes = tuple((row[0], len(row)) for row in by_row)
    return Shape(kind, facing, cells, len(set(xs)), len(stripes), mask, (min(xs), min(ys)), stripes)


SHAPES = {kind: tuple(_shape(kind, facing) for facing in range(4)) for kind in KINDS}


def _turn(shape: Shape, action: str) -> tuple[Shape, tuple[Offset, ...]]:
    turned = SHAPES[shape.kind][(shape.facing + QUARTERS[action]) % 4]
    table = _CLOCKWISE_KICKS_I if shape.kind == "I" else _CLOCKWISE_KICKS
    kicks = {
        "cw": table[shape.facing],
        "ccw": tuple((-x, -y) for x, y in table[turned.facing]),
        "flip": _FLIP_KICKS,
    }[action]
    dx, dy = turned.in_box[0] - shape.in_box[0], turned.in_box[1] - shape.in_box[1]
    return turned, tuple((dx + x, dy + y) for x, y in ((0, 0), *kicks))


TURNS = {
    (shape.kind, shape.facing, action): _turn(shape, action)
    for shapes in SHAPES.values()
    for shape in shapes
    for action in QUARTERS
}
"""The shape after a turn, and the moves of its lower left corner to try, in order."""
