"""The listening socket, the host's key, and all that asyncssh is told to offer."""

import socket
from collections.abc import Callable

import asyncssh

from ttycade import files
from ttycade.errors import UserError
from ttycade.host.fairness.limits import RECEIVE_WINDOW
from ttycade.host.ssh.event_loops import in_asyncio
from ttycade.store.paths import Paths

KEEPALIVE_SECONDS, KEEPALIVES_MISSED = 1, 90  # the first also sets how fast a dead link is noticed
BACKLOG = 256
# Most clients would choose ChaCha20, which asyncssh sets up afresh three times for each packet.
CIPHERS = ["aes128-gcm@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr", "aes256-ctr"]
# The usual ones but UMAC, which most would choose and which asyncssh also sets up for each packet.
MACS = "-umac*"
# The client's order decides, but Dropbear's connects only if its first is ours too. Left out are
# those with large numbers, which would hold up every game while they are computed.
KEY_EXCHANGES = "curve25519-sha256*,*25519*,ecdh-sha2-nistp*,diffie-hellman-group14-sha256"


async def listen(
    accept: Callable[[], asyncssh.SSHServer], paths: Paths, address: str, port: int
) -> asyncssh.SSHAcceptor:
    """The address "" is every address, with a socket each for IPv4 and IPv6."""
    path = paths.host_key
    if not path.exists() and (fault := paths.prepare()):
        raise UserError(f"{fault}: check TTYCADE_HOME")
    try:
        pem = files.secret(path, asyncssh.generate_private_key("ssh-ed25519").export_private_key)
        key = asyncssh.import_private_key(pem)
    except ValueError:
        raise UserError(f"{path} is not a private key: restore it, or remove it") from None
    try:
        listener = await in_asyncio(
            asyncssh.listen(
                address,
                port or (0 if address else _free_port()),
                backlog=1,
                config=None,
                server_factory=accept,
                server_host_keys=[key],
                server_version="ttycade",
                # The host has its own of these four limits, which tell the client why.
                login_timeout=0,
                max_startups=None,
                max_auth_tries=None,
                max_sessions=None,
                keepalive_interval=KEEPALIVE_SECONDS,
                keepalive_count_max=KEEPALIVES_MISSED,
                window=RECEIVE_WINDOW,
                max_pktsize=RECEIVE_WINDOW // 2,
                kex_algs=KEY_EXCHANGES,
                encryption_algs=CIPHERS,
                mac_algs=MACS,
                compression_algs=None,
                encoding=None,
                line_editor=False,
                agent_forwarding=False,
                x11_forwarding=False,
                gss_host=None,
            )
        )
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).rpartition(": ")[2]
        where = f"{address or '0.0.0.0'}:{port}"
        raise UserError(
            f"cannot listen on {where} ({cause}): try another --host or --port"
        ) from None
    _lengthen_backlog(listener)
    return listener


def _free_port() -> int:
    """Given port 0, each socket would get a different one."""
    both = socket.has_dualstack_ipv6()
    with socket.socket(socket.AF_INET6 if both else socket.AF_INET) as probe:
        if both:
            probe.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, False)
        probe.bind(("", 0))
        return int(probe.getsockname()[1])


def _lengthen_backlog(listener: asyncssh.SSHAcceptor) -> None:
    """asyncio takes `backlog` connections in one go, before any can be counted or turned away.

    So it is told to take one at a time, and the rest wait in the kernel.
    """
    for listening in listener.sockets:
        with listening.dup() as same:
            same.listen(BACKLOG)
