"""Every place where a piece that comes from above can rest, if it has all the time it needs.

A set of positions is an integer with a bit for each lower left corner, so all of them take a step
or a turn at once.
"""

from ttycade_games.tetris.bitboard import filled_in, height, masks
from ttycade_games.tetris.pieces import LAST_KICK, QUARTERS, SHAPES, STRIDE, TURNS, Shape
from ttycade_games.tetris.scoring import CORNERS, Spin

Place = tuple[int, Spin]
"""The piece's cells, as bits, and the T-spin that it makes there."""

HEADROOM = 8  # rows above the stack, to turn any piece in
_BIAS = 4 * STRIDE  # added to a kick, as Python cannot shift by a negative number

_ALL = [shape for shapes in SHAPES.values() for shape in shapes]
_CELLS = {shape.mask: [y * STRIDE + x for x, y in shape.cells] for shape in _ALL}
_UNDERSIDES = {
    mask: [cell for cell in cells if cell - STRIDE not in cells] for mask, cells in _CELLS.items()
}
_KICKS = {
    (shape.kind, shape.facing): [
        (turned.facing, [y * STRIDE + x + _BIAS for x, y in moves])
        for turned, moves in (TURNS[shape.kind, shape.facing, action] for action in QUARTERS)
    ]
    for shape in _ALL
}


class Places:
    """The places on one stack."""

    def __init__(self, bits: int, width: int) -> None:
        inside, floor, _, _ = masks(width, height(bits) + HEADROOM)
        covered = filled_in(bits)
        self._empty, self._uncovered = inside ^ bits, inside ^ covered
        sky = self._uncovered
        deep = sky & sky << STRIDE
        slot_sides = (sky ^ deep) & (deep >> 1 & sky >> 2 | deep << 1 & sky << 2)
        self._supported = (covered | slot_sides) << STRIDE | floor

    def every(self, kind: str) -> list[Place]:
        return self._find(kind, -1)

    def promising(self, kind: str) -> list[Place]:
        """Without the drops that leave a gap, unless it could become part of a T-slot."""
        return self._find(kind, self._supported) or self.every(kind)

    def _find(self, kind: str, supported: int) -> list[Place]:
        shapes = SHAPES[kind]
        dropped = [_fitting(shape, self._uncovered) for shape in shapes]
        free = [_fitting(shape, self._empty) for shape in shapes]
        resting = [each & ~(each << STRIDE) for each in free]
        cornered, facing_corners = self._corners(resting) if kind == "T" else ([0] * 4, [0] * 4)
        reached, turned, last_kicked = dropped, [0] * 4, [0] * 4
        if any(cornered) or any(resting[facing] & ~dropped[facing] for facing in range(4)):
            reached, turned, last_kicked = _spread(kind, dropped, free)

        places: dict[Place, None] = {}  # as some facings have the same cells
        for facing, shape in enumerate(shapes):
            mask, spins = shape.mask, turned[facing] & cornered[facing]
            full_spins = spins & (facing_corners[facing] | last_kicked[facing])
            snug = -1
            for cell in _UNDERSIDES[mask]:
                snug &= supported >> cell
            positions = reached[facing] & resting[facing] & (snug | ~dropped[facing]) | spins
            while positions:
                at = positions & -positions
                positions ^= at
                places[mask * at, "full" if at & full_spins else "mini" if at & spins else ""] = (
                    None
                )
        return list(places)

    def _corners(self, resting: list[int]) -> tuple[list[int], list[int]]:
        """By facing: where a T rests among three corners, and where two are beside its point."""
        three, beside_point = [], []
        for facing, shape in enumerate(SHAPES["T"]):
            empty = self._empty << shape.in_box[1] * STRIDE + shape.in_box[0]
            a, b, c, d = filled = [~(empty >> y * STRIDE + x) for x, y in CORNERS]
            three.append(resting[facing] & (a & b & (c | d) | c & d & (a | b)))
            beside_point.append(filled[facing] & filled[(facing + 1) % 4])
        return three, beside_point


def _fitting(shape: Shape, empty: int) -> int:
    a, b, c, d = _CELLS[shape.mask]
    return empty >> a & empty >> b & empty >> c & empty >> d


def _spread(kind: str, start: list[int], free: list[int]) -> tuple[list[int], list[int], list[int]]:
    """By facing: the positions reached by any keys, by a turn, and by a turn's last kick."""
    reached, done, turned, last_kicked = start.copy(), [0] * 4, [0] * 4, [0] * 4
    while reached != done:
        for facing, room in enumerate(free):
            found = reached[facing]
            while (more := found | (found << 1 | found >> 1 | found >> STRIDE) & room) != found:
                found = more
            new, reached[facing], done[facing] = found ^ done[facing], found, found
            for to, kicks in _KICKS[kind, facing] if new else ():
                unturned = new
                for kick, shift in enumerate(kicks):
                    if moved := unturned << shift >> _BIAS & free[to]:
                        unturned ^= moved << _BIAS >> shift
                        turned[to] |= moved
                        if kick == LAST_KICK:
                            last_kicked[to] |= moved
                reached[to] |= turned[to]
    return reached, turned, last_kicked
