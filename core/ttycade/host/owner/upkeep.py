"""Looking after a running host: its regular rounds, and what its owner asks of it."""

import contextlib
import itertools
import json
import os
import socket
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import trio

from ttycade import collector
from ttycade.errors import UserError
from ttycade.host.fairness.admission import Admission
from ttycade.host.fairness.log import LimitedLog
from ttycade.host.open_session import OpenSession
from ttycade.host.owner import control
from ttycade.host.sessions import Sessions
from ttycade.host.ssh.connection import ClientConnection
from ttycade.runtime.background import log
from ttycade.store.store import Store

ROUND_SECONDS = 2.0
LOAD_ROUNDS = 5
LEAVING_SECONDS = 1.0  # the longest that the owner waits for a dismissed session to end


def _clocks() -> tuple[float, float]:
    return time.monotonic(), time.thread_time()


@dataclass
class Oversight:
    store: Store
    admission: Admission
    connections: set[ClientConnection]
    sessions: Sessions
    log_handler: LimitedLog
    listening: str
    _started: float = field(default_factory=time.monotonic)
    _readings: deque[tuple[float, float]] = field(
        default_factory=lambda: deque([_clocks()], LOAD_ROUNDS)
    )

    async def make_rounds(self) -> None:
        """A fault ends one round, and never the next."""
        for number in itertools.count():
            collector.tune_for_host(len(self.connections))
            await trio.sleep(ROUND_SECONDS)
            try:
                await self._make_round()
                # `admin` asks for this itself, so a busy host can afford to look less often.
                if number % (1 + len(self.connections) // 10) == 0:
                    await self._dismiss_unwelcome()
            except (UserError, OSError) as error:
                log.warning("failure %a", str(error))
            except Exception:
                log.exception("crash in the host's rounds")

    async def answer_owner(self, listener: socket.socket) -> None:
        listeners = [trio.SocketListener(trio.socket.from_stdlib_socket(listener))]
        await trio.serve_listeners(self._answer, listeners)

    async def _make_round(self) -> None:
        self._readings.append(_clocks())
        self.log_handler.summarise()
        while self.store.messages:
            log.warning("%a", self.store.messages.pop())
        for connection in list(self.connections):
            connection.check_environment()
        await self.store.settings.reload()
        self.admission.raise_descriptor_limit()
        for opened in self.sessions.open:
            opened.follow_limits()

    async def _dismiss_unwelcome(self) -> list[OpenSession]:
        """Notice what `admin` has done to the database. Returns the sessions that are ending."""
        inside = [(each, who) for each in self.sessions.open for who in each.credentials()]
        idle = [(each, who) for each in self.connections if (who := each.idle_credentials)]
        if not (everyone := [*inside, *idle]):
            return []
        reasons = await self.store.players.why_unwelcome([who for _, who in everyone])
        for (each, _), reason in zip(everyone, reasons, strict=True):
            if reason and isinstance(each, OpenSession):
                each.dismiss(reason)
            elif reason and isinstance(each, ClientConnection) and each.idle_credentials:
                each.send_away(reason)
        return [each for each in self.sessions.open if each.dismissal]

    async def _answer(self, stream: trio.SocketStream) -> None:
        request = b""
        with (
            trio.move_on_after(control.PATIENCE_SECONDS),
            contextlib.suppress(trio.BrokenResourceError),
        ):
            while not request.endswith(b"\n") and len(request) < control.MAX_REQUEST:
                if not (data := await stream.receive_some()):
                    return
                request += data
            try:
                answer = await self._carry_out(json.loads(request))
            except (ValueError, OSError) as error:
                answer = {"error": str(error)}
            except Exception:
                log.exception("crash in a command of the owner's")
                answer = {"error": "the host could not do that: see its log"}
            await stream.send_all(control.encoded(answer))

    async def _carry_out(self, request: object) -> control.Message:
        sessions = self.sessions.open
        match request:
            case {"command": "status"}:
                return await self._status()
            case {"command": "check"}:
                return await _ended(await self._dismiss_unwelcome())
            case {"command": "kick", "who": str(who), "reason": str(reason)}:
                kicked = [opened for opened in sessions if opened.answers_to(who)]
                for opened in kicked:
                    opened.dismiss(": ".join(filter(None, ["the host has kicked you out", reason])))
                return await _ended(kicked)
            case {"command": "say", "text": str(text)}:
                return {"sessions": self.sessions.announce(text)}
        raise UserError("the running host does not know that command: restart it")

    async def _status(self) -> control.Message:
        stored = await self.store.status()
        (then, cpu_then), (now, cpu_now) = self._readings[0], _clocks()
        host = {
            "listening": self.listening,
            "pid": os.getpid(),
            "seconds": round(now - self._started),
            "load": round((cpu_now - cpu_then) / (now - then), 3),
            "connections": len(self.connections),
            "max_sessions": self.store.limits["max_sessions"],
        }
        sessions = [opened.status() for opened in self.sessions.open]
        return {"host": host, "sessions": sessions, "store": stored._asdict()}


async def _ended(sessions: Sequence[OpenSession]) -> control.Message:
    with trio.move_on_after(LEAVING_SECONDS):
        for opened in sessions:
            await opened.ended.wait()
    return {"sessions": len(sessions)}
