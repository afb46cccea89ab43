"""The keys that are down, so that a game gets one release for each press."""

from collections.abc import Container, Iterable

from ttycade.engine.game import Input
from ttycade.match.messages import Act


class HeldKeys:
    def __init__(self, held: Iterable[tuple[int, str]] = ()) -> None:
        self._held = set(held)
        self._early: list[tuple[int, str]] = []

    def __contains__(self, key: tuple[int, str]) -> bool:
        """A key is a seat and an action."""
        return key in self._held

    def note_early(self, act: Act) -> None:
        """In a countdown. A key that is still down at its end is pressed then."""
        if act.edge != "tap":
            key = act.seat, act.action
            self._early = [each for each in self._early if each != key]
            self._early += [key] if act.edge == "press" else []

    def take_early(self, ms: int) -> list[Input]:
        early, self._early = self._early, []
        return [Input(ms, *key, "press") for key in early]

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
        self._early = [key for key in self._early if key[0] not in seats]
        return [Input(0, *key, "release") for key in sorted(self._held) if key[0] in seats]
