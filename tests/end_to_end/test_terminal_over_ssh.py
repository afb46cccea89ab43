"""Giving a terminal back at the far end of a link."""

from tests.support.hosting import Host
from tests.support.real_pty import KITTY


def test_the_host_stays_until_the_last_answer_has_come(tmp_path):
    with Host(tmp_path) as host, host.terminal("ann", "play 2048", replies=KITTY) as terminal:
        terminal.until(lambda: b"\x1b[>31u" in terminal.output)
        terminal.expect("Score")
        terminal.replies.clear()
        terminal.send("\x1b[113u")
        terminal.until(lambda: b"\x1b[c" in terminal.output)
        terminal.drain(0.2)  # the link's round trip
        terminal.send("\x1b[113;1:3u", "\x1b[?62c")
        assert terminal.wait() == 0
        assert b":3u" not in terminal.output  # once ssh has gone, the tty would echo it
