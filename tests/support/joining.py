"""`ttycade join` on a real pty, with the real ssh client."""

import shlex

from tests.support.hosting import LOOPBACK
from tests.support.programs import TTYCADE, need
from tests.support.real_pty import Pty

ANSWERS = {b"\x1b[5n": b"\x1b[0n", b"\x1b[c": b"\x1b[?62c"}


def join_command(host, name, *command, port=None):
    options = [word for word in host.options([name]) if not word.startswith("-oPort=")]
    ssh = shlex.join([need("ssh"), *options])
    return [*TTYCADE, "join", "-p", port or host.port, "--ssh", ssh, f"{name}@{LOOPBACK}", *command]


def joined(host, name, *command, port=None, **how):
    argv = join_command(host, name, *command, port=port)
    return Pty(argv, host.folder / "client", **{"replies": ANSWERS} | how)
