"""The process that makes the sound. Its arguments are the players to try, in order.

It reads "music NAME", "music" and "effect NAME" from stdin, and sleeps until there is a command or
a player ends. At the end of stdin, or when no player works, it stops them all and tidies up.
"""

import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from ttycade.sound import synth
from ttycade.sound.tunes import EFFECTS, TUNES

SHORTEST_LOOP_S = 1.0  # every tune is far longer: a player that is done sooner did not play it
ENDING_SIGNALS = frozenset((signal.SIGTERM, signal.SIGHUP, signal.SIGINT))
SCORES = {**TUNES, **EFFECTS}


class Playing(NamedTuple):
    process: subprocess.Popen[bytes]
    player: str
    started_s: float


class Deck:
    """At most one process for the tune, and one for each effect."""

    def __init__(self, players: list[str], folder: Path) -> None:
        self.players, self._folder = players, folder
        self._tune: str | None = None
        self._playing: dict[str, Playing] = {}

    def obey(self, commands: list[str]) -> None:
        """Of commands that have piled up, only the last tune counts, and each effect once."""
        tune, effects = self._tune, set()
        for command in commands:
            kind, _, name = command.partition(" ")
            if kind == "music":
                tune = name if name in TUNES else None
            elif name in EFFECTS:
                effects.add(name)
        for name in sorted(effects - self._playing.keys()):
            self._start(name)
        if tune != self._tune:
            if self._tune in self._playing:
                self._stop(self._tune)
            self._tune = tune
            if tune:
                self._start(tune)

    def collect(self) -> None:
        """Deal with the players that have ended: loop the tune, or try the next player."""
        for name, (process, player, started_s) in list(self._playing.items()):
            if process.poll() is None:
                continue
            del self._playing[name]
            if not process.returncode:
                if name == self._tune and time.monotonic() - started_s >= SHORTEST_LOOP_S:
                    self._start(name)
            elif player not in self.players:
                self._start(name)
            # An effect may fail only because the tune has the device to itself.
            elif self._tune not in self._playing:
                self.players.remove(player)
                self._start(name)

    def stop_all(self) -> None:
        for name in list(self._playing):
            self._stop(name)

    def _start(self, name: str) -> None:
        path = self._folder / f"{name}.wav"
        if not path.exists():
            synth.write_wav(SCORES[name], path)
        while self.players:
            try:
                process = subprocess.Popen([self.players[0], path], stdin=subprocess.DEVNULL)
            except OSError:
                del self.players[0]
            else:
                self._playing[name] = Playing(process, self.players[0], time.monotonic())
                return

    def _stop(self, name: str) -> None:
        process = self._playing.pop(name).process
        process.kill()
        process.wait()


def _signal_pipe() -> int:
    """A descriptor that yields the number of each signal, so that one `select` waits for all."""
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    signal.set_wakeup_fd(writing)
    for number in (signal.SIGCHLD, *ENDING_SIGNALS):
        signal.signal(number, lambda *_: None)
    return reading


def _serve(deck: Deck, commands: int, signals: int) -> None:
    unfinished = ""
    while deck.players:
        ready, _, _ = select.select([commands, signals], [], [])
        if signals in ready and ENDING_SIGNALS.intersection(os.read(signals, 4096)):
            return
        deck.collect()
        if commands in ready:
            if not (data := os.read(commands, 1 << 16)):
                return
            *lines, unfinished = (unfinished + data.decode()).split("\n")
            deck.obey(lines)


def main() -> None:
    signals = _signal_pipe()
    with tempfile.TemporaryDirectory(prefix="ttycade-sound-") as folder:
        deck = Deck(sys.argv[1:], Path(folder))
        try:
            _serve(deck, sys.stdin.fileno(), signals)
        finally:
            deck.stop_all()


if __name__ == "__main__":
    main()
