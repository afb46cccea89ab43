"""Counting wrong passwords by name and by address, across connections."""

import trio

from ttycade.errors import UserError

WINDOW_SECONDS = 600


class Throttle:
    def __init__(self) -> None:
        self._tries: list[tuple[float, str, str]] = []

    def count(self, account: str, address: str, most: int) -> None:
        """Call before the password is checked, so that tries made all at once count too."""
        now = trio.current_time()
        self._tries = [one for one in self._tries if one[0] > now - WINDOW_SECONDS]
        by_name = sum(one[1] == account for one in self._tries)
        by_address = sum(one[2] == address for one in self._tries)
        if max(by_name, by_address) >= most:
            raise UserError("too many wrong passwords: try again in ten minutes")
        self._tries.append((now, account, address))

    def forgive(self, account: str, address: str) -> None:
        """The last try was right."""
        own = [one for one in self._tries if one[1:] == (account, address)]
        if own:
            self._tries.remove(own[-1])
