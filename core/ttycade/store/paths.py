"""Where everything is kept."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

from ttycade.engine import program

GROUP_FOLDER = stat.S_ISGID | stat.S_IWGRP


class Paths(NamedTuple):
    data: Path
    config: Path

    @staticmethod
    def under(home: Path) -> "Paths":
        return Paths(home, home / "config.toml")

    @staticmethod
    def find() -> "Paths":
        if home := os.environ.get("TTYCADE_HOME"):
            return Paths.under(Path(home).expanduser().absolute())
        import platformdirs  # not loaded where TTYCADE_HOME is set

        places = platformdirs.PlatformDirs(program.name())
        return Paths(places.user_data_path, places.user_config_path / "config.toml")

    @property
    def database(self) -> Path:
        return self.data / "arcade.sqlite3"

    @property
    def replays(self) -> Path:
        return self.data / "replays"

    @property
    def results(self) -> Path:
        return self.data / "results"

    @property
    def contests(self) -> Path:
        return self.data / "contests"

    @property
    def pending(self) -> Path:
        return self.data / "pending"

    @property
    def removed(self) -> Path:
        return self.data / "removed"

    @property
    def daily_secret(self) -> Path:
        return self.data / "daily_secret"

    @property
    def host_key(self) -> Path:
        return self.data / "ssh_host_key"

    @property
    def shared(self) -> bool:
        """Whether the data folder was made for a Unix group."""
        return self.data.stat().st_mode & GROUP_FOLDER == GROUP_FOLDER

    def replay(self, replay_id: str) -> Path:
        return self.replays / f"{replay_id}.replay"

    def result(self, replay_id: str) -> Path:
        return self.results / f"{replay_id}.json"

    def prepare(self) -> str | None:
        """Make the folders. Returns why that failed: a game goes on without a disk, and says so.

        A new folder is private; one made for a Unix group is shared with all of that group.
        """
        try:
            self.data.mkdir(0o700, parents=True, exist_ok=True)
            if self.shared:
                os.umask(0o007)
            self.replays.mkdir(exist_ok=True)
            self.pending.mkdir(exist_ok=True)
        except OSError as error:
            return f"{error.filename} cannot be made: {error.strerror}"
        return None
