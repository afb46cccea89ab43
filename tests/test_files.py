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
