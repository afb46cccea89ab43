"""Other people on the host: the lobby, challenges, remote matches and watching."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial

import trio

from ttycade.arcade import starts
from ttycade.arcade.ending import show_results, wins_after
from ttycade.arcade.game_menu import GameChoice
from ttycade.arcade.playing import take_part
from ttycade.arcade.starts import NewGame, Start
from ttycade.arcade.user import User
from ttycade.engine import catalog, keymaps
from ttycade.errors import UserError
from ttycade.gameplay.drawing import base_view
from ttycade.gameplay.gameplay import SILENT_SECONDS, Gameplay
from ttycade.gameplay.pause_menu import MenuOffers
from ttycade.gameplay.watching import watch_match
from ttycade.match.match import COUNTDOWN_SECONDS
from ttycade.match.messages import Forfeit, Reconnect
from ttycade.rooms.lobby import Changed, LiveGame, Lobby, NewMatch, Notice, Offer, SignedInElsewhere
from ttycade.runtime.session import Session
from ttycade.store.store import Store
from ttycade.widgets.choices import Item, Pick
from ttycade.widgets.dialog import Dialog, confirm, explained
from ttycade.widgets.listing import Column, Listing
from ttycade.widgets.menu import Menu

Row = Offer | int | None
"""An offer, a member, or the row that opens a table."""

COLUMNS = (Column("Who", 17), Column("What", 40), Column("Enter", 10))
HINTS = (("move", "↑ ↓"), ("choose", "Enter"), ("challenge", "C"), ("back", "Esc"))
NOTICE_SECONDS = 8
LISTEN_SECONDS = 0.1


class LobbyScreens:
    """One session's side of the lobby. Use it inside `present`, with `read_messages` running."""

    def __init__(self, session: Session, store: Store, user: User, lobby: Lobby) -> None:
        self._session, self._store, self._user, self._lobby = session, store, user, lobby
        self._on_change: Callable[[], None] = lambda: None
        self._signed_in: str | None = None

    @contextlib.contextmanager
    def present(self) -> Iterator[None]:
        user, lobby = self._user, self._lobby
        self._id, self._messages = lobby.join()
        user.guest_name = lobby.members[self._id].name
        user.on_change = lambda: lobby.describe(self._id, user.name, user.account, user.playing)
        try:
            yield
        finally:
            lobby.leave(self._id)

    async def read_messages(self) -> None:
        async for message in self._messages:
            match message:
                case Changed():
                    self._on_change()
                case Notice(text, urgent=True):
                    self._session.announce(text, NOTICE_SECONDS)
                    self._user.preferences.speaker.effect("highlight")
                case Notice(text):
                    self._session.announce(text)
                case SignedInElsewhere() if await self._link_has_died():
                    self._session.quit()
                case SignedInElsewhere():
                    self._lobby.still_here(self._id)

    async def sign_in(self) -> LiveGame | None:
        """Take over from this player's dead sessions. Returns the match that waits for them."""
        if (account := self._user.account) and account != self._signed_in:
            await self._lobby.take_over(self._id)
        self._signed_in = account
        return self._lobby.seat_kept_for(self._id)

    async def browse(self) -> Start | None:
        """Returns a game to play alone, or None to go back."""
        lobby = self._lobby
        selected: Row = next(iter(lobby.offers_for(self._id)), None)
        while True:
            others = [member for member in lobby.members if member != self._id]
            rows: list[Row] = [None, *lobby.offers_for(self._id), *others]
            cells = {row: self._cells(row) for row in rows}
            scene = Listing(
                f"Lobby: {len(lobby.members)} online",
                COLUMNS,
                rows,
                cells.__getitem__,
                hints=HINTS,
                commands={"c": "challenge"},
                index=rows.index(selected) if selected in rows else 0,
            )
            self._on_change = partial(scene.finish, "changed")
            with lobby.browsing(self._id):
                command = await self._session.show(scene)
            selected = scene.selected
            if command == "back":
                return None
            if command in ("choose", "challenge"):
                async with explained(self._session):
                    if start := await self.play(await self._act(selected, command)):
                        return start

    async def play(self, game: LiveGame | None) -> Start | None:
        """A remote match and any rematches. Returns a game to play alone, if one was taken over."""
        session, user, lobby = self._session, self._user, self._lobby
        while game:
            seat, match = game.members.index(self._id), game.ticker.match
            game.ticker.send(Reconnect(seat))
            session.announce(f"You are on the {('left', 'right')[seat]}", COUNTDOWN_SECONDS)
            gameplay = Gameplay(session, user.preferences, game.ticker, [seat], wins=game.wins)
            try:
                await take_part(session, user, game, gameplay, MenuOffers())
            finally:
                if session.left_on_purpose:
                    game.ticker.send(Forfeit(seat))
            answer = await show_results(session, self._store, user, game, gameplay, None)
            if not isinstance(answer, str):
                return answer
            rival = game.members[1 - seat]
            if answer == "leave":
                for theirs in lobby.offers_for(self._id):
                    if theirs.by == rival and theirs.to == self._id:
                        lobby.decline(theirs)
                return None
            options = starts.shared_options(match.spec, match.header.setup)
            own = starts.entrant(user, match.spec)
            rematch = NewMatch(match.spec.id, options, own, seat, wins_after(game))
            offer = Offer(self._id, rematch, "a rematch", rival)
            name = match.header.names[1 - seat]
            game = await self._propose(offer, name, f"{user.name} wants a rematch")
        return None

    async def continue_match(self, replay: str, title: str, rival: str) -> Start | None:
        """It takes both players to go on with a remote match."""
        offer = Offer(self._id, replay, f"your unfinished {title}", rival)
        return await self.play(await self._propose(offer, rival))

    async def _propose(self, offer: Offer, whom: str, notice: str = "") -> LiveGame | None:
        """Wait for an answer. Returns None if the offerer gives up first."""
        lobby = self._lobby
        await self._store.games.make_room(self._user.account)
        # No waiting from here until the offer is out, or two offers could cross.
        if theirs := lobby.crossing(offer):
            return await self._accept(theirs)
        if isinstance(offer.to, int) and offer.to not in lobby.members:
            raise UserError(f"{whom} has left: find somebody else in the lobby")
        title = offer.title[:1].upper() + offer.title[1:]
        dialog = Dialog(title, [Item(None, "Cancel")], [f"Waiting for {whom}…"])

        async def wait() -> None:
            await offer.answered.wait()
            dialog.finish(Pick(None))

        lobby.publish(
            offer, notice or f"{self._user.name} challenges you to {offer.title}: see Lobby"
        )
        try:
            await self._session.show(dialog, wait)
        finally:
            given_up = lobby.cancel(offer)
        if given_up:
            return None
        await offer.answered.wait()
        if offer.accepted is None:
            raise UserError(f"{whom} is not playing: try somebody else")
        return offer.accepted

    async def _act(self, row: Row, command: str) -> LiveGame | None:
        session, members = self._session, self._lobby.members
        if isinstance(row, Offer) and row.by in members:
            question = f"{members[row.by].name} challenges you to {row.title}."
            if row.to and not await confirm(
                session, "Challenge", question, "Accept", "Decline", safe=True
            ):
                self._lobby.decline(row)
                return None
            await self._store.games.make_room(self._user.account)
            return await self._accept(row)
        if isinstance(row, Offer) or (row and row not in members):
            return None
        if row and (playing := members[row].playing) and command == "choose":
            await self._watch(playing)
            return None
        whom = members[row].name if row else "somebody to join"
        if not (game := await self._choose_game(f"Challenge {whom}" if row else "Open a table")):
            return None
        words = [str(value) for value in game.options.values() if not str(value).isdigit()]
        match = NewMatch(game.spec.id, game.options, starts.entrant(self._user, game.spec))
        return await self._propose(
            Offer(self._id, match, " ".join([game.spec.title, *words]), row), whom
        )

    async def _accept(self, offer: Offer) -> LiveGame:
        store, new = self._store, offer.match
        if not self._lobby.withdraw(offer):
            raise UserError("that offer has gone: choose another")
        try:
            if isinstance(new, str):
                recording, wins = await store.games.resume(new), tuple[int, ...]()
                side = 1 - recording.recorder.header.accounts.index(self._user.account)
            else:
                spec, side, wins = catalog.find(new.game), new.side, new.wins
                entrants = [starts.entrant(self._user, spec)]
                entrants.insert(side, new.offerer)
                header = starts.new_header(entrants, NewGame(spec, 2, new.options))
                recording = await store.games.start(spec, header)
            offer.accepted = game = starts.live_game(self._user, recording, wins, remote=True)
            game.members = [self._id, offer.by] if side else [offer.by, self._id]
            self._lobby.run_match(game, recording.close)
            return game
        finally:
            offer.answered.set()

    async def _choose_game(self, title: str) -> NewGame | None:
        user, pick = self._user, Pick(None)
        choices = [GameChoice(user, spec, remote=True) for spec in catalog.games()]
        choices = [choice for choice in choices if choice.values("mode")]
        at = next((i for i, c in enumerate(choices) if c.spec.id == user.notes.get("game")), 0)
        while True:
            choice = choices[at]
            game = Item("game", "Game", choice.spec.title, adjustable=True)
            aside = {
                name: keymaps.hints(choice.spec, keys) for name, keys in choice.layouts().items()
            }
            menu = Menu(title, [Item("go", title), game, *choice.items()], pick.id, aside=aside)
            pick = await self._session.show(menu)
            if pick.id in (None, "go"):
                return choice.new_game() if pick.id else None
            if pick.id == "game":
                at = (at + pick.step) % len(choices)
            else:
                choice.step(pick.id, pick.step)

    async def _watch(self, game: LiveGame) -> None:
        header, keys = game.ticker.match.header, [(("watching", ""), ("leave", "Esc"))]
        await self._store.games.require_watchable(header, self._user.account)
        base = base_view(self._user.preferences.settings, header.names, keys, game.wins)
        await watch_match(self._session, game.ticker, base)

    def _cells(self, row: Row) -> tuple[str, str, str]:
        if row is None:
            return "Open a table", "for anybody to join", ""
        if isinstance(row, Offer):
            wish = "challenges you to" if row.to else "has a table open for"
            return (
                self._lobby.members[row.by].name,
                f"{wish} {row.title}",
                "answer" if row.to else "join",
            )
        member = self._lobby.members[row]
        if member.playing is None:
            return member.name, "is in the menus", "challenge"
        match = member.playing.ticker.match
        return member.name, f"is playing {match.spec.title} {match.header.setup.mode}", "watch"

    async def _link_has_died(self) -> bool:
        """A player can be back before the silence is long enough to tell. In a game, wait."""
        since, connection = trio.current_time(), self._session.connection
        while (silence := connection.silence() or 0) < SILENT_SECONDS:
            if not self._user.playing or silence <= trio.current_time() - since:
                return False
            await trio.sleep(LISTEN_SECONDS)
        return True
