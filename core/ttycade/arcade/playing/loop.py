"""The one loop of every room: a game, its results, and what the player chose there."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ttycade import lazy
from ttycade.arcade.playing.starts import Answer, Start
from ttycade.arcade.user import GAMES_TO_LEARN, User
from ttycade.engine.keymaps import key_label
from ttycade.gameplay.gameplay import Ending, Gameplay
from ttycade.gameplay.ghost import Ghost
from ttycade.gameplay.pause_menu import MenuOffers
from ttycade.rooms.live_game import LiveGame

with lazy.imports():
    from ttycade.arcade.editors import settings
    from ttycade.arcade.playing import results


class PlayLoop(ABC):
    """One user's games in one room. A subclass says where they come from: a keyboard, or a host."""

    def __init__(self, user: User) -> None:
        self._user, self._leaving = user, False

    async def run(self) -> None:
        while not self._leaving:
            await self._round()

    async def _round(self) -> None:
        if finished := await self._play_next():
            await self._follow(await self._show_results(*finished))

    @abstractmethod
    async def _play_next(self) -> tuple[LiveGame, Gameplay] | None:
        """Returns the game if they have played one to its end."""

    @abstractmethod
    async def _follow(self, choice: Start | Answer) -> None:
        """Do what they chose on the results."""

    async def _show_results(self, game: LiveGame, gameplay: Gameplay) -> Start | Answer:
        return await results.show(self._user, game, gameplay)

    def _gameplay(self, game: LiveGame, seats: Sequence[int], ghost: Ghost | None) -> Gameplay:
        """The game's screen. It lists the keys for a newcomer, and for two at one keyboard."""
        user, accounts, own = self._user, game.match.header.accounts, {}
        if (second := user.second_player()) and second.settings:
            own = {seat: second.settings for seat in seats if accounts[seat] == second.account}
        return Gameplay(
            user.session,
            user.preferences,
            game.ticker,
            seats,
            wins=game.wins,
            ghost=ghost,
            hints=len(seats) != 1 or user.games_played(game.match.spec.id) < GAMES_TO_LEARN,
            draw_elsewhere=user.draw_elsewhere,
            own_settings=own,
        )

    async def _take_part(self, game: LiveGame, gameplay: Gameplay, offers: MenuOffers) -> Ending:
        user = self._user
        if len(gameplay.seats) == 1 and user.count_game(game.match.spec.id) == 1:
            keys = gameplay.layouts[gameplay.seats[0]]["pause"]
            if key := "p" if "p" in keys else next(iter(keys), None):
                user.session.notify(f"New here? {key_label(key)} pauses, and has Help", 3)
        offers = offers._replace(settings=lambda: settings.show(user))
        user.set_playing(game)
        try:
            return await gameplay.run(offers, lambda: game.recording.disk_error)
        finally:
            user.set_playing(None)
