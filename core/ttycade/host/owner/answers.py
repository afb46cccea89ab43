"""What a running host does when `admin` asks: status, check, kick and say."""

import contextlib
import json
import os
import socket
import time
from collections.abc import Sequence

import trio

from ttycade.errors import UserError
from ttycade.host.open_session import OpenSession
from ttycade.host.owner import control
from ttycade.host.owner.upkeep import Upkeep
from ttycade.runtime.background import log

LEAVING_SECONDS = 1.0  # the longest that the owner waits for a dismissed session to end


class Answers:
    def __init__(self, upkeep: Upkeep, listening: str) -> None:
        self._upkeep, self._store, self._sessions = upkeep, upkeep.store, upkeep.sessions
        self._listening, self._started = listening, time.monotonic()

    async def serve(self, listener: socket.socket) -> None:
        listeners = [trio.SocketListener(trio.socket.from_stdlib_socket(listener))]
        await trio.serve_listeners(self._answer, listeners)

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
        sessions = self._sessions.open
        match request:
            case {"command": "status"}:
                return await self._status()
            case {"command": "check"}:
                await self._sessions.read_notice_board()
                return await _ended(await self._upkeep.dismiss_unwelcome())
            case {"command": "kick", "who": str(who), "reason": str(reason)}:
                kicked = [opened for opened in sessions if opened.matches(who)]
                for opened in kicked:
                    opened.dismiss(": ".join(filter(None, ["the host has kicked you out", reason])))
                return await _ended(kicked)
            case {"command": "say", "text": str(text)}:
                return {"sessions": self._sessions.announce(text)}
        raise UserError("the running host does not know that command: restart it")

    async def _status(self) -> control.Message:
        stored = await self._store.status()
        host = {
            "listening": self._listening,
            "pid": os.getpid(),
            "seconds": round(time.monotonic() - self._started),
            "load": round(self._upkeep.load, 3),
            "connections": len(self._upkeep.admission.inside),
            "max_sessions": self._store.limits["max_sessions"],
        }
        sessions = [opened.status() for opened in self._sessions.open]
        return {"host": host, "sessions": sessions, "store": stored._asdict()}


async def _ended(sessions: Sequence[OpenSession]) -> control.Message:
    with trio.move_on_after(LEAVING_SECONDS):
        for opened in sessions:
            await opened.ended.wait()
    return {"sessions": len(sessions)}
