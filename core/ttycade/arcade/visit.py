"""One person's stay in the arcade: who they are, and how they like things."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar

import trio

from ttycade.arcade.services import Services
from ttycade.arcade.speaker import Speaker
from ttycade.config import editing
from ttycade.config.settings import SettingPath, Settings, SettingValue
from ttycade.errors import UserError
from ttycade.graphics.widgets import sentence
from ttycade.runtime.scene import Scene
from ttycade.runtime.session import Session
from ttycade.store import players
from ttycade.store.players import Player

if TYPE_CHECKING:
    from ttycade.arcade.lobby import Lobby
    from ttycade.arcade.table import Table
    from ttycade.sound import Jukebox

T = TypeVar("T")
MUTE_KEY = "f2"
SILENT_SECONDS = 2.5  # a live link answers every second


class Visit:
    def __init__(
        self,
        services: Services,
        session: Session,
        *,
        address: str = "local",
        lobby: "Lobby | None" = None,
        jukebox: "Jukebox | None" = None,
    ) -> None:
        self.services, self.session, self.address, self.lobby = services, session, address, lobby
        self.speaker = Speaker(jukebox, session.bell)
        self.player: Player | None = None
        self.usual_player: Player | None = None
        """Who is left after logging out: the Unix user, or nobody."""
        self.guest_name = "Guest"
        self.settings = Settings()
        self.notes: dict[str, str] = {}
        self.table: Table | None = None
        self.last_game: tuple[str, bool] | None = None
        """The latest replay, and whether that game is over."""
        self.dismissed_because: str | None = None
        self._unsaved: dict[str, dict[SettingPath, SettingValue]] = {}
        self._said: set[str] = set()
        session.hotkeys[MUTE_KEY] = self.toggle_sound
        self._adopt(services.config.settings(None))

    @property
    def account(self) -> str | None:
        return self.player.account if self.player else None

    @property
    def name(self) -> str:
        return self.player.name if self.player else self.guest_name

    @property
    def link_is_silent(self) -> bool:
        return (self.session.connection.silence() or 0) >= SILENT_SECONDS

    async def show(self, scene: Scene[T]) -> T:
        return await self.session.show(scene)

    async def show_with_every_key(self, scene: Scene[T]) -> T:
        """For a scene that has its own meaning for the hotkeys."""
        hotkeys, self.session.hotkeys = self.session.hotkeys, {}
        try:
            return await self.show(scene)
        finally:
            self.session.hotkeys = hotkeys

    async def become(self, player: Player | None) -> None:
        if self.player or self.services.hosted:  # otherwise it has only just been read
            async with self.services.editing:
                await self.services.reload_config()
        self.player, self.notes = player, {}
        self._adopt(self.services.config.settings(self.account))
        if self.lobby:
            await self.lobby.identified(self)
        if player:
            try:
                self.notes = await self.services.read(players.notes, player.account)
            except UserError as error:
                self.session.notify(sentence(error))

    def sit_at(self, table: "Table | None") -> None:
        self.table = table
        if self.lobby:
            self.lobby.changed()

    def dismiss(self, because: str) -> None:
        self.dismissed_because = because
        self.session.quit()

    def remember(self, name: str, value: str) -> None:
        """For a guest, only as long as the visit lasts."""
        if self.notes.get(name) != value:
            self.notes[name] = value
            if self.account:
                self.services.start(self.services.write, players.note, self.account, name, value)

    def say_once(self, text: str, seconds: float = 6.0) -> None:
        if text not in self._said:
            self._said.add(text)
            self.session.notify(text, seconds)

    def change_settings(self, changes: Mapping[SettingPath, SettingValue]) -> None:
        """They apply at once, and are stored in the background."""
        self._adopt(self.settings.changed(changes))
        if self.account:
            waiting = self._unsaved.get(self.account)
            self._unsaved[self.account] = {**(waiting or {}), **changes}
            if waiting is None:
                self.services.start(self._store, self.account)

    def toggle_sound(self) -> None:
        name = self.speaker.setting
        value = "off" if self.settings.on(name) else "on"
        self.change_settings({(name,): value})
        self.session.announce(f"{name.capitalize()} {value}")

    async def _store(self, account: str) -> None:
        services, path = self.services, self.services.paths.config
        try:
            with trio.CancelScope(shield=True):  # quitting straight after a change keeps it
                async with services.editing:
                    changes = self._unsaved.pop(account)
                    await services.workers.compute(editing.save, path, account, changes)
        except UserError as error:
            cause = str(error).replace(str(path), path.name)
            self.session.announce(sentence(f"not saved: {cause}"), 8)

    def _adopt(self, settings: Settings) -> None:
        self.settings = settings
        self.session.set_look(settings.get("theme"), ascii=settings.on("ascii"))
        self.speaker.switch(settings.on(self.speaker.setting))
