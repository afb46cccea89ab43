"""Deliberately bad games, to prove that the checker can fail."""

import random
import time
from dataclasses import replace

import pytest

from ttycade import Board, GameSpec, Generator, SideBySide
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
    ],
)
def test_a_bad_game_fails(spec, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_game(spec)
