import pytest

from ttycade import AutoRepeat, Board, Outcome, SideBySide


class Still(Board):
    def __init__(self, state):
        self.score, self.over, self.won = int(state[0]), "over" in state, "won" in state

    def apply(self, now_ms, action, edge):
        self.score += 1

    def facts(self):
        return {"score": self.score}


@pytest.mark.parametrize(
    ("left", "right", "last_standing", "by_score"),
    [
        ("1", "2", None, None),
        ("1 over", "2", Outcome(1), Outcome(1)),
        ("2 over", "2", Outcome(1), None),
        ("3 over", "2", Outcome(1), None),
        ("3 over", "2 over", Outcome(None), Outcome(0)),
        ("2 over", "2 over", Outcome(None), Outcome(None)),
        ("1 won", "9", Outcome(0), Outcome(0)),
        ("1 won", "9 won", Outcome(None), Outcome(None)),
    ],
)
def test_judging_is_the_same_from_either_seat(left, right, last_standing, by_score):
    for scored, expected in ((False, last_standing), (True, by_score)):
        assert SideBySide([Still(left), Still(right)], by_score=scored).outcome() == expected
        mirrored = expected and Outcome(None if expected.winner is None else 1 - expected.winner)
        assert SideBySide([Still(right), Still(left)], by_score=scored).outcome() == mirrored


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
