"""A full disk, a lock or a damaged database lasts only as long as its cause."""

import contextlib
import errno
import os
import re
import signal
import sqlite3
import subprocess
from pathlib import Path

import pytest

from tests.support.hosting import end_a_game, finish_a_game, until, who_is
from tests.support.programs import TTYCADE, need


def test_a_known_key_and_its_menus_wait_for_no_write_lock(start_host):
    host = start_host()
    host.run("ann", "scores")
    with contextlib.closing(sqlite3.connect(host.home / "arcade.sqlite3")) as other:
        other.execute("BEGIN IMMEDIATE")
        with host.terminal("newcomer") as newcomer:  # whose claim has to wait
            assert who_is(host, "ann") == "ann"
            assert "login 'newcomer'" not in host.log
            other.rollback()
            newcomer.expect("now yours")


def test_a_game_that_ends_on_a_full_disk_is_ranked_once_there_is_room(start_host, tmp_path):
    (tmp_path / "home").mkdir()
    mount = 'mount -t tmpfs -o size=2m disk "$0" && exec "$@"'
    small_disk = [need("unshare"), "-rm", "sh", "-c", mount, tmp_path / "home"]
    if subprocess.run([*small_disk, "true"], capture_output=True).returncode:
        pytest.skip("no file system can be mounted here")
    host = start_host(command=[*small_disk, *TTYCADE, "serve", "--port", "0"])
    filler = Path(f"/proc/{host.process.pid}/root{host.home}/filler")
    with host.terminal("ann", "play 2048") as terminal:
        terminal.expect("Score")
        with pytest.raises(OSError, match=rf"\[Errno {errno.ENOSPC}\]"):
            filler.write_bytes(bytes(4 << 20))
        end_a_game(terminal)
        host.logged("is not indexed yet")
        assert who_is(host, "ann") == "ann" and not host.scores("ann")
        filler.unlink()
        until(lambda: host.scores("ann"))


def test_a_game_whose_worker_is_killed_is_ranked_all_the_same(host):
    finish_a_game(host, "wyn")
    pid = host.process.pid
    workers = list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
    with host.terminal("zed", "play 2048") as terminal:
        terminal.expect("Score")
        try:
            for worker in workers:
                os.kill(worker, signal.SIGSTOP)
            end_a_game(terminal)
            host.logged(r"finished by \['zed'")
            terminal.drain(0.2)
        finally:
            for worker in workers:
                os.kill(worker, signal.SIGKILL)
    host.logged("score .* by 'zed'")


def test_after_damage_a_name_with_scores_is_no_strangers(start_host):
    host = start_host()
    finish_a_game(host, "ann")
    host.process.terminate()
    host.process.wait()
    (host.home / "arcade.sqlite3").write_bytes(b"damaged" * 1000)
    host = start_host()
    with host.terminal("ann", keys=["stranger"]) as terminal:
        terminal.expect("You are a guest .this host has lost the keys")
    assert host.scores("ann") and not re.search("banned", host.log)
