"""News and the notice board over real ssh."""

import json
import subprocess

from tests.support.data_folders import Folder
from tests.support.hosting import choose


def test_a_follower_hears_who_waits_and_the_owner_removes_a_line(start_host):
    host = start_host()
    host.run("bob", "news")
    Folder(host.home).ask(lambda store: store.notice_board.add("bob", 1e9, "rude words"))
    command = [*host.ssh("guest", keys=[]), "news --follow --json"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as follower:
        try:
            with host.terminal("alice", "room late") as alice:
                alice.expect("late")
                event = json.loads(follower.stdout.readline())
                assert (event["kind"], event["names"]) == ("waiting", ["alice"])
        finally:
            follower.kill()
    host.logged("(?i)logout 'guest")
    with host.terminal("carol") as carol:
        choose(carol, "Lobby")
        carol.expect("bob: rude words")
        host.ttycade("admin", "remove-line", 1)
        carol.expect(r"Tab chat ─+\s*\Z")
