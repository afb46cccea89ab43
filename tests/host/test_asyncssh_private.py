from types import SimpleNamespace

from ttycade.host.ssh.asyncssh_private import SSH_MSG_IGNORE, send_no_filler


class Connection:
    def __init__(self):
        self.sent = []

    def send_packet(self, *arguments, **options):
        self.sent.append((arguments, options))


def test_only_the_filler_is_dropped_however_the_call_is_made():
    send_no_filler(connection := Connection())
    connection.send_packet(SSH_MSG_IGNORE, b"")
    connection.send_packet(94, b"data")
    connection.send_packet(kind=94)
    assert connection.sent == [((94, b"data"), {}), ((), {"kind": 94})]


def test_an_asyncssh_without_that_method_is_left_alone():
    send_no_filler(connection := SimpleNamespace())
    assert vars(connection) == {}
