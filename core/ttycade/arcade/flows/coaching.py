"""What a player hears and is told while they play: sounds, tips, hints and warnings."""

import math
from collections.abc import Mapping

import trio

from ttycade.arcade.seat import Seat
from ttycade.arcade.visit import Visit
from ttycade.engine.keymaps import Layout, key_label
from ttycade.runtime.alarm import Wakeup
from ttycade.runtime.bot_seat import plan_for

ANSWER_SECONDS = 0.6  # by now a terminal that can report releases has said so
UNTIL_NEXT_FRAME = 0.01  # a notice goes with the first frame after its time


class Coach:
    def __init__(self, visit: Visit, seat: Seat, layouts: Mapping[int, Layout]) -> None:
        self._visit, self._seat, self._layouts = visit, seat, layouts
        self._table, self._match = seat.table, seat.match
        self._moment = self._match.simulation.game.moment()
        self._disk_error: str | None = None
        self._hint_wanted = Wakeup()

    async def run(self) -> None:
        """Runs until it is cancelled."""
        viewers = self._match.viewers
        viewers += self._sound, self._warn_of_disk
        try:
            self._sound()
            self._warn_of_disk()
            await self._advise()
            while True:
                await self._hint_wanted.wait()
                await self._give_hint()
        finally:
            viewers.remove(self._sound)
            viewers.remove(self._warn_of_disk)
            self._visit.speaker.music(None)

    def ask_for_hint(self) -> None:
        if self._match.spec.bot:
            self._table.unrank("a hint was used")
            self._hint_wanted.wake()

    def _sound(self) -> None:
        speaker, match = self._visit.speaker, self._match
        speaker.music(match.spec.id if match.clock.starts_at < math.inf else None)
        if (moment := match.simulation.game.moment()) and moment != self._moment:
            self._moment = moment
            speaker.effect(moment.kind)

    def _warn_of_disk(self) -> None:
        error, before = self._table.disk_error, self._disk_error
        self._disk_error = error
        if error and error != before:
            self._visit.session.announce(f"Not saving: {error}. The game goes on", 8)

    async def _advise(self) -> None:
        visit, spec = self._visit, self._match.spec
        if len(self._seat.seats) > 1 and spec.held and spec.tap_tip:
            await trio.sleep(ANSWER_SECONDS)
            if not visit.session.display.releases:
                visit.say_once(f"This terminal cannot hold two keys at once: {spec.tap_tip}")
        elif self._seat.seats and f"played {spec.id}" not in visit.notes:
            visit.remember(f"played {spec.id}", "yes")
            keys = next(iter(self._layouts.values()))["pause"]
            if key := "p" if "p" in keys else next(iter(keys), None):
                visit.session.notify(f"New here? {key_label(key)} pauses, and has Help", 3)

    async def _give_hint(self) -> None:
        match = self._match
        asked_at = match.recorder.inputs
        plan = await plan_for(match, 0, "best", self._visit.services.workers)
        advice = next((action for _, action in plan if action), None)
        if advice and match.recorder.inputs == asked_at:
            self._visit.session.announce(f"Hint: {advice}", UNTIL_NEXT_FRAME)
