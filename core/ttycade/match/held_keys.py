"""The keys that are down, so that a game gets one release for each press."""

from collections.abc import Container, Iterable
from functools import partial

from ttycade.engine.game import Input
from ttycade.engine.simulation import Simulation
from ttycade.match.messages import Act


class HeldKeys:
    def __init__(self, simulation: Simulation, held: Iterable[tuple[int, str]] = ()) -> None:
        self._charge_ms = partial(simulation.spec.charge_ms, simulation.setup)
        self._held = set(held)
        self._early: dict[tuple[int, str], float] = {}

    def __contains__(self, key: tuple[int, str]) -> bool:
        """A key is a seat and an action."""
        return key in self._held

    def note_early(self, act: Act, seconds_left: float) -> None:
        """In a countdown. A key that is still down at its end is pressed then."""
        if act.edge == "press":
            self._early.setdefault((act.seat, act.action), seconds_left)
        elif act.edge == "release":
            self._early.pop((act.seat, act.action), None)

    def take_early(self, ms: int) -> list[Input]:
        """A second press tells the game that a key has been down for long enough to repeat."""
        early, self._early, presses = self._early, {}, []
        for key, seconds in early.items():
            charge_ms = self._charge_ms(*key)
            is_charged = charge_ms is not None and seconds * 1000 >= charge_ms
            presses += [Input(ms, *key, "press")] * (1 + is_charged)
        return presses

    def admits(self, item: Input) -> bool:
        """Notes a press or a release. False for a key that a pause has released already."""
        key = item.seat, item.action
        if item.edge == "press":
            self._held.add(key)
        elif item.edge == "release":
            if key not in self._held:
                return False
            self._held.remove(key)
        return True

    def releases(self, seats: Container[int]) -> list[Input]:
        """The inputs that let go of these seats' keys, as early as each seat allows."""
        self._early = {key: each for key, each in self._early.items() if key[0] not in seats}
        return [Input(0, *key, "release") for key in sorted(self._held) if key[0] in seats]
