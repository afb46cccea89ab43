"""One SSH connection: whether it is let in, who it is, and what it may ask for.

asyncssh asks about a key before it checks the signature. So a key counts only if it was the last
one asked about, for the user name that got in, and no other method was ever tried.
"""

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
from ttycade.host.house import House
from ttycade.host.identity import Identity
from ttycade.storage.players import GUEST

MAX_KEY_TRIES = 40
MAX_NAME = 200
MAX_TURNING_AWAY = 32  # saying why takes a key exchange; past this many, we just hang up


class Gate(asyncssh.SSHServer):
    def __init__(self, house: House) -> None:
        self._house, self._services = house, house.services
        self._address, self._refusal = "", ""
        self._tries = self._sessions = 0
        self._key: tuple[str, str] | None = None
        self._keyless = self._logged_in = False
        self._identity, self._identified = Identity(None), trio.Event()

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection, house = conn, self._house
        self._address = str((conn.get_extra_info("peername") or "?")[0])
        self._refusal = house.why_full(self._address) or ""
        if not self._refusal:
            house.addresses[self._address] += 1
            return
        self._refuse(self._refusal)
        house.turning_away += 1
        if house.turning_away > MAX_TURNING_AWAY:
            conn.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        house = self._house
        if self._refusal:
            house.turning_away -= 1
            return
        house.addresses[self._address] -= 1
        if not house.addresses[self._address]:
            del house.addresses[self._address]
        if not self._logged_in:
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
        if self._house.closing:
            self._connection.close()
        else:
            self._services.start(self._identify, name[:MAX_NAME], key)

    def session_requested(self) -> Channel:
        if self._house.closing or self._sessions >= (most := self._services.limits["max_channels"]):
            reason = (
                self._house.why_full("")
                if self._house.closing
                else f"too many sessions on one connection ({most})"
            )
            self._refuse(str(reason))
            raise asyncssh.ChannelOpenError(asyncssh.OPEN_RESOURCE_SHORTAGE, str(reason))
        self._sessions += 1
        link: socket.socket = self._connection.get_extra_info("socket")
        return Channel(link, self._services.limits, self._start, self._session_closed, self._refuse)

    def connection_requested(self, *_: Any, **__: Any) -> Literal[False]:
        return self._refuse("port forwarding")

    server_requested = unix_connection_requested = unix_server_requested = connection_requested

    def _count_try(self) -> int:
        self._tries += 1
        if self._tries > MAX_KEY_TRIES:
            self._connection.disconnect(
                asyncssh.DISC_NO_MORE_AUTH_METHODS_AVAILABLE, "too many tries"
            )
        return self._tries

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
            await self._identified.wait()
            await attend(self._house, channel, self._identity, self._address)

        if self._house.closing:
            self._connection.close()
        else:
            self._services.start(serve)

    def _session_closed(self) -> None:
        self._sessions -= 1
