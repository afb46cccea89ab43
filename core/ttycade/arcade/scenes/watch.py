"""Somebody else's live game, or a bot's. Watchers never pause it."""

from ttycade.arcade.choices import move_of
from ttycade.arcade.live_view import LiveView
from ttycade.graphics.canvas import Canvas
from ttycade.runtime.match import Match
from ttycade.runtime.scene import Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key


class Watch(Scene[None]):
    def __init__(
        self, session: Session, match: Match, view: LiveView, *, any_key_leaves: bool = False
    ) -> None:
        super().__init__(session)
        self._match, self._view, self._any_key_leaves = match, view, any_key_leaves

    async def accompany(self) -> None:
        self._match.viewers.append(self.session.redraw)
        try:
            await self.finished.wait()
        finally:
            self._match.viewers.remove(self.session.redraw)

    def size(self) -> tuple[int, int]:
        return self._view.size()

    def press(self, key: Key) -> None:
        if self._any_key_leaves or move_of(key) == "back":
            self.finish(None)

    def draw(self, canvas: Canvas) -> None:
        self._view.draw(canvas)
        if state := self._state():
            style = self.session.theme.fill("cyan")
            canvas.text(canvas.width // 2, canvas.height // 2, f"  {state}  ", style, "centre")

    def _state(self) -> str | None:
        match = self._match
        if outcome := match.simulation.outcome:
            winner = outcome.winner
            return "Game over" if winner is None else f"{match.header.names[winner]} wins"
        if match.closed:
            return "The player has left"
        return "Paused" if match.paused_by else None
