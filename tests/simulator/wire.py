"""All that the simulator knows of `join`'s messages: how to read them, and how to cheat with them.

A message is a zero byte, two bytes of length, and a msgpack array that starts with its name.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import msgpack

TIMED = ("input", "passed", "stopped", "heard")  # a client's messages whose first field is a time
PATIENCE_SECONDS = 1.0  # for which the host's clock runs on without an answer
SLOW_SECONDS = 0.55  # a round trip that, with the wait between two reports, may stop a game


def _withholding(*names):
    return lambda message: None if message[0] in names else message


def _redating(change, names=TIMED):
    def cheat(message):
        name, *fields = message
        return [name, change(fields[0]), *fields[1:]] if name in names else message

    return cheat


CHEATS = {
    "withholds passed": _withholding("passed"),
    "withholds heard": _withholding("heard"),
    "sends only keys": _withholding("passed", "heard"),
    "withholds stopped": _withholding("stopped"),
    "dates everything at zero": _redating(lambda ms: 0),
    "runs a slow clock": _redating(lambda ms: ms // 10, ("input", "passed", "stopped")),
    "back-dates by 0.9 s": _redating(lambda ms: max(0, ms - 900)),
    "back-dates its stops": _redating(lambda ms: 0, ("stopped", "passed")),
}
"""Each takes a client's message, and gives what is sent in its place, if anything."""


class Splitter:
    """Parts a stream into plain bytes and messages."""

    def __init__(self):
        self._rest = b""

    def feed(self, data):
        data, parts = self._rest + data, []
        while data:
            if data[0]:
                plain = data.partition(b"\0")[0]
                parts.append(plain)
                data = data[len(plain) :]
            elif len(data) >= (end := 3 + int.from_bytes(data[1:3])):
                parts.append(msgpack.unpackb(data[3:end]))
                data = data[end:]
            else:
                break
        self._rest = data
        return parts


def tampering(write, cheat, on_change):
    """A `write` for a client, whose messages pass through one of CHEATS."""
    splitter = Splitter()

    def write_tampered(data):
        for part in splitter.feed(data):
            if isinstance(part, bytes):
                write(part)
                continue
            if (message := cheat(part)) != part:
                on_change()
            if message:
                body = msgpack.packb(message)
                write(b"\0" + len(body).to_bytes(2) + body)

    return write_tampered


@dataclass
class Stretch:
    """A part of a game that a client ran, from the end of a countdown, as the host's end saw it."""

    replay: str
    began: float
    patience: float
    ended: float = math.inf
    spoken: list = field(default_factory=list)
    """When the host sent a message."""
    reported: list = field(default_factory=list)
    answered: list = field(default_factory=list)
    keys: list = field(default_factory=list)

    def ended_in_a_slow_answer(self):
        """The link's own jitter, if long enough, is a stall."""
        pairs = zip(self.reported, self.answered, strict=False)
        return any(
            back - out > SLOW_SECONDS and out <= self.ended <= back + 1 for out, back in pairs
        )

    def ran_until(self, closed):
        """The host may stop the clock once the client has not answered for a while."""
        last = self.began
        for time in self.answered:
            if time > last + self.patience:
                break
            last = max(last, time)
        return max(self.began, min(self.ended, closed, last + self.patience))


class Draws(NamedTuple):
    time: float
    stream: str
    first: int
    numbers: list


class Tap:
    """Listens to one joined connection, at the host's end."""

    def __init__(self, clock):
        self._clock, self._from_host, self._from_client = clock, Splitter(), Splitter()
        self.stretches = []
        self.draws = []
        """A list for each time that a game was handed over, to play or to watch."""
        self.ticket = None
        """What to pass to `resume` after a drop."""

    def host_sent(self, data):
        now = self._clock()
        for message in self._from_host.feed(data):
            match message:
                case bytes():
                    continue
                case ["replay", 0, _]:
                    self.draws.append([])
                case ["draws", stream, first, numbers]:
                    self.draws[-1].append(Draws(now, stream, first, numbers))
                case ["start", name, _, seats, _, _, countdown_ms, _, wants_heard, *_] if seats:
                    patience = PATIENCE_SECONDS if wants_heard else math.inf
                    began = now + countdown_ms / 1000
                    self.stretches.append(Stretch(name.split()[0], began, patience))
                case ["report", *_] if self.stretches:
                    self.stretches[-1].reported.append(now)
                case ["stop", *_]:
                    self._end_stretch()
                case ["ticket", ticket]:
                    self.ticket = ticket or None
            if self.stretches:
                self.stretches[-1].spoken.append(now)

    def host_read(self, data):
        if not data:  # the link has dropped, though the session may take a while to end
            self._end_stretch()
        for message in self._from_client.feed(data):
            if isinstance(message, list) and self.stretches:
                name, stretch = message[0], self.stretches[-1]
                if name == "heard":
                    stretch.answered.append(self._clock())
                if name == "input":
                    stretch.keys.append(self._clock())
                if name == "stopped":
                    self._end_stretch()

    def _end_stretch(self):
        for stretch in self.stretches[-1:]:
            stretch.ended = min(stretch.ended, self._clock())
