"""The program's end of the sound: one-line commands down a pipe to a helper process.

The helper does all that takes time. It stops when the pipe closes, and the kernel closes the pipe
however this process ends, so sound cannot outlive it.
"""

import os
import sys
from contextlib import suppress

from ttycade.sound.tunes import EFFECTS, tune_for

PLAYERS = ("pw-play", "paplay", "aplay", "afplay")


class Jukebox:
    """No method blocks or raises: whatever goes wrong, the result is silence."""

    def __init__(self) -> None:
        self._pipe: int | None = None
        self._closed = False
        self._tune: str | None = None

    def music(self, name: str | None) -> None:
        """Loop a tune, or stop for None. A name with no tune of its own borrows one."""
        tune = None if name is None else tune_for(name)
        if tune != self._tune and self._send(f"music {tune or ''}"):
            self._tune = tune

    def effect(self, name: str) -> None:
        """Play "step", "score", "highlight", "over" or "record", unless it is still sounding."""
        if name in EFFECTS:
            self._send(f"effect {name}")

    def close(self) -> None:
        """Stop for good."""
        self._closed = True
        if self._pipe is not None:
            os.close(self._pipe)
            self._pipe = None

    def _send(self, command: str) -> bool:
        if self._closed:
            return False
        try:
            if self._pipe is None:
                self._pipe = _start_helper()
            os.write(self._pipe, f"{command}\n".encode())
        except BlockingIOError:  # the helper is far behind
            return False
        except (OSError, RuntimeError):  # no player works, or there is no process or thread to have
            self.close()
            return False
        return True


def _start_helper() -> int:
    """Returns the pipe to it."""
    import shutil
    import signal
    import subprocess
    import threading

    players = [path for name in PLAYERS if (path := shutil.which(name))]
    if not players or not sys.executable:
        raise FileNotFoundError("there is nothing to play sound with")
    reading, writing = os.pipe()
    try:
        helper = subprocess.Popen(
            [sys.executable, "-P", "-m", "ttycade.sound.helper", *players],
            stdin=reading,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # so that a signal to our group leaves it alive to tidy up
        )

        def reap() -> None:
            if helper.wait() < 0:  # it was killed, and could not stop its players
                with suppress(OSError):
                    os.killpg(helper.pid, signal.SIGKILL)

        threading.Thread(target=reap, name="sound reaper", daemon=True).start()
    except BaseException:
        os.close(writing)
        raise
    finally:
        os.close(reading)
    os.set_blocking(writing, False)
    return writing
