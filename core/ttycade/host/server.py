"""Starting and stopping the host. trio runs as a guest of asyncio's loop, in its thread."""

import asyncio
import contextlib
import gc
import ipaddress
import logging
import resource
import signal
import socket
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import trio

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # it warns about ciphers that we do not use
    import asyncssh

from ttycade import files
from ttycade.config import reading
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.host.admission import Admission
from ttycade.host.bridge import in_asyncio
from ttycade.host.connection import ClientConnection
from ttycade.host.sessions import Sessions
from ttycade.rooms.lobby import Lobby
from ttycade.runtime.background import log, open_background
from ttycade.runtime.workers import Workers
from ttycade.store.paths import Paths
from ttycade.store.store import Store, open_store

ROUND_SECONDS = 2.0
KEEPALIVE_SECONDS, KEEPALIVES_MISSED = 1, 90  # the first also sets how fast a dead link is noticed
RECEIVE_WINDOW = 32 * 1024  # all that a flooding client can make us hold
GOODBYE_SECONDS = 0.5
DESCRIPTORS_A_SESSION = 4
# Most clients would choose ChaCha20, which asyncssh sets up afresh three times for each packet.
CIPHERS = ["aes128-gcm@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr", "aes256-ctr"]


def run(address: str, port: int, authorized_keys: Path | None, limits: dict[str, int]) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)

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
    paths = Paths.find()
    config = reading.load(paths.config)
    with contextlib.closing(Workers()) as workers:
        async with (
            open_store(paths, config, workers, hosted=True, limits=limits) as store,
            open_background() as background,
        ):
            _allow_descriptors(store.limits["max_sessions"] * DESCRIPTORS_A_SESSION + 256)
            admission = Admission(store.limits, authorized_keys)
            sessions = Sessions(store, workers, Lobby(background))
            for line in (*catalog.problems(), *config.warnings):
                log.warning("%a", line)
            await store.catch_up(at_most=256)
            accept = partial(ClientConnection, admission, store, sessions, background)
            listener = await _listen(accept, paths.host_key, address, port)
            background.start(_make_rounds, store, admission, sessions)
            gc.freeze()  # so that a full collection does not walk every module
            _greet(address, listener.get_port())
            await stop.wait()
            listener.close()
            admission.closing = sessions.closing = True
    with trio.move_on_after(GOODBYE_SECONDS):  # for the last bytes to restore each terminal
        await admission.emptied()
    log.info("stopped")


async def _listen(
    accept: Callable[[], ClientConnection], path: Path, address: str, port: int
) -> asyncssh.SSHAcceptor:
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
                backlog=256,
                config=None,
                server_factory=accept,
                server_host_keys=[key],
                server_version="ttycade",
                login_timeout=0,  # the connection has its own, which tells the client why
                keepalive_interval=KEEPALIVE_SECONDS,
                keepalive_count_max=KEEPALIVES_MISSED,
                window=RECEIVE_WINDOW,
                max_pktsize=RECEIVE_WINDOW // 2,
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


async def _make_rounds(store: Store, admission: Admission, sessions: Sessions) -> None:
    while True:
        # A full collection stops every game. The more players, the longer that is, and the rarer.
        gc.set_threshold(*gc.get_threshold()[:2], 1 + admission.addresses.total() // 4)
        await trio.sleep(ROUND_SECONDS)
        while store.messages:
            log.warning(store.messages.pop())
        await sessions.dismiss_unwelcome()
        await store.reload_config()


def _allow_descriptors(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= soft < most:
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def _greet(address: str, port: int) -> None:
    try:
        parsed = ipaddress.ip_address(address)
        private, everywhere = parsed.is_loopback, parsed.is_unspecified
    except ValueError:
        private, everywhere = address == "localhost", False
    lines = [
        f"listening on {address}:{port}",
        f"Connect with: ssh -p {port} YOUR_NAME@{socket.gethostname() if everywhere else address}",
        *["Only this machine can. To let others in, add: --host 0.0.0.0"] * private,
    ]
    print("\n".join(lines), flush=True)
