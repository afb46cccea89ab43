import pytest

from ttycade import AutoRepeat, Board, Outcome, SideBySide


class Still(Board):
    def __init__(self, state):
        self.score, self.over, self.won = int(state[0]), "over" in state, "won" in state

    def apply(self, now_ms, action, edge):
        self.score += 1

    def facts(self):
        return {"score": self.score}


LEFT_WINS, RIGHT_WINS, DRAW = Outcome(0, (1, 2)), Outcome(1, (2, 1)), Outcome(None, (1, 1))
MIRRORED = {None: None, LEFT_WINS: RIGHT_WINS, RIGHT_WINS: LEFT_WINS, DRAW: DRAW}


def test_outcomes_differ_by_their_places():
    assert Outcome(0, (1, 2, 3)) != Outcome(0, (1, 3, 2))
    assert Outcome(0, [1, 3, 2]) == Outcome(0, (1, 3, 2)) == Outcome.from_scores([9, 1, 5])


@pytest.mark.parametrize(
    ("left", "right", "last_standing", "by_score"),
    [
        ("1", "2", None, None),
        ("1 over", "2", RIGHT_WINS, RIGHT_WINS),
        ("2 over", "2", RIGHT_WINS, None),
        ("3 over", "2", RIGHT_WINS, None),
        ("3 over", "2 over", DRAW, LEFT_WINS),
        ("2 over", "2 over", DRAW, DRAW),
        ("1 won", "9", LEFT_WINS, LEFT_WINS),
        ("1 won", "9 won", DRAW, DRAW),
    ],
)
def test_judging_is_the_same_from_either_seat(left, right, last_standing, by_score):
    for scored, expected in ((False, last_standing), (True, by_score)):
        assert SideBySide([Still(left), Still(right)], by_score=scored).outcome() == expected
        swapped = SideBySide([Still(right), Still(left)], by_score=scored)
        assert swapped.outcome() == MIRRORED[expected]


def test_a_board_that_is_over_takes_no_input():
    game = SideBySide([Still("5 over"), Still("1")], by_score=True)
    for seat in (0, 1):
        game.apply(0, seat, "any", "tap")
    assert game.facts() == [{"score": 5}, {"score": 2}]


def test_the_latest_held_action_repeats_and_releasing_it_resumes_the_other():
    repeat = AutoRepeat(100, 10)
    repeat.update(0, "left", "press")
    assert (repeat.fire(99), repeat.fire(100), repeat.due_ms) == (None, "left", 110)
    repeat.update(105, "right", "press")
    assert (repeat.fire(204), repeat.fire(205)) == (None, "right")
    repeat.update(210, "right", "release")
    assert (repeat.charged, repeat.due_ms, repeat.fire(310)) == (None, 310, "left")
    repeat.update(311, "left", "release")
    assert repeat.due_ms is None


def test_taps_and_the_release_of_an_older_key_leave_the_repeat_alone():
    repeat = AutoRepeat(100, 10)
    repeat.update(0, "left", "press")
    repeat.update(10, "right", "press")
    repeat.update(20, "left", "release")
    repeat.update(30, "left", "tap")
    assert repeat.fire(110) == "right"
