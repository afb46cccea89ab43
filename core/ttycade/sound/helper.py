"""The process that makes the sound. Its arguments are the players to try, in order.

Each line of stdin is JSON: ["music", TUNE or null] or ["effect", TUNE]. It sleeps until there is a
command, or a player ends or is overdue. At the end of stdin, or when no player works, it stops
them all and tidies up.
"""

import contextlib
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from ttycade.engine.tune import Tune
from ttycade.sound import synth

OVERDUE_S = 3.0  # past the end of its tune, a player has hung; waking a device takes less
MAX_PLAYING = 8
ENDING_SIGNALS = frozenset((signal.SIGTERM, signal.SIGHUP, signal.SIGINT))


class Playing(NamedTuple):
    process: subprocess.Popen[bytes]
    player: str
    started_s: float
    length_s: float

    @property
    def overdue_at(self) -> float:
        return self.started_s + self.length_s + OVERDUE_S


class Deck:
    """At most one process for the music, and one for each effect."""

    def __init__(self, players: list[str], folder: Path) -> None:
        self.players, self._folder = players, folder
        self._music: Tune | None = None
        self._playing: dict[Tune, Playing] = {}
        self._files: dict[Tune, tuple[Path, float]] = {}

    def obey(self, commands: list[tuple[str, Tune | None]]) -> None:
        """Of commands that have piled up, only the last music counts, and each effect once."""
        music = self._music
        for kind, tune in commands:
            if kind == "music":
                music = tune
            elif tune and len(self._playing) < MAX_PLAYING:
                self._start(tune)
        if music != self._music:
            if self._music and self._music in self._playing:
                self._stop(self._music)
            self._music = music
            if music:
                self._start(music)

    def patience(self) -> float | None:
        """The seconds until a player is overdue."""
        times = [playing.overdue_at for playing in self._playing.values()]
        return max(0, min(times) - time.monotonic()) if times else None

    def collect(self) -> None:
        """Deal with the players that have ended or hung: loop the music, or try the next player."""
        now = time.monotonic()
        for playing in self._playing.values():
            hung = playing.process.poll() is None and now >= playing.overdue_at
            if hung and playing.player in self.players:
                self.players.remove(playing.player)
        for tune, (process, player, started_s, length_s) in list(self._playing.items()):
            if player not in self.players:
                self._stop(tune)
                if tune == self._music or now < started_s + OVERDUE_S:  # or it would come too late
                    self._start(tune)
            elif process.poll() == 0:
                self._stop(tune)
                # A player that is done much too soon did not play it.
                if tune == self._music and now - started_s >= length_s / 2:
                    self._start(tune)
            elif process.returncode:
                self._stop(tune)
                # An effect may fail only because the music has the device to itself.
                if self._music not in self._playing:
                    self.players.remove(player)
                    self._start(tune)

    def stop_all(self) -> None:
        for tune in list(self._playing):
            self._stop(tune)

    def _start(self, tune: Tune) -> None:
        if tune not in self._files:
            path = self._folder / f"{len(self._files)}.wav"
            try:
                self._files[tune] = path, synth.write_wav(tune, path)
            except (ValueError, LookupError, OverflowError, TypeError):
                self._files[tune] = path, 0  # a game's mistake silences only that tune
        path, length_s = self._files[tune]
        while self.players and length_s and tune not in self._playing:
            try:
                process = subprocess.Popen([self.players[0], path], stdin=subprocess.DEVNULL)
            except OSError:
                del self.players[0]
            else:
                self._playing[tune] = Playing(process, self.players[0], time.monotonic(), length_s)

    def _stop(self, tune: Tune) -> None:
        process = self._playing.pop(tune).process
        process.kill()
        process.wait()


def _commands(lines: list[str]) -> list[tuple[str, Tune | None]]:
    commands = []
    for line in lines:
        with contextlib.suppress(ValueError):  # a full pipe cuts a line short
            kind, tune = json.loads(line)
            commands.append((kind, tune and Tune(*tune)))
    return commands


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
        ready, _, _ = select.select([commands, signals], [], [], deck.patience())
        if signals in ready and ENDING_SIGNALS.intersection(os.read(signals, 4096)):
            return
        deck.collect()
        if commands in ready:
            if not (data := os.read(commands, 1 << 16)):
                return
            *lines, unfinished = (unfinished + data.decode()).split("\n")
            deck.obey(_commands(lines))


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
