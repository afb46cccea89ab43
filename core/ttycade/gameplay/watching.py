"""Somebody else's live game, or a bot's. Watchers never pause it."""

from ttycade.gameplay.match_view import MatchView
from ttycade.gameplay.pacing import Pacing
from ttycade.gameplay.relay import Relay
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.view import View
from ttycade.match.match import Match
from ttycade.match.messages import State
from ttycade.runtime.scene import Frame, Scene
from ttycade.runtime.session import Session
from ttycade.runtime.ticker import Ticker
from ttycade.terminal.keys import Key
from ttycade.widgets.choices import move_of


async def watch_match(
    session: Session, ticker: Ticker, base: View, *, any_key_leaves: bool = False
) -> None:
    def wake() -> None:
        if not relay.drawing:
            pacing.redraw()

    async def follow() -> None:
        with ticker.following(wake) as events, ticker.shown_on(session):
            async for _ in events:
                pass

    pacing = Pacing(session, ticker.match, ())
    scene = Watching(ticker.match, base, any_key_leaves)
    relay = Relay(session, ticker, base, {}, lambda command: scene.finish(None))
    await session.show(scene, follow, relay.run)


class Watching(Scene[None]):
    def __init__(self, match: Match, base: View, any_key_leaves: bool) -> None:
        super().__init__()
        self._match, self._view = match, MatchView(match, base)
        self._any_key_leaves = any_key_leaves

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
        if outcome := match.simulation.outcome:
            winner = outcome.winner
            return "Game over" if winner is None else f"{match.header.names[winner]} wins"
        return {State.CLOSED: "The player has left", State.PAUSED: "Paused"}.get(match.state)
