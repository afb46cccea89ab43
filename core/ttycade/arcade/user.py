"""The person at one screen: who they are, and what the arcade remembers of them."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

import trio

from ttycade.config.settings import Changes, SettingPath, SettingValue
from ttycade.errors import UserError
from ttycade.gameplay.match_view import DrawElsewhere
from ttycade.gameplay.preferences import Preferences
from ttycade.rooms.live_game import LiveGame
from ttycade.runtime.session import Session
from ttycade.runtime.waking import Wakeup
from ttycade.runtime.workers import Workers
from ttycade.store.records import Player
from ttycade.store.store import Store
from ttycade.widgets.page import sentence

GAMES_TO_LEARN = 5  # a game's keys; its hints give way then


class User:
    def __init__(
        self,
        session: Session,
        store: Store,
        workers: Workers,
        preferences: Preferences,
        address: str = "local",
    ) -> None:
        self._session, self._store = session, store
        self.workers, self.preferences, self.address = workers, preferences, address
        self.player: Player | None = None
        self.usual_player: Player | None = None
        """Who is left after logging out: the Unix user, or nobody."""
        self.guest_name = "Guest"
        self.key = ""
        """The SSH key that their connection proved, if any."""
        self.draw_elsewhere: DrawElsewhere | None = None
        self.resuming_with: Callable[[str], AbstractContextManager[object]] = nullcontext
        """On a host, these two reach a client that may be `ttycade join`: see `JoinedClient`."""
        self.room: str | None = None
        self.watching: Callable[[], bool] = lambda: False
        self.notes: dict[str, str] = {}
        self.playing: LiveGame | None = None
        self.last_game: LiveGame | None = None
        self.on_change: Callable[[], None] = lambda: None
        """Called when they become somebody else, and when they start or leave a game."""
        self._unsaved: dict[str, dict[SettingPath, SettingValue]] = {}
        self._changed_settings = Wakeup()
        preferences.on_change = self._note_changes

    @property
    def account(self) -> str | None:
        return self.player.account if self.player else None

    @property
    def name(self) -> str:
        return self.player.name if self.player else self.guest_name

    @property
    def who(self) -> str:
        """Whose turn a worker's job takes."""
        return self.account or self.address

    @property
    def activity(self) -> str:
        if self.playing:
            return f"playing {self.playing.title}"
        return "in a room" if self.room else "watching" if self.watching() else "in the menus"

    async def idle_for(self, seconds: float) -> None:
        """Wait until so long has passed without a key. Somebody who watches is not idle."""
        await self._session.idle_for(seconds)
        while self.watching():
            await self._session.idle_for(seconds)

    async def become(self, player: Player | None) -> None:
        await self._save_settings()
        self.player, self.notes = player, {}
        self.preferences.use(await self._store.settings.load(self.account))
        self.on_change()
        if player:
            try:
                self.notes = await self._store.players.notes(player.account)
            except UserError as error:
                self._session.notify(sentence(error))

    def set_playing(self, game: LiveGame | None) -> None:
        self.playing, self.last_game = game, game or self.last_game
        self.on_change()

    def set_room(self, name: str | None) -> None:
        self.room = name
        self.on_change()

    def games_played(self, game: str) -> int:
        """Counted up to GAMES_TO_LEARN."""
        noted = self.notes.get(f"played {game}", "0")
        return int(noted) if noted.isdecimal() else 1  # once it was only "yes"

    def count_game(self, game: str) -> int:
        self.remember(f"played {game}", str(min(GAMES_TO_LEARN, self.games_played(game) + 1)))
        return self.games_played(game)

    def remember(self, name: str, value: str) -> None:
        """For a guest, only as long as they stay."""
        if self.notes.get(name) != value:
            self.notes[name] = value
            if self.account:
                self._store.players.remember(self.account, name, value)

    async def keep_settings(self) -> None:
        """Stores changes as they are made. If cancelled, it stores the last ones first."""
        try:
            while True:
                await self._changed_settings.wait()
                await self._save_settings()
        finally:
            await self._save_settings()

    def _note_changes(self, changes: Changes) -> None:
        if self.account:
            self._unsaved.setdefault(self.account, {}).update(changes)
            self._changed_settings.wake()

    async def _save_settings(self) -> None:
        while self._unsaved:
            try:
                with trio.CancelScope(shield=True):
                    await self._store.settings.save(*self._unsaved.popitem())
            except UserError as error:
                self._session.announce(sentence(f"not saved: {error}"), 8)
