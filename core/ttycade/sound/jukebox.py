"""The program's end of the sound: one-line commands down a pipe to a helper process.

The helper does all that takes time. It stops when the pipe closes, and the kernel closes the pipe
however this process ends, so sound cannot outlive it.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress

from ttycade.engine.game import Moment
from ttycade.engine.spec import GameSpec
from ttycade.engine.tune import Tune
from ttycade.sound.tunes import TITLE, effect_for

PLAYERS = ("pw-play", "paplay", "aplay", "afplay")


class Jukebox:
    """No method blocks or raises: whatever goes wrong, the result is silence."""

    def __init__(self) -> None:
        self._pipe: int | None = None
        self._closed = False
        self._tune: Tune | None = None

    def music(self, source: GameSpec | str | None) -> None:
        """Loop a game's music, or the arcade's for "title"."""
        self.loop(source.music if isinstance(source, GameSpec) else TITLE if source else None)

    def effect(self, cause: Moment | str, spec: GameSpec | None = None) -> None:
        """Play the sound of a moment, or of "over" or "record"."""
        if tune := effect_for(cause, spec):
            self.play(tune)

    def loop(self, tune: Tune | None) -> None:
        """Loop a tune, or stop for None."""
        if tune != self._tune and self._send("music", tune):
            self._tune = tune

    def play(self, tune: Tune) -> None:
        """Play it once, unless it is still sounding."""
        self._send("effect", tune)

    def close(self) -> None:
        """Stop for good."""
        self._closed = True
        if self._pipe is not None:
            os.close(self._pipe)
            self._pipe = None

    def _send(self, kind: str, tune: Tune | None) -> bool:
        if self._closed:
            return False
        try:
            if self._pipe is None:
                self._pipe = _start_helper()
            line = f"\n{json.dumps([kind, tune])}\n".encode()  # the last may have been cut short
            return os.write(self._pipe, line) == len(line)
        except BlockingIOError:  # the helper is far behind
            return False
        except (OSError, RuntimeError):  # no player works, or there is no process or thread to have
            self.close()
            return False


def _start_helper() -> int:
    """Returns the pipe to it."""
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
