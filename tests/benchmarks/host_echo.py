"""The yardstick for host_load: an asyncssh server that only answers each key with some bytes."""

import asyncio
import sys

import asyncssh


class Echo(asyncssh.SSHServerSession):
    def __init__(self, frame):
        self._frame = frame

    def connection_made(self, chan):
        self._channel = chan

    def pty_requested(self, *_):
        return True

    def exec_requested(self, command):
        return True

    def session_started(self):
        self._channel.write(b"Score")

    def data_received(self, data, datatype):
        self._channel.write(self._frame)


class Door(asyncssh.SSHServer):
    def begin_auth(self, username):
        return False

    def session_requested(self):
        return Echo(b"x" * int(sys.argv[1]))


async def serve():
    key = asyncssh.generate_private_key("ssh-ed25519")
    plain = {"encoding": None, "line_editor": False, "compression_algs": None, "gss_host": None}
    plain["mac_algs"] = "-umac*"  # as the host does
    listener = await asyncssh.listen(
        "127.0.0.1", 0, server_factory=Door, server_host_keys=[key], config=None, **plain
    )
    print(f"listening on 127.0.0.1:{listener.get_port()}", flush=True)
    await listener.wait_closed()


if __name__ == "__main__":
    asyncio.run(serve())
