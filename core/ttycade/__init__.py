"""A terminal game engine in which a game is a pure function of its seed, options and timed inputs.

The names exported here and by `ttycade.testing` are the public API. The rest may change.
"""

from ttycade.engine.auto_repeat import AutoRepeat
from ttycade.engine.game import Edge, Facts, Game, Moment, Outcome
from ttycade.engine.generator import Generator
from ttycade.engine.options import Option, OptionError, Setup
from ttycade.engine.simulate import simulate
from ttycade.engine.spec import GameSpec, Mode, Plan
from ttycade.engine.versus import Board, SideBySide
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.style import Style
from ttycade.graphics.theme import Theme
from ttycade.graphics.view import View

__all__ = [
    "AutoRepeat",
    "Board",
    "Canvas",
    "Edge",
    "Facts",
    "Game",
    "GameSpec",
    "Generator",
    "Mode",
    "Moment",
    "Option",
    "OptionError",
    "Outcome",
    "Plan",
    "Setup",
    "SideBySide",
    "Style",
    "Theme",
    "View",
    "simulate",
]
