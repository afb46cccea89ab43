"""What the judge may know. Every time is by the simulator's own clock."""

import math
from collections import Counter
from typing import NamedTuple


class Event(NamedTuple):
    """Something that the simulator did. With no person, it happened to the whole machine."""

    time: float
    kind: str
    person: object = None


class Evidence:
    def __init__(self, clock, awake_at):
        self._clock, self.awake_at = clock, awake_at
        self.tally = Counter()
        self.people, self.events = [], []
        self.sent = []
        """The time, the person, and bytes that the host sent them."""
        self.said = {}
        """When each word of chat was typed, and in which room."""
        self.printed = []
        """The time, the account, and what `news` or `contests` printed for it."""
        self.terms = {}
        """From the file of each contest, by its id: when it opened, and who was challenged."""
        self.cup_days = None
        self.files, self.unwritten_files = [], []
        self.ratings = []
        """As they were read from time to time, in order."""
        self.listings = []
        """Likewise."""
        self.was_rebuilt = False
        """Whether a rebuild came between the last two."""
        self.storage_is_limited = False

    @property
    def visits(self):
        return [visit for person in self.people for visit in person.visits]

    def note(self, kind, person=None, at=None):
        self.events.append(Event(self._clock() if at is None else at, kind, person))

    def times_of(self, kinds, since=-math.inf, until=math.inf, person=None):
        """Of what happened to the machine, or to that person."""
        return [
            event.time
            for event in self.events
            if event.kind in kinds and since <= event.time <= until
            if event.person in (None, person)
        ]

    def disk_was_full(self, since, until):
        before = [e.kind for e in self.events if e.time < since and e.kind in ("full disk", "room")]
        return before[-1:] == ["full disk"] or bool(self.times_of(["full disk"], since, until))
