"""Starting and stopping the host. trio runs as a guest of asyncio's loop, in its thread."""

import asyncio
import contextlib
import ipaddress
import signal
import socket
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import trio

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # it warns about ciphers that we do not use
    import asyncssh

from ttycade import collector, files
from ttycade.arcade.room_games import new_lobby
from ttycade.config import reading
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.host.fairness.admission import Admission
from ttycade.host.fairness.cpu import Sampler
from ttycade.host.fairness.log import start_log
from ttycade.host.owner import control
from ttycade.host.owner.upkeep import Oversight
from ttycade.host.sessions import Sessions
from ttycade.host.ssh.connection import ClientConnection
from ttycade.host.ssh.event_loops import in_asyncio
from ttycade.host.ssh.invited_keys import InvitedKeys
from ttycade.runtime.background import log, open_background
from ttycade.runtime.debugging import captured_output
from ttycade.runtime.workers import Workers
from ttycade.store.paths import Paths
from ttycade.store.store import open_store

KEEPALIVE_SECONDS, KEEPALIVES_MISSED = 1, 90  # the first also sets how fast a dead link is noticed
RECEIVE_WINDOW = 32 * 1024  # all that a flooding client can make us hold
GOODBYE_SECONDS = 0.5
BACKLOG = 256
# Most clients would choose ChaCha20, which asyncssh sets up afresh three times for each packet.
CIPHERS = ["aes128-gcm@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr", "aes256-ctr"]
# The client's order decides, but Dropbear's connects only if its first is ours too. Left out are
# those with large numbers, which would hold up every game while they are computed.
KEY_EXCHANGES = "curve25519-sha256*,*25519*,ecdh-sha2-nistp*,diffie-hellman-group14-sha256"


def run(address: str, port: int, authorized_keys: Path | None, limits: dict[str, int]) -> None:
    async def host_trio() -> None:
        loop = asyncio.get_running_loop()
        stop, done = trio.Event(), asyncio.Future[Any]()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # nohup
                loop.add_signal_handler(number, stop.set)
        trio.lowlevel.start_guest_run(
            _serve,
            *(address, port, authorized_keys, limits, stop),
            run_sync_soon_threadsafe=loop.call_soon_threadsafe,
            run_sync_soon_not_threadsafe=loop.call_soon,
            done_callback=done.set_result,
            host_uses_signal_set_wakeup_fd=True,
        )
        (await done).unwrap()

    asyncio.run(host_trio())


async def _serve(
    address: str, port: int, authorized_keys: Path | None, limits: dict[str, int], stop: trio.Event
) -> None:
    paths, log_handler = Paths.find(), start_log()
    invited_keys = InvitedKeys(authorized_keys) if authorized_keys else None
    config = reading.load(paths.config)
    with contextlib.closing(Workers()) as workers, contextlib.ExitStack() as stack:
        async with (
            open_store(paths, config, workers, hosted=True, limits=limits) as store,
            open_background() as background,
        ):
            admission, connections = Admission(store.limits), set[ClientConnection]()
            admission.raise_descriptor_limit()
            lobby = new_lobby(store, workers, background)
            sessions = Sessions(store, workers, lobby)
            for line in (*catalog.problems(), *config.warnings):
                log.warning("%a", line)
            await store.catch_up(at_most=256)
            accept = partial(
                ClientConnection,
                connections,
                admission,
                invited_keys,
                store,
                sessions.serve,
                background,
            )
            listener = await _listen(accept, paths, address, port)
            _lengthen_backlog(listener)
            where = f"{address}:{listener.get_port()}"
            oversight = Oversight(store, admission, connections, sessions, log_handler, where)
            background.start(oversight.make_rounds)
            try:
                owner = stack.enter_context(control.listening(paths.data))
                background.start(oversight.answer_owner, owner)
            except OSError as error:
                log.warning("admin status, kick and say will not work: %a", str(error))
            collector.end_loading()
            _greet(address, listener.get_port())
            stack.enter_context(captured_output())  # a game's `print` would have no limit
            with Sampler().sampling():
                await stop.wait()
            listener.close()
            admission.closing = sessions.closing = True
            lobby.pause_for_shutdown()
    with trio.move_on_after(GOODBYE_SECONDS):  # for the last bytes to restore each terminal
        await admission.emptied()
    log_handler.summarise(at_once=True)
    log.info("stopped")


async def _listen(
    accept: Callable[[], ClientConnection], paths: Paths, address: str, port: int
) -> asyncssh.SSHAcceptor:
    path = paths.host_key
    if not path.exists() and (fault := paths.prepare()):
        raise UserError(f"{fault}: check TTYCADE_HOME")
    try:
        pem = files.secret(path, asyncssh.generate_private_key("ssh-ed25519").export_private_key)
        key = asyncssh.import_private_key(pem)
    except ValueError:
        raise UserError(f"{path} is not a private key: restore it, or remove it") from None
    try:
        return await in_asyncio(
            asyncssh.listen(
                address,
                port,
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
        raise UserError(
            f"cannot listen on {address}:{port} ({cause}): try another --host or --port"
        ) from None


def _lengthen_backlog(listener: asyncssh.SSHAcceptor) -> None:
    """asyncio takes `backlog` connections in one go, before any can be counted or turned away.

    So it is told to take one at a time, and the rest wait in the kernel.
    """
    for listening in listener.sockets:
        with listening.dup() as same:
            same.listen(BACKLOG)


def _greet(address: str, port: int) -> None:
    try:
        parsed = ipaddress.ip_address(address)
        private, everywhere = parsed.is_loopback, parsed.is_unspecified
    except ValueError:
        private, everywhere = address == "localhost", False
    lines = [
        f"listening on {address}:{port}",
        f"Connect with: ssh -p {port} YOUR_NAME@{socket.gethostname() if everywhere else address}",
    ]
    if private:
        lines.append("Only this machine can. To let others in, add: --host 0.0.0.0")
    print("\n".join(lines), flush=True)
