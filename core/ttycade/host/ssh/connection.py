"""One SSH connection: whether it is let in, who it is, and what it may ask for.

asyncssh asks about a key before it checks the signature. So a key counts only if it was the last
one asked about, for the user name that got in, and no other method was ever tried.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, Literal

import asyncssh
import trio

from ttycade.engine import program
from ttycade.errors import UserError
from ttycade.host.fairness.admission import Admission
from ttycade.host.fairness.limits import MAX_ENVIRONMENT, MAX_KEY_TRIES, MAX_NAME
from ttycade.host.fairness.paced_reader import PacedReader
from ttycade.host.ssh import asyncssh_private
from ttycade.host.ssh.authorized_keys import Offer, Sponsors, key_text
from ttycade.host.ssh.channel import Channel, Client
from ttycade.host.ssh.event_loops import in_trio
from ttycade.host.ssh.invited_keys import InvitedKeys
from ttycade.runtime.background import Background, log
from ttycade.store.records import GUEST, Credentials, Identity
from ttycade.store.ssh_keys import fingerprint
from ttycade.store.store import Store

LOGGED_KEYS = 6  # of those that one connection offered
UNPROVED = "it was not proved"
UNUSED = "idle for {} s with no session, so the connection is closed"


class ClientConnection(asyncssh.SSHServer):
    """asyncssh calls the methods that it inherits. `serve` runs each session that it opens."""

    def __init__(
        self,
        admission: Admission["ClientConnection"],
        invited_keys: InvitedKeys | None,
        store: Store,
        serve: Callable[[Channel, Identity], Awaitable[None]],
        background: Background,
    ) -> None:
        self._admission, self._invited_keys = admission, invited_keys
        self._store, self._serve, self._background = store, serve, background
        self._refusal: str | None = None
        self._tries = self._running = 0
        self.channels: set[Channel] = set()
        self._deadline: asyncio.TimerHandle | None = None
        self._key: tuple[str, str] | None = None
        self._name: str | None = None
        self._offered: dict[str, str] = {}
        """For the log: by fingerprint, why each key has not got in."""
        self._by_certificate = False
        self._keyless = self._logged_in = self._lost = False
        self._told_why = ""
        self._identity, self._identified = Identity(None), trio.Event()

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection, self.address = conn, str((conn.get_extra_info("peername") or "?")[0])
        self._share = self._admission.share_for(self.address)
        self._share.context().run(self._admit, conn)

    def _admit(self, conn: asyncssh.SSHServerConnection) -> None:
        asyncssh_private.send_no_filler(conn)
        if self._invited_keys:
            asyncssh_private.before_each_key(conn, self._choose_lines)
        transport = asyncssh_private.transport_of(conn)
        self._reader = PacedReader(transport, self._share)
        transport.set_protocol(self._reader)
        self._set_deadline("login_seconds", "the login took more than {} s: try again")
        self._refusal = self._admission.admit(self)
        if self._refusal:
            self._refuse(self._refusal)
            if not self._admission.can_explain:
                conn.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._lost = True
        self._clear_deadline()
        self._admission.release(self)
        if self._logged_in:
            self._share.end_visit()
        if self._logged_in or self._refusal:
            return
        if self._name is None:
            if not self._told_why:
                self._refuse(f"no login ({exc or 'it gave up'})")
        else:
            self._log_refused_keys(self._told_why or "it offered no key")

    @property
    def idle_credentials(self) -> Credentials | None:
        """Whom to check for a ban, if it has no session that would be checked."""
        return None if self._running else Credentials(None, self._identity.key, self.address)

    def check_environment(self) -> None:
        """asyncssh keeps every variable that a client sends."""
        if any(channel.environment_bytes > MAX_ENVIRONMENT for channel in self.channels):
            self.disconnect(f"the environment variables take more than {MAX_ENVIRONMENT} bytes")

    def disconnect(self, why: str) -> None:
        self._told_why = why
        self._refuse(why)
        self._connection.disconnect(asyncssh.DISC_BY_APPLICATION, why)

    async def begin_auth(self, username: str) -> bool:
        self._name = username[:MAX_NAME]
        self._count_try()
        if self._refusal:
            self._banner(self._refusal)
            self._connection.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, self._refusal)
            return True
        if ban := await in_trio(self._background, self._address_ban, None):
            self._banner(ban)
            self.disconnect(ban)
            return True
        if self._invited_keys:
            # Those who get in read this too: a client with no key gives no later chance to tell it.
            self._banner("welcome. This arcade lets in only invited keys.")
            return True
        self._keyless |= username.lower() == GUEST  # for clients that try no method at all
        return username.lower() != GUEST

    def public_key_auth_supported(self) -> bool:
        return True

    async def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Refusing a key lets the client offer its next one.

        With invited keys, asyncssh asks only about a key that no line lets in.
        """
        text, logins = key_text(key), self._store.logins
        if self._invited_keys:
            if self._offered.get(fingerprint(text), "").startswith(UNPROVED):
                self._offered[fingerprint(text)] = "its line's options, such as from, refuse it"
            return False
        self._count_try()
        attempt = self._tries
        own = self._may_log_in and await in_trio(
            self._background, lambda: logins.could_be(username[:MAX_NAME], text), False
        )
        self._offered[fingerprint(text)] = UNPROVED if own else "it cannot have that name"
        if own and attempt == self._tries:
            self._key = username, text
        return own

    def kbdint_auth_supported(self) -> bool:
        return not self._invited_keys

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """Guests come in this way, and are asked nothing."""
        self._keyless = True
        return not (self._refusal or self._told_why or self._invited_keys)

    def auth_completed(self) -> None:
        self._logged_in, name = True, self._connection.get_extra_info("username")
        key = self._key[1] if self._key and self._key[0] == name and not self._keyless else None
        asyncssh_private.expect_service(self._connection, None)
        self._set_deadline("idle_seconds", UNUSED)
        if self._admission.closing:
            self._connection.close()
        else:
            self._background.start(self._identify, name[:MAX_NAME], key)

    def session_requested(self) -> Channel:
        if reason := self._admission.why_no_session(len(self.channels)):
            self._refuse(reason)
            raise asyncssh.ChannelOpenError(asyncssh.OPEN_RESOURCE_SHORTAGE, reason)
        tcp = self._connection.get_extra_info("socket")
        by_line = self._connection.check_key_permission("pty")
        by_certificate = self._connection.check_certificate_permission("pty")
        client = Client(tcp, self.address, self._share, self._reader, by_line and by_certificate)
        limits = self._store.limits
        channel = Channel(client, limits, self._start, self.channels.discard, self._refuse)
        self.channels.add(channel)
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
        lines, invited, attempt = None, self._invited_keys, self._tries
        if invited and offer and self._may_log_in:
            text, logins = key_text(offer.key), self._store.logins
            sponsors: Sponsors = await in_trio(self._background, lambda: logins.sponsors(text), {})
            try:
                lines = invited.lines_for(offer, username, sponsors)
                why = UNPROVED + ", or its certificate is not valid here" * bool(offer.authority)
            except UserError as error:
                why = str(error)
            self._offered[fingerprint(text)] = why
            if lines and attempt == self._tries:  # under another's name, it is a guest
                self._key, self._by_certificate = (username, text), bool(offer.authority)
        self._connection.set_authorized_keys(lines)

    def _log_refused_keys(self, otherwise: str) -> None:
        for key, why in list(self._offered.items())[:LOGGED_KEYS] or [("no key", otherwise)]:
            log.warning("refused %a from %s with %s: %a", self._name, self.address, key, why)

    def _banner(self, text: str) -> None:
        self._connection.send_auth_banner(f"{program.name()}: {text}\n")

    async def _address_ban(self) -> str | None:
        return (await self._store.logins.why_unwelcome([Credentials(address=self.address)]))[0]

    def _count_try(self) -> None:
        asyncssh_private.expect_service(self._connection, asyncssh_private.LOGIN_SERVICE)
        self._key, self._tries = None, self._tries + 1
        if self._tries > MAX_KEY_TRIES:
            self.disconnect(f"too many keys tried ({MAX_KEY_TRIES}): name yours with ssh -i")

    def _clear_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()

    def _set_deadline(self, limit: str, complaint: str) -> None:
        """A connection holds a place, so unless it is running a session, its time is limited."""
        self._clear_deadline()
        if not self._lost:
            seconds = self._store.limits[limit]
            self._deadline = asyncio.get_running_loop().call_later(
                seconds, self.disconnect, complaint.format(seconds)
            )

    def _refuse(self, what: str) -> Literal[False]:
        log.warning("refused %s: %a", self.address, what[:200])
        return False

    async def _identify(self, name: str, key: str | None) -> None:
        try:
            identity = await self._store.logins.identify(name, key)
            self._identity = identity._replace(by_certificate=self._by_certificate)
        except UserError as error:
            self._identity = Identity(None, f"You are a guest: {error}", key or "")
        finally:
            self._identified.set()
        player = self._identity.player
        if not player and not key and self._offered and name.lower() != GUEST:
            self._log_refused_keys("")
        how = f"by key, as {player.name!a}" if player else "as a guest"
        log.info(
            "login %a from %s %s%s",
            name,
            self.address,
            how,
            f" with {fingerprint(key)}" if key else "",
        )

    def _start(self, channel: Channel) -> None:
        async def serve() -> None:
            self._running += 1
            self._clear_deadline()
            try:
                await self._identified.wait()
                await self._serve(channel, self._identity)
            finally:
                self._running -= 1
                if not self._running:
                    self._set_deadline("idle_seconds", UNUSED)

        if self._admission.closing:
            self._connection.close()
        else:
            self._background.start(serve)
