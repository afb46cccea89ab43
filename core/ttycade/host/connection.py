"""One SSH connection: whether it is let in, who it is, and what it may ask for.

asyncssh asks about a key before it checks the signature. So a key counts only if it was the last
one asked about, for the user name that got in, and no other method was ever tried.
"""

import asyncio
import base64
import socket
from typing import Any, Literal

import asyncssh
import trio

from ttycade.arcade.services import log
from ttycade.errors import UserError
from ttycade.host import identity
from ttycade.host.bridge import in_trio
from ttycade.host.channel import Channel
from ttycade.host.commands import attend
from ttycade.host.house import CLOSING, House
from ttycade.host.identity import Identity
from ttycade.store.players import GUEST

MAX_KEY_TRIES = 40
MAX_NAME = 200
UNUSED = "idle for {} s with no session, so the connection is closed"
SSH_MSG_IGNORE = 2
MAX_TURNING_AWAY = 32  # saying why takes a key exchange; past this many, we just hang up


class Gate(asyncssh.SSHServer):
    def __init__(self, house: House) -> None:
        self._house, self._services = house, house.services
        self._address, self._refusal = "", ""
        self._tries = self._sessions = self._running = 0
        self._deadline: asyncio.TimerHandle | None = None
        self._key: tuple[str, str] | None = None
        self._keyless = self._logged_in = self._told_why = self._gone = False
        self._identity, self._identified = Identity(None), trio.Event()

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection, house = conn, self._house
        _send_no_filler(conn)
        self._address = str((conn.get_extra_info("peername") or "?")[0])
        self._refusal = house.why_full(self._address) or ""
        self._allow("login_seconds", "the login took more than {} s: try again")
        if not self._refusal:
            house.addresses[self._address] += 1
            return
        self._refuse(self._refusal)
        house.turning_away += 1
        if house.turning_away > MAX_TURNING_AWAY:
            conn.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        house, self._gone = self._house, True
        self._allow(None)
        if self._refusal:
            house.turning_away -= 1
            return
        house.addresses[self._address] -= 1
        if not house.addresses[self._address]:
            del house.addresses[self._address]
        if not self._logged_in and not self._told_why:
            self._refuse(f"no login ({exc or 'it gave up'})")

    def begin_auth(self, username: str) -> bool:
        self._key = None
        self._count_try()
        if self._refusal:
            self._connection.send_auth_banner(f"ttycade: {self._refusal}\n")
            self._connection.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, self._refusal)
            return True
        if self._house.restricted:
            self._connection.send_auth_banner("ttycade: only invited keys can come in here.\n")
            return True
        self._keyless |= username.lower() == GUEST  # for clients that try no method at all
        return username.lower() != GUEST

    def public_key_auth_supported(self) -> bool:
        return True

    async def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Refusing a key lets the client offer its next one."""
        self._key, attempt, services = None, self._count_try(), self._services
        if self._refusal or self._house.closing or not self._house.admits(key, self._address):
            return False
        text = f"{key.get_algorithm()} {base64.b64encode(key.public_data).decode()}"
        own = await in_trio(
            services, lambda: services.read(identity.could_be, username[:MAX_NAME], text), False
        )
        if own and attempt == self._tries:
            self._key = username, text
        return own or self._house.restricted  # an invited key under another's name is a guest

    def kbdint_auth_supported(self) -> bool:
        return not self._house.restricted

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """Guests come in this way, and are asked nothing."""
        self._keyless = True
        return not self._refusal and not self._house.restricted

    def auth_completed(self) -> None:
        self._logged_in, name = True, self._connection.get_extra_info("username")
        key = self._key[1] if self._key and self._key[0] == name and not self._keyless else None
        self._allow("idle_seconds", UNUSED)
        if self._house.closing:
            self._connection.close()
        else:
            self._services.start(self._identify, name[:MAX_NAME], key)

    def session_requested(self) -> Channel:
        most = self._services.limits["max_channels"]
        if self._house.closing or self._sessions >= most:
            crowded = f"too many sessions on one connection ({most}): close one"
            self._refuse(reason := CLOSING if self._house.closing else crowded)
            raise asyncssh.ChannelOpenError(asyncssh.OPEN_RESOURCE_SHORTAGE, reason)
        self._sessions += 1
        link: socket.socket = self._connection.get_extra_info("socket")
        return Channel(link, self._services.limits, self._start, self._session_closed, self._refuse)

    def connection_requested(self, *_: Any, **__: Any) -> Literal[False]:
        return self._refuse("port forwarding")

    server_requested = unix_connection_requested = unix_server_requested = connection_requested

    def _count_try(self) -> int:
        self._tries += 1
        if self._tries > MAX_KEY_TRIES:
            self._send_away(f"too many keys tried ({MAX_KEY_TRIES}): name yours with ssh -i")
        return self._tries

    def _allow(self, limit: str | None, complaint: str = "") -> None:
        """A connection holds a place, so unless it is running a session, its time is limited."""
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None
        if limit and not self._gone:
            seconds = self._services.limits[limit]
            self._deadline = asyncio.get_running_loop().call_later(
                seconds, self._send_away, complaint.format(seconds)
            )

    def _send_away(self, why: str) -> None:
        self._told_why = True
        self._refuse(why)
        self._connection.disconnect(asyncssh.DISC_BY_APPLICATION, why)

    def _refuse(self, what: str) -> Literal[False]:
        log.warning("refused %s: %a", self._address, what[:200])
        return False

    async def _identify(self, name: str, key: str | None) -> None:
        try:
            self._identity = await self._services.write(identity.identify, name, key)
        except UserError as error:
            self._identity = Identity(None, f"You are a guest: {error}")
        finally:
            self._identified.set()
        how = "by key" if self._identity.player else "as a guest"
        log.info("login %a from %s %s", name, self._address, how)

    def _start(self, channel: Channel) -> None:
        async def serve() -> None:
            self._running += 1
            self._allow(None)
            try:
                await self._identified.wait()
                await attend(self._house, channel, self._identity, self._address)
            finally:
                self._running -= 1
                if not self._running:
                    self._allow("idle_seconds", UNUSED)

        if self._house.closing:
            self._connection.close()
        else:
            self._services.start(serve)

    def _session_closed(self) -> None:
        self._sessions -= 1


def _send_no_filler(connection: asyncssh.SSHServerConnection) -> None:
    """asyncssh puts an empty packet before every frame, which doubles the cost of sending it.

    That guards CBC ciphers, and the host offers none.
    """
    send = connection.send_packet

    def send_packet(kind: int, *payload: bytes, **options: Any) -> None:
        if kind != SSH_MSG_IGNORE:
            send(kind, *payload, **options)

    connection.send_packet = send_packet  # type: ignore[method-assign, assignment]
