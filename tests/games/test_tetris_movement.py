"""Dealing, falling, turning, locking and held keys, in the modern modes."""

import pytest

from ttycade import simulate

GRAVITY_MS = (1000, 793, 618, 473, 355, 262, 190, 135, 94, 64, 43, 28, 18, 11, 7)
# The published SRS offsets. A turn tries the old facing's offsets less the new facing's.
OFFSETS = (
    ((0, 0), (0, 0), (0, 0), (0, 0), (0, 0)),
    ((0, 0), (1, 0), (1, -1), (0, 2), (1, 2)),
    ((0, 0), (0, 0), (0, 0), (0, 0), (0, 0)),
    ((0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)),
)
I_OFFSETS = (
    ((0, 0), (-1, 0), (2, 0), (-1, 0), (2, 0)),
    ((-1, 0), (0, 0), (0, 0), (0, 1), (0, -2)),
    ((-1, 1), (1, 1), (-2, 1), (1, 0), (-2, 0)),
    ((0, 1), (0, 1), (0, 1), (0, -1), (0, 2)),
)
ROUND_THE_PIVOT = {
    "I": ((-1, 0), (0, 0), (1, 0), (2, 0)),
    "J": ((-1, 1), (-1, 0), (0, 0), (1, 0)),
    "L": ((1, 1), (-1, 0), (0, 0), (1, 0)),
    "S": ((-1, 0), (0, 0), (0, 1), (1, 1)),
    "T": ((0, 1), (-1, 0), (0, 0), (1, 0)),
    "Z": ((-1, 1), (0, 1), (0, 0), (1, 0)),
}


def play(inputs=(), until_ms=None, seed=0, **options):
    inputs = [(0, key) for key in inputs.split()] if isinstance(inputs, str) else inputs
    rows = [(ms, 0, *rest) for ms, *rest in inputs]
    return simulate("tetris", seed=seed, options=options, inputs=rows, until_ms=until_ms)


def seat(*arguments, **options):
    return play(*arguments, **options)["seats"][0]


def corner(*arguments, **options):
    xs, ys = zip(*seat(*arguments, **options)["piece"]["cells"], strict=True)
    return min(xs), min(ys)


def locks_at(ms, inputs=(), **options):
    return [seat(inputs, at, **options)["pieces"] for at in (ms - 1, ms)] == [0, 1]


def cells(kind, facing, x, y):
    offsets = ROUND_THE_PIVOT[kind]
    for _ in range(facing):
        offsets = [(dy, -dx) for dx, dy in offsets]
    return {(x + dx, y + dy) for dx, dy in offsets}


def turned_in_a_cave(kind, facing, action, free):
    """The piece's cells after a turn, in a stack that is solid but for it and the free cells."""
    before = cells(kind, facing, 4, 6)
    free = before | free
    rows = ["".join("#."[(x, y) in free or x == 9] for x in range(10)) for y in range(12)]
    place = f"{facing},{min(x for x, _ in before)},{min(y for _, y in before)}"
    piece = seat(action, board="/".join(rows[::-1]), queue=kind, place=place)["piece"]
    return set(map(tuple, piece["cells"]))


@pytest.mark.parametrize("kind", ROUND_THE_PIVOT)
@pytest.mark.parametrize(("action", "quarters"), [("cw", 1), ("ccw", 3)])
def test_every_kick_is_tried_in_order(kind, action, quarters):
    table = I_OFFSETS if kind == "I" else OFFSETS
    for facing in range(4):
        new, before = (facing + quarters) % 4, cells(kind, facing, 4, 6)
        pairs = zip(table[facing], table[new], strict=True)
        tries = [cells(kind, new, 4 + x - u, 6 + y - v) for (x, y), (u, v) in pairs]
        for free in [set().union(*tries[first:]) for first in range(6)] + tries:
            expected = next((place for place in tries if place <= free | before), before)
            assert turned_in_a_cave(kind, facing, action, free) == expected


def test_a_flip_has_its_own_kicks():
    tries = [cells("L", 2, 4 + x, 6 + y) for x, y in ((0, 0), (0, 1), (1, 0), (-1, 0))]
    for first in range(4):
        free = set().union(*tries[first:])
        expected = next(place for place in tries if place <= free | cells("L", 0, 4, 6))
        assert turned_in_a_cave("L", 0, "flip", free) == expected


def test_the_o_turns_on_the_spot():
    assert corner("cw", queue="O") == corner("ccw", queue="O") == corner(queue="O")


def test_pieces_come_in_shuffled_bags_of_seven():
    bags = set()
    for seed in range(8):
        dealt = ""
        for count in (0, 5, 10):
            facts = seat("wall_left hard wall_right hard " * (count // 2), seed=seed)
            dealt = dealt[: count // 2 * 2] + facts["piece"]["kind"] + facts["next"]
        assert sorted(dealt[:7]) == sorted(dealt[7:14]) == list("IJLOSTZ")
        bags.add(dealt[:7])
    assert len(bags) == 8


@pytest.mark.parametrize(("kind", "x"), [("O", 4), *((kind, 3) for kind in "IJLSTZ")])
def test_a_piece_appears_above_the_field_and_falls_a_row_if_it_can(kind, x):
    assert corner(queue=kind) == (x, 19)
    assert corner(queue=kind, board="/".join(["...####..."] * 20)) == (x, 20)


@pytest.mark.parametrize(("level", "row_ms"), list(enumerate(GRAVITY_MS, 1)))
def test_gravity(level, row_ms):
    assert [corner((), ms, level=level)[1] for ms in (3 * row_ms - 1, 3 * row_ms)] == [17, 16]


def test_a_soft_drop_restarts_gravity_pays_and_never_locks():
    assert [corner([(900, "soft")], ms)[1] for ms in (1899, 1900)] == [18, 17]
    facts = seat("soft " * 30)
    assert (facts["score"], facts["pieces"]) == (19, 0)


def test_a_hard_drop_locks_at_once_and_pays_two_a_row():
    facts = seat("hard", queue="IT", level=9)
    assert (facts["board"], facts["score"], facts["piece"]["kind"]) == (["...IIII..."], 38, "T")


def wiggles(count):
    return [(100 * (n + 1), ("left", "right")[n % 2]) for n in range(count)]


def test_the_lock_delay_runs_from_landing():
    assert locks_at(1500, queue="O", place="0,4,1")


@pytest.mark.parametrize(("moves", "lock_ms"), [(0, 500), (3, 800), (15, 2000), (18, 2000)])
def test_fifteen_moves_restart_the_lock_delay(moves, lock_ms):
    assert locks_at(lock_ms, wiggles(moves), queue="O", place="0,4,0")


def test_a_turn_restarts_it_and_a_blocked_move_does_not():
    assert locks_at(800, [(300, "cw")], queue="T", place="1,4,0")
    assert locks_at(500, [(300, "left")], queue="O", place="0,0,0")


def test_a_new_lowest_row_gives_the_restarts_back():
    off_the_ledge = [*wiggles(15), (1600, "wall_right"), (1700, "soft"), (2100, "left")]
    assert locks_at(2600, off_the_ledge, queue="O", place="0,2,1", board="#####.....")


def test_a_piece_that_lands_past_the_deadline_locks_at_once():
    # Turning and turning back leaves the T a row up, to fall at gravity's next tick.
    inputs = [*wiggles(15), (1990, "cw"), (1990, "ccw")]
    assert locks_at(2000, inputs, queue="T", place="0,4,0")
    assert locks_at(2379, inputs, queue="T", place="0,4,0", level=2)


def test_lock_out_needs_the_whole_piece_above_the_field():
    tower = ["##........"] * 19
    assert not play("hard", queue="O", place="0,0,19", board="/".join(tower))["over"]
    assert play("hard", queue="O", place="0,0,20", board="/".join([*tower, tower[0]]))["over"]


def test_block_out():
    result = play("hard", queue="IO", place="1,4,17", board="/".join(["....#....."] * 17))
    assert result["over"] and not result["seats"][0]["won"]


def test_one_hold_a_piece():
    facts = seat("hold hold", queue="TSZ")
    assert (facts["hold"], facts["piece"]["kind"], facts["next"][0]) == ("T", "S", "Z")
    facts = seat("cw left hold hard hold", queue="TSZ")
    assert (facts["hold"], facts["piece"]) == ("Z", seat(queue="T")["piece"])


def xs_at(times, inputs, **options):
    return [corner(inputs, ms, queue="OO", **options)[0] for ms in times]


def test_a_held_key_repeats_until_released():
    held = [(0, "left", "press"), (210, "left", "release")]
    assert xs_at((0, 166, 167, 199, 200, 400), held) == [3, 3, 2, 2, 1, 1]
    assert xs_at((49, 50, 60), held, das=50, arr=10) == [3, 2, 1]
    assert xs_at((166, 167), held, arr=0) == [3, 0]
    assert xs_at((900,), [(0, "left")]) == [3]


def test_the_charge_carries_over_to_the_next_piece():
    assert xs_at((210, 233), [(0, "left", "press"), (210, "hard")]) == [4, 3]


def test_the_latest_direction_wins_and_the_other_resumes():
    inputs = [(0, "left", "press"), (100, "right", "press"), (280, "right", "release")]
    assert xs_at((100, 266, 267, 446, 447), inputs) == [4, 4, 5, 5, 4]


@pytest.mark.parametrize(
    ("options", "row_ms"), [({}, 50), ({"sdf": 4}, 250), ({"level": 5}, 17), ({"level": 14}, 1)]
)
def test_a_held_soft_drop(options, row_ms):
    ys = [corner([(0, "soft", "press")], ms, **options)[1] for ms in (3 * row_ms - 1, 3 * row_ms)]
    assert ys == [16, 15]
