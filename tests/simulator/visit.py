"""People, their connections, and the check of each screen against its canvas."""

import math
import time
from dataclasses import dataclass, field
from unittest.mock import patch
from weakref import WeakKeyDictionary

import trio

from tests.simulator.sights import sight_of
from ttycade.runtime.painter import Painter

LAST_DRAWN = WeakKeyDictionary()  # by painter


def noting_frames():
    draw = Painter.draw

    def noted_draw(painter, *arguments):
        drawn = draw(painter, *arguments)
        LAST_DRAWN[painter] = *drawn, time.time()
        return drawn

    return patch.object(Painter, "draw", noted_draw)


@dataclass(eq=False)
class Person:
    """Comes back after every drop and restart. With no name, a guest."""

    number: int
    name: str | None
    role: str
    remote: bool = True
    joins: bool = False
    cheat: str | None = None
    """What their `join` does to its messages."""
    strides: tuple = ()
    """How many steps of Dash they may take at once."""
    meddling: float = 0
    """How often they come back to delete or open a replay, and not to play."""
    visits: list = field(default_factory=list)

    def __str__(self):
        return f"{self.name or 'guest'} ({self.role} {self.number})"

    @property
    def open_visits(self):
        return [visit for visit in self.visits if visit.open and not visit.abandoned]


class Visit:
    """One connection with a screen, or one run of the local program."""

    def __init__(self, person, command, terminal, link, clock):
        self.person, self.command, self.terminal, self.link = person, command, terminal, link
        self.far = link.far if link else terminal
        """The terminal as the arcade has it."""
        self._clock, self.began, self.ended = clock, clock(), math.inf
        self.account = self.tap = self.errand = None
        self.find_session = lambda: None
        self.abandoned = self.is_return = False
        self.continues = None
        """The visit whose `join` has connected again for this one."""
        self.client_scope = trio.CancelScope()
        self.sights = []
        """Times, and what the screen showed from then on."""
        self.delivered = []
        """When a joined client got anything from the host."""
        if link:
            terminal.emulator.is_settling = lambda: trio.current_time() < link.resized_at + 1

    @property
    def open(self):
        return self.ended == math.inf

    @property
    def text(self):
        return self.terminal.emulator.text()

    @property
    def scene(self):
        scene = (session := self.find_session()) and session.scene
        return scene if self.open and scene and not scene.finished.is_set() else None

    @property
    def silent(self):
        return self.far.heard_at is not None

    def end(self):
        self.ended = min(self.ended, self._clock())

    def look(self):
        sight = sight_of(self.text)
        if not self.sights or self.sights[-1][1] != sight:
            self.sights.append((self._clock(), sight))

    @property
    def latest_sight(self):
        return next((sight for _, sight in reversed(self.sights) if sight), None)

    def seen(self, kind):
        return [(time, sight) for time, sight in self.sights if isinstance(sight, kind)]

    def set_silent(self, silent):
        self.far.heard_at = trio.current_time() if silent else None
        if self.link:
            self.link.stall(silent)

    def check_screen(self):
        """Says whether it could be compared."""
        link, session = self.link, self.find_session()
        if not self.scene:
            return False
        if link and link.client.game and link.client.game.has_the_screen:
            session = link.client.game.session
        elif link and (link.far.carrying or link.client_end.carrying):
            return False
        elif session.drawn_elsewhere:
            assert self.person.cheat, "screen: neither side is drawing"
            return False
        drawn = LAST_DRAWN.get(session.painter)
        if not drawn or session.connection.congested or self.far.congested:
            return False
        canvas, frame, time_of_day = drawn
        # A picture that is not due to change must be up to date, too. Its clocks may wait.
        if frame.out_of_date_at == math.inf:
            with patch("time.time", lambda: time_of_day):
                canvas, frame = session.painter.draw(session.scene, frame.now)
        self.terminal.emulator.compare(canvas, frame.theme)
        return True
