"""A match with no event loop."""

from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.match.match import COUNTDOWN_SECONDS, Match
from ttycade.match.messages import Start, Tick
from ttycade.match.pause_policy import at_one_screen, in_a_room
from ttycade.replay.codec import decode
from ttycade.replay.playback import play
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header


class Driven:
    """A match, with a clock that ticks at each of its deadlines."""

    def __init__(self, game="tetris", players=2, options=None, remote=False, **fields):
        spec, self.data, self.now = catalog.find(game), bytearray(), 0.0
        header = Header.new(spec, resolve(spec, 1, players, options), **fields)
        policy = in_a_room(header) if remote else at_one_screen(spec, header)
        self.match = Match(Recorder.start(header, spec, self.data.extend), policy)

    def after_each(self, match):
        """A test may replace this."""

    def send(self, command):
        self.match.update(command, self.now)
        self.after_each(self.match)
        return self.match.take_events()

    def wait(self, seconds):
        until, events = self.now + seconds, []
        while self.match.deadline <= until:
            self.now = max(self.now, self.match.deadline)
            events += self.send(Tick())
        self.now = until
        return events

    def running(self):
        self.send(Start())
        self.wait(COUNTDOWN_SECONDS)
        return self

    def replayed(self):
        return play(decode(bytes(self.data)), self.match.spec)
