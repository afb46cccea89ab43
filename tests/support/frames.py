"""The frames of a scripted game, as the real session paints them on a mock clock."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import trio
import trio.testing

from tests.support.in_memory import open_arcade
from ttycade.arcade.playing.keyboard import play
from ttycade.arcade.playing.starts import NewGame
from ttycade.engine import catalog

SCRIPTS = {  # a key every so many seconds
    "tetris": (
        0.15,
        """left up right right space left left left space up right right right right space
        c left left left left space up up right space down down down left space up right right
        right space left up left left space right space up left left left left space""".split(),  # noqa: SIM905
    ),
    "snake": (0.55, ["down", "right", "up", "right", "down", "right", "up", "left", "up"]),
    "2048": (0.3, ["left", "down", "right", "down"] * 10),
}


class Frame(NamedTuple):
    canvas: object
    sent: int


def played(game, gap, keys, size=(80, 24), seed=1):
    """The screen before the first key, and then every frame."""
    frames = []

    async def main(folder):
        start = NewGame(catalog.find(game), seed=seed)
        async with open_arcade(folder) as arcade:
            player = await arcade.enter(program=lambda user: play(user, start), size=size)
            display, output = player.session.display, player.terminal.output
            paint = display.paint

            def spy(canvas, *arguments, **more):
                before = len(output)
                paint(canvas, *arguments, **more)
                frames.append(Frame(canvas, len(output) - before))

            display.paint = spy
            await trio.sleep(1.3)
            await player.press("ctrl+l")
            del frames[:-1]
            for key in keys:
                await player.press(key)
                await trio.sleep(gap)
            assert "Play again?" not in player.text

    with tempfile.TemporaryDirectory() as folder:
        trio.run(main, Path(folder), clock=trio.testing.MockClock(autojump_threshold=0))
    return frames
