"""Running what a client has asked for, on one channel."""

import contextlib
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

import click
import trio

from ttycade.arcade import account, home, playing
from ttycade.arcade.lobby import LobbyScreens
from ttycade.arcade.starts import NewGame
from ttycade.arcade.user import User
from ttycade.command_options import checked_game
from ttycade.engine import catalog
from ttycade.errors import UserError, leaves
from ttycade.gameplay.preferences import Preferences
from ttycade.graphics.text import printable
from ttycade.host.channel import Channel
from ttycade.host.commands import HELP, parse
from ttycade.host.remote_terminal import RemoteTerminal
from ttycade.rooms.lobby import Lobby
from ttycade.runtime.background import log
from ttycade.runtime.session import Session
from ttycade.runtime.workers import Workers
from ttycade.store.records import Identity, Visitor
from ttycade.store.store import Store


class Sessions:
    def __init__(self, store: Store, workers: Workers, lobby: Lobby) -> None:
        self._store, self._workers, self._lobby = store, workers, lobby
        self._users: dict[Session, User] = {}
        self._dismissed: dict[Session, str] = {}
        self.closing = False

    async def attend(self, channel: Channel, identity: Identity, address: str) -> None:
        """Run one session. However it ends, the client gets a status."""
        status = 1
        try:
            await self._run(channel, identity, address)
            status = 0
        except click.UsageError as error:
            channel.refuse(f"the command {channel.command}")
            channel.print(f"ttycade: {printable(error.format_message()[:200])}\n{HELP}", error=True)
            status = 2
        except Exception as error:
            errors = leaves(error)
            if all(isinstance(leaf, UserError) for leaf in errors):
                channel.refuse(message := str(errors[0]))
            else:
                log.exception("crash in a session from %s", address)
                message = "your session has crashed; any game is saved: please tell the host"
            channel.print(f"ttycade: {printable(message)}", error=True)
        finally:
            if self.closing:
                channel.print("ttycade: the host is shutting down; any game is saved", error=True)
            channel.exit(0 if self.closing else status)

    async def dismiss_unwelcome(self) -> None:
        """Notice what `ttycade admin` has done from another process."""
        known = {session: user for session, user in self._users.items() if user.account}
        visitors = [Visitor(user.account) for user in known.values()]
        with contextlib.suppress(UserError):
            reasons = await self._store.players.why_unwelcome(visitors) if known else []
            for session, reason in zip(known, reasons, strict=True):
                if reason and session in self._users:
                    self._dismiss(session, "the host has banned or removed you")

    async def _run(self, channel: Channel, identity: Identity, address: str) -> None:
        store, who = self._store, identity.player and identity.player.account
        name, parameters = parse(channel.command)
        # A connection can open sessions long after it logged in.
        if reason := (await store.players.why_unwelcome([Visitor(who, identity.key)]))[0]:
            raise UserError(reason)
        if name in ("scores", "replay") and store.config.require_login and not who:
            raise UserError("this host requires a login: connect with your SSH key")
        if name == "scores":
            game = parameters.pop("game")
            game = game and catalog.find(game).id
            async for text in store.scores.report(game, **parameters, account=who):
                channel.print(text.removesuffix("\n"))
        elif name == "replay":
            await self._send_file(channel, store.games.download(parameters["replay"], who))
        else:
            await self._play(channel, identity, address, _game(**parameters) if name else None)

    async def _send_file(self, channel: Channel, chunks: AsyncIterator[bytes]) -> None:
        if channel.term is not None:
            raise UserError("a replay is binary: leave out -t, and redirect it to a file")
        with trio.move_on_after(self._store.limits["idle_seconds"]):
            async for chunk in chunks:
                channel.write(chunk)
                await channel.drain()
            return
        raise UserError("the download stalled: try again")

    async def _play(
        self, channel: Channel, identity: Identity, address: str, game: NewGame | None
    ) -> None:
        store, terminal = self._store, RemoteTerminal(channel)
        session = Session(terminal)
        preferences = Preferences(session, store.config.settings(None), None)
        self._users[session] = user = User(session, store, self._workers, preferences, address)
        lobby = LobbyScreens(session, store, user, self._lobby)
        terminal.on_limit = session.notify_once
        terminal.resized()

        async def stay() -> None:
            await user.become(identity.player)
            if identity.greeting:
                session.notify(identity.greeting, 6)
            if store.config.require_login and not await account.require_login(session, store, user):
                return
            if game:
                await lobby.sign_in()
                await playing.play(session, store, user, game)
            else:
                await home.arcade(session, store, user, lobby)

        try:
            with lobby.present():
                idle = partial(self._dismiss_when_idle, session)
                await session.run(stay, lobby.read_messages, user.keep_settings, idle)
        finally:
            del self._users[session]
            reason = self._dismissed.pop(session, None)
        if reason:
            raise UserError(reason)

    async def _dismiss_when_idle(self, session: Session) -> None:
        seconds = self._store.limits["idle_seconds"]
        await session.idle_for(seconds)
        self._dismiss(
            session, f"idle for {seconds} s, so your session is closed; any game is saved"
        )

    def _dismiss(self, session: Session, reason: str) -> None:
        self._dismissed[session] = reason
        session.quit()


def _game(daily: bool, **request: Any) -> NewGame:
    spec, setup, options = checked_game(**request, daily=daily)
    return NewGame(spec, setup.players, options, request["seed"], request["bot"], daily=daily)
