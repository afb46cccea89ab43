"""Deliberately bad games, to prove that the checker can fail."""

import random
import time
from dataclasses import replace

import pytest

from ttycade import (
    Board,
    GameSpec,
    Generator,
    Mode,
    Moment,
    Option,
    Ranking,
    SideBySide,
    Style,
    Tune,
)
from ttycade.testing import check_game, screen_text


class Dice(Board):
    def __init__(self, setup):
        self.random = Generator(setup.seed)

    def apply(self, now_ms, action, edge):
        self.score += self.roll()

    def roll(self):
        return self.random.below(6)

    def facts(self):
        return {"score": self.score}


class WallClock(Dice):
    def roll(self):
        return time.time_ns()


class GlobalChance(Dice):
    def roll(self):
        return random.randrange(6)


class Forgetful(Dice):
    def __getstate__(self):
        return {"random": self.random}


class Fractional(Dice):
    def facts(self):
        return {"score": self.score, "luck": 0.5}


class Scoreless(Dice):
    def facts(self):
        return {}


class Unordered(Dice):
    def roll(self):
        return int("".join({"1", "2", "3", "4", "5", "6"}))


class Shrill(Dice):
    def moment(self):
        return Moment(0, "explosion")


class Sided(Dice):
    def __init__(self, setup):
        super().__init__(setup)
        self.sides = setup.number("sides")

    def roll(self):
        return 6 // self.sides


def draw(dice, canvas, view):
    canvas.text(0, 0, f"Score {dice.score % 1000}")


def spec_of(board, **changes):
    spec = GameSpec(
        id="dice",
        title="Dice",
        create=lambda setup: SideBySide(board(setup) for _ in range(setup.players)),
        draw=draw,
        size=lambda dice: (10, 1),
        actions={"roll": "roll"},
        keys={"roll": "space"},
        versus_keys=({"roll": "a"}, {"roll": "l"}),
    )
    return replace(spec, **changes)


def with_mode(board=Dice, **fields):
    return spec_of(board, modes=[Mode("only", **fields)])


def test_a_region_may_cut_off_what_is_drawn_in_it():
    check_game(
        spec_of(Dice, draw=lambda _, canvas, view: canvas.region(0, 0, 2, 1).text(0, 0, "long")),
        seeds=1,
        inputs=5,
    )


def test_a_good_game_passes_and_is_drawn_side_by_side():
    check_game(spec_of(Dice))
    assert screen_text(spec_of(Dice), players=2, size=(20, 1)) == "Score 0   Score 0"


@pytest.mark.parametrize(
    ("spec", "complaint"),
    [
        (spec_of(WallClock), "when played again"),
        (spec_of(GlobalChance), "when played again"),
        (spec_of(Forgetful), "from a pickled copy"),
        (spec_of(Fractional), "no floats"),
        (spec_of(Scoreless), "int score"),
        (spec_of(Dice, draw=lambda dice, *_: dice.roll()), "with drawing in between"),
        (spec_of(Dice, size=lambda dice: (5, 1)), "drawing leaves a canvas of 5x1"),
        (spec_of(Dice, keys={"role": "r"}), "'role', which is not an action"),
        (spec_of(Dice, versus_keys=({"roll": "a"},) * 2), "the key a cannot be both"),
        (spec_of(Dice, id="../dice"), "its id"),
        (
            spec_of(Unordered),
            r"in another process .*: at \d+ ms, after the input .* score is \d+, not",
        ),
        (
            spec_of(Dice, draw=lambda _, canvas, view: canvas.text(9, 0, "ab")),
            "2x1 is at column 9, row 0",
        ),
        (spec_of(Dice, draw=lambda _, c, view: c.text(0, 0, "a", Style("red"))), "bad Style"),
        (spec_of(Dice, draw=lambda _, c, view: c.text(0, 0, "a", Style(256))), "bad Style"),
        (spec_of(Shrill), "bad Moment"),
        (with_mode(rankings=["luck"]), "'luck' names no integer fact"),
        (with_mode(rankings=[Ranking("score", needs_win=True)]), "needs the fact 'won'"),
        (spec_of(Dice, bot=lambda *_: 1 / 0), r"test_check_game.py:\d+, in <lambda>: ZeroDivision"),
        (spec_of(Dice, bot=lambda *_: [(5, "role")]), "its bot has the bad step"),
        (spec_of(Dice, bot=lambda game, *_: game.apply(0, 0, "roll", "tap") or []), "bot changes"),
        (
            with_mode(Sided, options=[Option("sides", 6, range(7))]),
            "sides=0.*in roll: ZeroDivision",
        ),
        (spec_of(Dice, clicks={"roll": "thumb"}), "buttons of its clicks"),
        (spec_of(Dice, music=Tune(100, "A4 | - C#5:2", "Bb4")), "the note 'Bb4'"),
        (spec_of(Dice, sounds={"step": None, "over": Tune(100, "H4")}), "the note 'H4'"),
        (spec_of(Dice, sounds={"over": "A4"}), "must be Tunes"),
    ],
)
def test_a_bad_game_fails(spec, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_game(spec, inputs=30)


@pytest.mark.parametrize("size", [80, (80,), (80, 0), ("80", "24"), "80"])
def test_a_bad_screen_size_is_refused(size):
    with pytest.raises(ValueError, match="the size cannot be"):
        screen_text("tetris", size=size)
