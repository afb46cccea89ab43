"""The person at one terminal. Every screen takes this one object."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self, TypeVar

import trio

from ttycade.config.settings import Changes, SettingPath, Settings, SettingValue
from ttycade.errors import UserError
from ttycade.gameplay.match_view import DrawElsewhere
from ttycade.gameplay.preferences import Preferences, SoundOutput
from ttycade.rooms.keyboard_series import KeyboardSeries
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.room import Entrant
from ttycade.runtime.scene import Scene
from ttycade.runtime.session import Session, Task
from ttycade.runtime.waking import Wakeup
from ttycade.runtime.workers import PoolName
from ttycade.store.records import Player
from ttycade.store.store import Store
from ttycade.widgets.page import sentence

T = TypeVar("T")
Screens = Callable[["User"], Awaitable[object]]
GAMES_TO_LEARN = 5  # after so many, a player knows a game's keys and needs no hints


class User:
    """Their terminal, who they are signed in as, their settings, and the store of their games.

    On a host it is an `OnlineUser`.
    """

    address = "local"
    key = ""
    """The SSH key that their connection proved, if any."""
    by_certificate = False
    draw_elsewhere: DrawElsewhere | None = None

    def __init__(
        self,
        session: Session,
        store: Store,
        jukebox: SoundOutput | None = None,
        usual_player: Player | None = None,
        guest_name: str = "Guest",
    ) -> None:
        """`usual_player` is who they are after logging out: the Unix user, or else a guest."""
        self.session, self.store = session, store
        self.usual_player, self.guest_name = usual_player, guest_name
        self.preferences = Preferences(session, store.config.settings(None), jukebox, self._to_save)
        self.brought: Changes = {}
        """The settings of their own machine, if they have come with `join`."""
        self.player: Player | None = None
        self.notes: dict[str, str] = {}
        """What the menus remember of them, such as their last choices."""
        self.playing: LiveGame | None = None
        self.last_game: LiveGame | None = None
        self.beside: Entrant | None = None
        """The second player who has signed in for games at this keyboard."""
        self.last_series: KeyboardSeries | None = None
        self._unsaved: dict[str, dict[SettingPath, SettingValue]] = {}
        self._changed_settings = Wakeup()

    @property
    def account(self) -> str | None:
        return self.player.account if self.player else None

    @property
    def name(self) -> str:
        return self.player.name if self.player else self.guest_name

    @property
    def settings(self) -> Settings:
        return self.preferences.settings

    async def run(
        self, player: Player | None, screens: Callable[[Self], Awaitable[object]]
    ) -> None:
        """Sign in as `player`, or as a guest, and show `screens`. The session must be running.

        If it is cancelled, their last changes to the settings are still saved.
        """
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._keep_settings)
            await self.become(player)
            try:
                await screens(self)
            finally:
                self._mark_seen()
            nursery.cancel_scope.cancel()

    async def show(self, scene: Scene[T], *beside: Task) -> T:
        return await self.session.show(scene, *beside)

    async def compute(
        self, function: Callable[..., T], *arguments: Any, pool: PoolName = "prompt"
    ) -> T:
        """Call it in a worker process, out of this person's share of the workers."""
        who = self.account or self.address
        return await self.store.workers.compute(function, *arguments, who=who, pool=pool)

    async def become(self, player: Player | None) -> None:
        await self._save_settings()
        self._mark_seen()  # whoever they were
        self.player, self.notes = player, {}
        self.beside = self.last_series = None
        self.preferences.use(await self.store.settings.load(self.account, self.brought))
        self._tell_others()
        if player:
            try:
                self.notes = await self.store.players.notes(player.account)
            except UserError as error:
                self.session.notify(sentence(error))
        self._mark_seen()

    def set_playing(self, game: LiveGame | None) -> None:
        self.playing, self.last_game = game, game or self.last_game
        self._tell_others()

    def resuming_with(self, ticket: str) -> AbstractContextManager[object]:
        """If a host's link drops in this block, `ttycade join` comes back with `resume TICKET`."""
        return nullcontext()

    def second_player(self) -> Entrant | None:
        """Whoever has signed in to play beside them."""
        return self.beside

    def sign_out_second(self) -> None:
        self.beside = None

    def games_played(self, game: str) -> int:
        """Counted up to GAMES_TO_LEARN."""
        noted = self.notes.get(f"played {game}", "0")
        return int(noted) if noted.isdecimal() else 1  # once it was only "yes"

    def count_game(self, game: str) -> int:
        self.remember(f"played {game}", str(min(GAMES_TO_LEARN, self.games_played(game) + 1)))
        return self.games_played(game)

    def remember(self, name: str, value: str) -> None:
        """Keep a note. A guest's lasts only as long as they stay."""
        if self.notes.get(name) != value:
            self.notes[name] = value
            if self.account:
                self.store.players.remember(self.account, name, value)

    def _mark_seen(self) -> None:
        if self.account:
            self.store.players.mark_seen(self.account)

    def _tell_others(self) -> None:
        """Their name or activity has changed, which matters only on a host."""

    async def _keep_settings(self) -> None:
        try:
            while True:
                await self._changed_settings.wait()
                await self._save_settings()
        finally:
            await self._save_settings()

    def _to_save(self, changes: Changes) -> None:
        if self.account:
            self._unsaved.setdefault(self.account, {}).update(changes)
            self._changed_settings.wake()

    async def _save_settings(self) -> None:
        while self._unsaved:
            try:
                with trio.CancelScope(shield=True):
                    await self.store.settings.save(*self._unsaved.popitem())
            except UserError as error:
                self.session.announce(sentence(f"not saved: {error}"), 8)
