"""One SSH connection: whether it is let in, who it is, and what it may ask for.

asyncssh asks about a key before it checks the signature. So a key counts only if it was the last
one asked about, for the user name that got in, and no other method was ever tried.
"""

import asyncio
import base64
from collections.abc import Awaitable, Callable
from typing import Any, Literal

import asyncssh
import trio

from ttycade.engine import program
from ttycade.errors import UserError
from ttycade.host.fairness.admission import Admission
from ttycade.host.fairness.cpu import Share
from ttycade.host.fairness.paced_reader import PacedReader
from ttycade.host.ssh import asyncssh_private
from ttycade.host.ssh.authorized_keys import Offer
from ttycade.host.ssh.channel import Channel, Client, Permit
from ttycade.host.ssh.event_loops import in_trio
from ttycade.host.ssh.invited_keys import InvitedKeys
from ttycade.runtime.background import Background, log
from ttycade.store.records import GUEST, Credentials, Identity
from ttycade.store.store import Store

MAX_KEY_TRIES = 40
MAX_NAME = 200
UNUSED = "idle for {} s with no session, so the connection is closed"
MAX_ENVIRONMENT = 16 * 1024


class ClientConnection(asyncssh.SSHServer):
    """While it has a place, it is in `connections`."""

    def __init__(
        self,
        connections: set["ClientConnection"],
        admission: Admission,
        invited_keys: InvitedKeys | None,
        store: Store,
        serve: Callable[[Channel, Identity], Awaitable[None]],
        background: Background,
    ) -> None:
        self._connections, self._invited_keys = connections, invited_keys
        self._admission, self._store, self._background = admission, store, background
        self._serve = serve
        self._address, self._refusal = "", ""
        self._tries = self._running = 0
        self._channels: set[Channel] = set()
        self._share = Share()
        self._deadline: asyncio.TimerHandle | None = None
        self._key: tuple[str, str] | None = None
        self._keyless = self._logged_in = self._told_why = self._lost = False
        self._identity, self._identified = Identity(None), trio.Event()

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection, admission = conn, self._admission
        asyncssh_private.send_no_filler(conn)
        if self._invited_keys:
            asyncssh_private.before_each_key(conn, self._choose_lines)
        if transport := asyncssh_private.transport_of(conn):
            transport.set_protocol(PacedReader(transport, self._share))
        self._address = str((conn.get_extra_info("peername") or "?")[0])
        self._refusal = admission.why_full(self._address) or ""
        self._limit_time("login_seconds", "the login took more than {} s: try again")
        if not self._refusal:
            admission.addresses[self._address] += 1
            self._connections.add(self)
            return
        self._refuse(self._refusal)
        admission.turning_away += 1
        if not admission.can_explain:
            conn.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        admission, self._lost = self._admission, True
        self._limit_time(None)
        if self._refusal:
            admission.turning_away -= 1
            return
        self._connections.remove(self)
        for channel in list(self._channels):  # one that was still being opened is never told
            self._closed(channel)
        admission.addresses[self._address] -= 1
        if not admission.addresses[self._address]:
            del admission.addresses[self._address]
        if not self._logged_in and not self._told_why:
            self._refuse(f"no login ({exc or 'it gave up'})")

    @property
    def idle_credentials(self) -> Credentials | None:
        """Whom to check for a ban, if it has no session that would be checked."""
        return None if self._running else Credentials(None, self._identity.key, self._address)

    def check_environment(self) -> None:
        """asyncssh keeps every variable that a client sends."""
        if any(channel.environment_bytes > MAX_ENVIRONMENT for channel in self._channels):
            self.send_away(f"the environment variables take more than {MAX_ENVIRONMENT} bytes")

    def send_away(self, why: str) -> None:
        self._told_why = True
        self._refuse(why)
        self._connection.disconnect(asyncssh.DISC_BY_APPLICATION, why)

    async def begin_auth(self, username: str) -> bool:
        self._count_try()
        if self._refusal:
            self._banner(self._refusal)
            self._connection.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, self._refusal)
            return True
        if ban := await in_trio(self._background, self._address_ban, None):
            self._banner(ban)
            self.send_away(ban)
            return True
        if self._invited_keys:
            self._banner("only invited keys can come in here.")
            return True
        self._keyless |= username.lower() == GUEST  # for clients that try no method at all
        return username.lower() != GUEST

    def public_key_auth_supported(self) -> bool:
        return True

    async def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Refusing a key lets the client offer its next one.

        With invited keys, asyncssh asks only about a key that no line lets in.
        """
        if self._invited_keys:
            return False
        self._count_try()
        return self._may_log_in and await self._note_key(username, key)

    def kbdint_auth_supported(self) -> bool:
        return not self._invited_keys

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """Guests come in this way, and are asked nothing."""
        self._keyless = True
        return not (self._refusal or self._told_why or self._invited_keys)

    def auth_completed(self) -> None:
        self._logged_in, name = True, self._connection.get_extra_info("username")
        key = self._key[1] if self._key and self._key[0] == name and not self._keyless else None
        asyncssh_private.allow_login_request(self._connection, False)
        self._limit_time("idle_seconds", UNUSED)
        if self._admission.closing:
            self._connection.close()
        else:
            self._background.start(self._identify, name[:MAX_NAME], key)

    def session_requested(self) -> Channel:
        if reason := self._admission.why_no_session(len(self._channels)):
            self._refuse(reason)
            raise asyncssh.ChannelOpenError(asyncssh.OPEN_RESOURCE_SHORTAGE, reason)
        tcp = self._connection.get_extra_info("socket")
        by_line = self._connection.check_key_permission("pty")
        by_certificate = self._connection.check_certificate_permission("pty")
        client = Client(tcp, self._address, self._share, Permit(by_line and by_certificate))
        channel = Channel(client, self._store.limits, self._start, self._closed, self._refuse)
        self._admission.further_sessions += bool(self._channels)
        self._channels.add(channel)
        return channel

    def connection_requested(self, *_: Any, **__: Any) -> Literal[False]:
        return self._refuse("port forwarding")

    server_requested = unix_connection_requested = unix_server_requested = connection_requested

    @property
    def _may_log_in(self) -> bool:
        return not (self._lost or self._refusal or self._admission.closing)

    async def _choose_lines(self, username: str, offer: Offer | None) -> None:
        """Give asyncssh the lines of authorized keys that it is to judge this offer by."""
        self._count_try()
        lines, invited = None, self._invited_keys
        if invited and offer and self._may_log_in and (lines := invited.lines_for(offer, username)):
            await self._note_key(username, offer.key)  # under another's name, it is a guest
        self._connection.set_authorized_keys(lines)

    async def _note_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Whether this key can have this name."""
        attempt, players = self._tries, self._store.players
        text = f"{key.get_algorithm()} {base64.b64encode(key.public_data).decode()}"
        own = await in_trio(
            self._background, lambda: players.could_be(username[:MAX_NAME], text), False
        )
        if own and attempt == self._tries:
            self._key = username, text
        return own

    def _banner(self, text: str) -> None:
        self._connection.send_auth_banner(f"{program.name()}: {text}\n")

    async def _address_ban(self) -> str | None:
        return (await self._store.players.why_unwelcome([Credentials(address=self._address)]))[0]

    def _count_try(self) -> None:
        asyncssh_private.allow_login_request(self._connection, True)
        self._key, self._tries = None, self._tries + 1
        if self._tries > MAX_KEY_TRIES:
            self.send_away(f"too many keys tried ({MAX_KEY_TRIES}): name yours with ssh -i")

    def _limit_time(self, limit: str | None, complaint: str = "") -> None:
        """A connection holds a place, so unless it is running a session, its time is limited."""
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None
        if limit and not self._lost:
            seconds = self._store.limits[limit]
            self._deadline = asyncio.get_running_loop().call_later(
                seconds, self.send_away, complaint.format(seconds)
            )

    def _refuse(self, what: str) -> Literal[False]:
        log.warning("refused %s: %a", self._address, what[:200])
        return False

    async def _identify(self, name: str, key: str | None) -> None:
        try:
            self._identity = await self._store.players.identify(name, key)
        except UserError as error:
            self._identity = Identity(None, f"You are a guest: {error}", key or "")
        finally:
            self._identified.set()
        how = "by key" if self._identity.player else "as a guest"
        log.info("login %a from %s %s", name, self._address, how)

    def _start(self, channel: Channel) -> None:
        async def serve() -> None:
            self._running += 1
            self._limit_time(None)
            try:
                await self._identified.wait()
                await self._serve(channel, self._identity)
            finally:
                self._running -= 1
                if not self._running:
                    self._limit_time("idle_seconds", UNUSED)

        if self._admission.closing:
            self._connection.close()
        else:
            self._background.start(serve)

    def _closed(self, channel: Channel) -> None:
        if channel in self._channels:
            self._channels.remove(channel)
            self._admission.further_sessions -= bool(self._channels)
