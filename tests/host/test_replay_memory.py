import pytest

from ttycade.arcade.playing.replay_memory import WATCHED_BYTES, require_short, watching
from ttycade.errors import UserError


def test_one_address_can_hold_only_so_much_of_long_replays(tmp_path):
    long, short = tmp_path / "long", tmp_path / "short"
    short.write_bytes(b"x")
    with long.open("wb") as file:
        file.truncate(WATCHED_BYTES + 1)
    for _ in range(2):  # closing one makes room
        with (
            watching(long, "192.0.2.1"),
            watching(short, "192.0.2.1"),
            watching(long, "192.0.2.2"),
            pytest.raises(UserError, match="too many long replays"),
            watching(long, "192.0.2.1"),
        ):
            pass
    require_short(short)
    with pytest.raises(UserError, match="too long to race"):
        require_short(long)
