"""A session that is running: who is in it, and how the host can reach it."""

from typing import NamedTuple

import trio

from ttycade.accounts import account_of
from ttycade.arcade.online.online_user import OnlineUser
from ttycade.host.ssh.channel import Channel
from ttycade.host.ssh.remote_terminal import RemoteTerminal
from ttycade.runtime.session import Session
from ttycade.store.records import GUEST, Credentials, Identity
from ttycade.store.ssh_keys import fingerprint
from ttycade.widgets.page import wrapped

LINE_SECONDS = 6.0
MAX_ANNOUNCEMENTS = 8  # waiting to be shown; more are dropped


class Interactive(NamedTuple):
    """What a session has if it draws screens."""

    terminal: RemoteTerminal
    session: Session
    user: OnlineUser


class OpenSession:
    def __init__(self, channel: Channel, identity: Identity) -> None:
        self.channel, self.identity, self.address = channel, identity, channel.client.address
        self.interactive: Interactive | None = None
        """None for a command that only prints."""
        self.command = ""
        self.scope, self.dismissal = trio.CancelScope(), ""
        self.ended = trio.Event()
        self._started = trio.current_time()
        self._idle_seconds, self._idle_timer = channel.limits["idle_seconds"], trio.CancelScope()
        self._announce, self._announcements = trio.open_memory_channel[str](MAX_ANNOUNCEMENTS)

    @property
    def account(self) -> str | None:
        player = self.interactive.user.player if self.interactive else self.identity.player
        return player.account if player else None

    @property
    def name(self) -> str:
        if self.interactive:
            return self.interactive.user.name
        return self.identity.player.name if self.identity.player else GUEST

    @property
    def _second_account(self) -> str | None:
        second = self.interactive.user.second_player() if self.interactive else None
        return second.account if second else None

    @property
    def seconds(self) -> int:
        return round(trio.current_time() - self._started)

    def credentials(self) -> list[Credentials]:
        """Whoever came in, and whoever they have logged in as since. All must be welcome."""
        first = self.identity.player.account if self.identity.player else None
        since = [] if self.account in (first, None) else [Credentials(self.account)]
        since += [Credentials(self._second_account)] if self._second_account else []
        return [Credentials(first, self.identity.key, self.address), *since]

    def matches(self, name_or_address: str) -> bool:
        names = self.account, account_of(self.name), self._second_account
        return account_of(name_or_address) in (*names, self.address)

    def dismiss(self, reason: str) -> None:
        self.dismissal = self.dismissal or reason
        if self.interactive:  # or a banned second player would come back with the kept seats
            self.interactive.user.sign_out_second()
        self.scope.cancel()

    def announce(self, text: str) -> bool:
        """Says whether it will be shown."""
        try:
            self._announce.send_nowait(text)
        except trio.WouldBlock:
            return False
        return self.interactive is not None

    def apply_limits(self) -> None:
        """The owner may have edited them."""
        if self.interactive:
            self.interactive.terminal.apply_limits()
        if (seconds := self.channel.limits["idle_seconds"]) != self._idle_seconds:
            self._idle_seconds = seconds
            self._idle_timer.cancel()

    async def dismiss_when_idle(self, user: OnlineUser) -> None:
        while not self.dismissal:
            with trio.CancelScope() as self._idle_timer:
                await user.idle_for(self._idle_seconds)
                saved = "; any game is saved" if self.account else ""
                self.dismiss(f"idle for {self._idle_seconds} s, so your session is closed{saved}")

    async def show_announcements(self, session: Session) -> None:
        """A line at a time, over whatever is on the screen. No key is taken from a game."""
        async for text in self._announcements:
            for line in wrapped([text], session.connection.size[0] - 2):
                session.announce(line, LINE_SECONDS)
                await trio.sleep(LINE_SECONDS)

    def status(self) -> dict[str, object]:
        row: dict[str, object] = {
            "name": self.name,
            "account": self.account,
            "address": self.address,
            "key": fingerprint(self.identity.key) if self.identity.key else None,
            "activity": f"running {self.command}",
            "room": None,
            "seconds": self.seconds,
            "idle_seconds": None,
            "round_trip_ms": None,
            "slowed": self.channel.client.share.slowed,
        }
        if self.interactive:
            _, session, user = self.interactive
            round_trip = session.display.round_trip
            row["activity"], row["room"] = user.activity, user.room and user.room.name
            row["idle_seconds"] = round(trio.current_time() - session.last_key_at)
            row["round_trip_ms"] = round(round_trip * 1000, 1) if round_trip else None
        return row
