"""What a local command shows while trio, the store and the other screens are loaded.

Nothing here may use them. The scene that follows draws the same frame again, and adds what the
store knows, such as the best score.
"""

import contextlib
from collections.abc import Callable, Mapping

from ttycade.accounts import account_of, unix_name
from ttycade.config.reading import Config
from ttycade.config.settings import Settings
from ttycade.engine.spec import GameSpec
from ttycade.errors import BrokenGameError
from ttycade.gameplay.controls import key_hints, layouts_of
from ttycade.gameplay.drawing import base_view
from ttycade.gameplay.match_view import MatchView
from ttycade.graphics.canvas import Canvas
from ttycade.match.match import Match
from ttycade.match.messages import Start
from ttycade.replay.recorder import Recorder
from ttycade.rooms.headers import new_header
from ttycade.rooms.room import Entrant
from ttycade.runtime.debugging import captured_output
from ttycade.runtime.scene import Frame
from ttycade.terminal.local import LocalScreen
from ttycade.widgets import face

Draw = Callable[[Canvas, Frame, Settings], None]


def paint(screen: LocalScreen, config: Config, draw: Draw) -> None:
    if config.require_login:  # that comes first, and decides whose settings they are
        return
    settings, canvas = config.settings(account_of(unix_name())), Canvas(*screen.terminal.size)
    theme = screen.display.theme(settings.get("theme"), ascii=settings.on("ascii"))
    with captured_output(), contextlib.suppress(BrokenGameError):  # the game itself will say so
        draw(canvas, Frame(theme, 0.0, screen.terminal.profile.zone), settings)
        screen.display.paint_early(canvas, theme)


def welcome(canvas: Canvas, frame: Frame, _: Settings) -> None:
    face.draw(canvas, 0, frame.theme)


def solo_game(
    spec: GameSpec,
    options: Mapping[str, object],
    seed: int,
    canvas: Canvas,
    frame: Frame,
    settings: Settings,
) -> None:
    """It is drawn from a match of its own, which is neither played nor recorded."""
    player = Entrant(unix_name(), personal=settings.handling(spec))
    match = Match(Recorder.start(new_header(spec, options, [player], seed), spec, len))
    match.update(Start(), frame.now)
    keys = key_hints(match, [0], layouts_of(match, [0], settings))
    base = base_view(settings, match.header.names, keys)
    base.viewers = (0,)
    width, height = (view := MatchView(match, base)).size()
    if width <= canvas.width and height <= canvas.height:
        view.draw(canvas, frame)
