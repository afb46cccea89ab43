"""Running what a client has asked for, on one channel."""

import contextlib
import time
import zlib
from collections.abc import AsyncIterator
from functools import partial

import click
import trio

from ttycade.arcade.menus import account
from ttycade.arcade.online.online_user import OnlineUser
from ttycade.arcade.user import Screens
from ttycade.config import brought
from ttycade.engine import program
from ttycade.errors import UserError, leaves
from ttycade.graphics.text import printable
from ttycade.host.fairness.admission import origin
from ttycade.host.open_session import Interactive, OpenSession
from ttycade.host.ssh.channel import Channel
from ttycade.host.ssh.remote_terminal import RemoteSession, RemoteTerminal
from ttycade.remote.commands import Draws, help_text, parse
from ttycade.rooms.lobby import Lobby
from ttycade.rooms.members import TICKET
from ttycade.runtime.background import log
from ttycade.store.records import Identity
from ttycade.store.ssh_keys import fingerprint
from ttycade.store.store import Store
from ttycade.widgets.dialog import tell

MOTD_NOTE = "message of the day"
OWNER_SAYS = "From the host's owner: "  # longer than any name, so that no player's notice starts so


class Sessions:
    def __init__(self, store: Store, lobby: Lobby) -> None:
        self._store, self._lobby = store, lobby
        self.open: list[OpenSession] = []
        self.closing = False

    async def serve(self, channel: Channel, identity: Identity) -> None:
        """Run one session. However it ends, the client gets a status, and the log a reason."""
        self.open.append(opened := OpenSession(channel, identity))
        status, message, usage = 1, "", ""
        try:
            with opened.scope:
                await self._run(opened)
            status, message = (1, opened.dismissal) if opened.dismissal else (0, "")
        except click.UsageError as error:
            channel.refuse(TICKET.sub("TICKET", f"the command {channel.command}"))
            status, message = 2, TICKET.sub("TICKET", error.format_message())[:200]
            usage = "\n" + help_text()
        except Exception as error:
            message = _explained(error, opened.address)
        finally:
            if self.closing:  # an answer that was cut short must not pass for a whole one
                status, message = 0 if opened.interactive else 1, _farewell(opened)
            reason = message or ("the connection closed" if channel.closed else "finished")
            log.info(
                "logout %a from %s after %d s: %a",
                *(opened.name, opened.address, opened.seconds, reason[:200]),
            )
            if message:
                channel.print_error(f"{program.name()}: {printable(message)}{usage}")
            channel.exit(status)
            self.open.remove(opened)
            opened.ended.set()

    def announce(self, text: str) -> int:
        """The owner's words, on every screen and in every chat. Returns how many will see them."""
        log.info("say %a", text)
        self._lobby.announce(text)
        return sum(opened.announce(f"{OWNER_SAYS}{text}") for opened in self.open)

    async def read_notice_board(self) -> None:
        await self._lobby.chat.read()
        self._lobby.changed()

    async def _run(self, opened: OpenSession) -> None:
        store, channel, who = self._store, opened.channel, opened.account
        command, parameters = parse(channel.command)
        opened.command = command.name
        # A connection can open sessions long after it logged in.
        for reason in filter(None, await store.logins.why_unwelcome(opened.credentials())):
            key = fingerprint(opened.identity.key) if opened.identity.key else "no key"
            log.warning("refused %a from %s with %s: %a", opened.name, opened.address, key, reason)
            raise UserError(reason)
        if isinstance(command, Draws):
            await self._show(opened, command.screens()(**parameters), greet=command.greets)
        elif store.config.require_login and not who:
            raise UserError("this host requires a login: connect with your SSH key")
        elif command.binary and channel.term is not None:
            raise UserError(f"a {command.name} is binary: leave out -t, and redirect it to a file")
        else:
            await self._send(channel, command.output()(store, who, **parameters))

    async def _send(self, channel: Channel, chunks: AsyncIterator[str | bytes]) -> None:
        """The next chunk is made only once the client has taken the last."""
        async for chunk in chunks:
            channel.write(channel.encoded(chunk) if isinstance(chunk, str) else chunk)
            with trio.move_on_after(self._store.limits["idle_seconds"]) as stall:
                await channel.drain()
            if stall.cancelled_caught:
                raise UserError("the download stalled: try again")
            if channel.closed:
                return
            await trio.sleep(channel.client.share.wait)

    async def _show(self, opened: OpenSession, run: Screens, *, greet: bool) -> None:
        identity, terminal = opened.identity, RemoteTerminal(opened.channel)
        session = RemoteSession(terminal)
        user = OnlineUser(session, self._store, self._lobby, origin(opened.address), identity.key)
        user.by_certificate = identity.by_certificate
        user.brought = brought.from_environment(opened.channel.environment)
        terminal.on_limit = session.notify_once
        terminal.resized()

        async def stay(user: OnlineUser) -> None:
            opened.interactive = Interactive(terminal, session, user)
            # Somebody who is back after a drop has no time for a question.
            if identity.holders and (greet or identity.holders != (identity.player,)):
                await account.choose_player(user, identity)
            if greet:
                await _show_motd(user)
            if identity.greeting:
                session.notify(identity.greeting, 6)
            if await account.require_login(user):
                await run(user)

        await session.run(
            partial(user.run, identity.player, stay),
            partial(opened.dismiss_when_idle, user),
            partial(opened.show_announcements, session),
        )


async def _show_motd(user: OnlineUser) -> None:
    """It takes a key to dismiss, so a player sees the same words only once a day."""
    with contextlib.suppress(UserError):
        text = await user.store.players.motd()
        seen = f"{time.strftime('%Y-%m-%d')} {zlib.crc32(text.encode())}"
        if text and user.notes.get(MOTD_NOTE) != seen:
            await tell(user.session, "Message of the day", *text.split("\n"))
            user.remember(MOTD_NOTE, seen)


def _explained(error: Exception, address: str) -> str:
    errors = leaves(error)
    if all(isinstance(leaf, UserError) for leaf in errors):
        return str(errors[0])
    log.error("crash in a session from %s", address, exc_info=error)
    return "your session has crashed; any game is saved: please tell the host"


def _farewell(opened: OpenSession) -> str:
    if opened.interactive and opened.account:
        return "the host is shutting down; any game is saved: come back soon, and choose Continue"
    return "the host is shutting down: come back soon"
