"""Which changes to a match a screen must show at once, and which can wait their turn."""

from collections.abc import Sequence

from ttycade.engine.versus import Board
from ttycade.match.match import Match
from ttycade.runtime.session import Session


class Pacing:
    """Call `redraw` after every change. A player's own keys are shown at once in any case."""

    def __init__(self, session: Session, match: Match, seats: Sequence[int]) -> None:
        self._session, self._match, self._seats = session, match, seats
        self._shown: object = None

    def redraw(self) -> None:
        if self._session.drawn_elsewhere:
            return
        urgent = self._urgent()
        if urgent is None or urgent != self._shown:
            self._session.redraw()
        else:
            self._session.redraw_in_turn()
        self._shown = urgent

    def _urgent(self) -> object:
        """For players, the match's state and the timers of their boards. None is everything."""
        match = self._match
        if not self._seats:
            return ()
        if len(match.seats) <= 2 or len(panes := match.shown().panes()) != len(match.seats):
            return None
        own = [pane for seat in self._seats if isinstance(pane := panes[seat], Board)]
        return (match.state, [(board.due_ms(), board.over) for board in own]) if own else None
