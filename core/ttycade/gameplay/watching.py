"""Somebody else's live game, or a bot's. Watchers never pause it."""

from functools import partial

from ttycade.gameplay.match_view import DrawElsewhere, LiveScreen, MatchView
from ttycade.gameplay.pacing import Pacing
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.view import View
from ttycade.match.messages import State
from ttycade.match.shown import ShownMatch
from ttycade.replay.describing import who_wins
from ttycade.runtime.scene import Frame, Scene
from ttycade.runtime.session import Session
from ttycade.runtime.ticker import Ticker
from ttycade.terminal.keys import Key
from ttycade.widgets.choices import move_of


async def watch_match(
    session: Session,
    ticker: Ticker,
    base: View,
    draw_elsewhere: DrawElsewhere | None = None,
    *,
    any_key_leaves: bool = False,
) -> None:
    async def follow() -> None:
        with ticker.following(pacing.redraw) as events, ticker.shown_on(session):
            async for _ in events:
                pass

    pacing, view = Pacing(session, ticker.match, ()), MatchView(ticker.match, base)
    scene = Watching(ticker.match, view, any_key_leaves=any_key_leaves)
    screen = LiveScreen(ticker, view, {}, lambda command: scene.finish(None))
    await session.show(
        scene, follow, *([partial(draw_elsewhere, screen)] if draw_elsewhere else [])
    )


class Watching(Scene[None]):
    def __init__(self, match: ShownMatch, view: MatchView, *, any_key_leaves: bool = False) -> None:
        super().__init__()
        self._match, self._view, self._any_key_leaves = match, view, any_key_leaves

    def size(self) -> tuple[int, int]:
        return self._view.size()

    def press(self, key: Key) -> None:
        if self._any_key_leaves or move_of(key) == "back":
            self.finish(None)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        self._view.draw(canvas, frame)
        if caption := self._caption():
            style = frame.theme.fill("cyan")
            canvas.text(canvas.width // 2, canvas.height // 2, f"  {caption}  ", style, "centre")

    def _caption(self) -> str | None:
        match = self._match
        if match.simulation.outcome:
            return who_wins(match.simulation, match.header.names) or "Game over"
        return {State.CLOSED: "The player has left", State.PAUSED: "Paused"}.get(match.state)
