"""Starting and stopping the host. trio runs as a guest of asyncio's loop, in its thread."""

import asyncio
import contextlib
import signal
from functools import partial
from pathlib import Path
from typing import Any

import trio

from ttycade import collector
from ttycade.config import reading
from ttycade.engine import catalog
from ttycade.host.fairness.admission import Admission
from ttycade.host.fairness.cpu import Sampler
from ttycade.host.fairness.log import start_log
from ttycade.host.owner import control, directions
from ttycade.host.owner.answers import Answers
from ttycade.host.owner.upkeep import Upkeep
from ttycade.host.sessions import Sessions
from ttycade.host.ssh.connection import ClientConnection
from ttycade.host.ssh.invited_keys import InvitedKeys
from ttycade.host.ssh.listener import listen
from ttycade.rooms.lobby import Lobby
from ttycade.runtime.background import log, open_background
from ttycade.runtime.debugging import captured_output
from ttycade.runtime.workers import Workers
from ttycade.store.paths import Paths
from ttycade.store.store import open_store

GOODBYE_SECONDS = 0.5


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
            admission = Admission[ClientConnection](store.limits)
            admission.raise_descriptor_limit()
            lobby = Lobby(store, background)
            sessions = Sessions(store, lobby)
            for line in (*catalog.problems(), *config.warnings):
                log.warning("%a", line)
            await store.catch_up(at_most=256)
            await store.players.index_names()
            accept = partial(
                ClientConnection, admission, invited_keys, store, sessions.serve, background
            )
            listener = await listen(
                accept, paths, "" if address in directions.EVERY_ADDRESS else address, port
            )
            upkeep = Upkeep(store, admission, sessions, log_handler)
            background.start(upkeep.run)
            answers = Answers(upkeep, f"{address}:{listener.get_port()}")
            try:
                background.start(answers.serve, stack.enter_context(control.listening(paths.data)))
            except OSError as error:
                log.warning("admin status, kick and say will not work: %a", str(error))
            store.start_worker()
            collector.end_loading()
            greeting = directions.greeting(address, listener.get_port(), bool(invited_keys))
            print(greeting, flush=True)
            stack.enter_context(captured_output())  # a game's `print` would have no limit
            with Sampler().sampling():
                await stop.wait()
            listener.close()
            admission.closing = sessions.closing = True
            lobby.pause_for_shutdown()
    with trio.move_on_after(GOODBYE_SECONDS):  # for the last bytes to restore each terminal
        await admission.emptied()
    log_handler.summarise()
    log.info("stopped")
