import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from ttycade import files


def test_parts_are_written_as_they_come_and_an_interruption_keeps_the_old_file(tmp_path):
    def parts():
        yield bytes(1 << 20)
        assert sorted(each.stat().st_size for each in tmp_path.iterdir()) == [3, 1 << 20]
        raise KeyboardInterrupt

    (path := tmp_path / "game.cast").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        files.replace(path, parts())
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_writers_at_once_never_mix_and_agree_on_a_secret(tmp_path):
    def write(number):
        files.replace(tmp_path / "file", [bytes([number]) * 9000] * 3)
        data = (tmp_path / "file").read_bytes()
        assert data == data[:1] * 27_000
        return files.secret(tmp_path / f"secret{number // 8}", lambda: bytes([number]))

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(write, range(64)))) == 8
    assert list(tmp_path.glob(".*")) == []


def test_a_pipe_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "game.cast")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        files.replace(pipe, b"frames")
        assert (reader.read(), pipe.is_fifo()) == (b"frames", True)
