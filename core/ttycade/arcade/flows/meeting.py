"""Other people on the host: the lobby, challenges, remote matches and watching."""

from functools import partial

import trio

from ttycade.arcade.choices import Item, Pick
from ttycade.arcade.flows import seating
from ttycade.arcade.flows.common import confirm, explained
from ttycade.arcade.flows.ending import show_results, tally_after
from ttycade.arcade.flows.game_menu import GameChoice
from ttycade.arcade.flows.sitting import Sitting
from ttycade.arcade.live_view import LiveView
from ttycade.arcade.lobby import Lobby, Offer
from ttycade.arcade.referee import RemoteSeat
from ttycade.arcade.scenes.dialog import Dialog
from ttycade.arcade.scenes.listing import Column, Listing
from ttycade.arcade.scenes.menu import Menu
from ttycade.arcade.scenes.watch import Watch
from ttycade.arcade.stage import stage_for
from ttycade.arcade.starts import Continue, NewGame, Start
from ttycade.arcade.table import Table
from ttycade.arcade.visit import Visit
from ttycade.engine import catalog, keymaps
from ttycade.errors import UserError
from ttycade.runtime.match import COUNTDOWN_SECONDS
from ttycade.store import access

Row = Offer | Visit | None
"""None is the row that opens a table."""

COLUMNS = (Column("Who", 17), Column("What", 40), Column("Enter", 10))
HINTS = (("move", "↑ ↓"), ("choose", "Enter"), ("challenge", "C"), ("back", "Esc"))


async def browse(visit: Visit, lobby: Lobby) -> Start | None:
    """Returns a game to play alone, or None to go back."""
    selected: Row = next((offer for offer in lobby.offers if offer.is_for(visit)), None)
    while True:
        others = [other for other in lobby.visits if other is not visit]
        rows: list[Row] = [None, *(offer for offer in lobby.offers if offer.is_for(visit)), *others]
        scene = Listing(
            visit.session,
            f"Lobby: {len(lobby.visits)} online",
            COLUMNS,
            rows,
            _cells,
            hints=HINTS,
            commands={"c": "challenge"},
            index=rows.index(selected) if selected in rows else 0,
        )
        with lobby.listening(partial(scene.finish, "changed")):
            command = await visit.show(scene)
        selected = scene.selected
        if command == "back":
            return None
        if command in ("choose", "challenge"):
            async with explained(visit):
                seat = await _act(visit, lobby, selected, command)
                if seat and (start := await play(visit, lobby, seat)):
                    return start


async def play(visit: Visit, lobby: Lobby, seat: RemoteSeat | None) -> Start | None:
    """A remote match, and any rematches. Returns a game to play alone, if one was taken over."""
    while seat:
        seat.take(visit)
        visit.session.announce(f"You are on the {('left', 'right')[seat.seat]}", COUNTDOWN_SECONDS)
        await (sitting := Sitting(visit, seat)).run()
        if not isinstance(answer := await show_results(sitting), str):
            return answer
        rival = seat.other.occupant
        if answer == "leave":
            for theirs in [o for o in lobby.offers if o.by is rival and o.to is visit]:
                lobby.decline(theirs)
            return None
        if not isinstance(rival, Visit):
            raise UserError(f"{seat.other.name} has left: find somebody else in the lobby")
        again, tally = seating.again(seat.table), tally_after(seat.table)
        notice = f"{visit.name} wants a rematch"
        seat = await propose(
            lobby, Offer(visit, again, "a rematch", rival, tally, seat.seat, notice)
        )
    return None


async def propose(lobby: Lobby, offer: Offer) -> RemoteSeat | None:
    """Wait for an answer. Returns None if the offerer gives up first."""
    visit = offer.by
    await seating.make_room(visit)
    # No waiting from here until the offer is out, or two offers could cross.
    if theirs := next(filter(offer.matches, lobby.offers), None):
        return await _accept(visit, lobby, theirs)
    if isinstance(offer.to, Visit) and offer.to not in lobby.visits:
        raise UserError(f"{offer.to.name} has left: find somebody else in the lobby")
    whom = offer.to.name if isinstance(offer.to, Visit) else offer.to or "somebody to join"
    dialog = Dialog(
        visit.session,
        offer.title[:1].upper() + offer.title[1:],
        [Item(None, "Cancel")],
        [f"Waiting for {whom}…"],
    )

    async def wait() -> None:
        await offer.answered.wait()
        dialog.finish(Pick(None))

    with lobby.offering(offer):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(wait)
            await visit.show(dialog)
            nursery.cancel_scope.cancel()
        if lobby.cancel(offer):
            return None
        await offer.answered.wait()
    if offer.seat is None:
        raise UserError(f"{whom} is not playing: try somebody else")
    return offer.seat


async def _act(visit: Visit, lobby: Lobby, row: Row, command: str) -> RemoteSeat | None:
    if isinstance(row, Offer):
        question = f"{row.by.name} challenges you to {row.title}."
        if row.to is None or await confirm(
            visit, "Challenge", question, "Accept", "Decline", safe=True
        ):
            await seating.make_room(visit)
            return await _accept(visit, lobby, row)
        lobby.decline(row)
    elif row and row.table and command == "choose":
        await _watch(visit, row.table)
    elif game := await _choose_game(visit, f"Challenge {row.name}" if row else "Open a table"):
        title = " ".join(
            [game.spec.title, *(str(v) for v in game.options.values() if not str(v).isdigit())]
        )
        return await propose(lobby, Offer(visit, game, title, row))
    return None


async def _accept(visit: Visit, lobby: Lobby, offer: Offer) -> RemoteSeat:
    if not lobby.withdraw(offer):
        raise UserError("that offer has gone: choose another")
    try:
        if isinstance(offer.start, Continue):
            table = await Table.continued(visit.services, offer.start.replay)
            side = table.match.header.accounts.index(offer.by.account)
        else:
            side = offer.side
            header = seating.new_header(
                [visit, offer.by] if side else [offer.by, visit], offer.start
            )
            table = Table.new(visit.services, offer.start.spec, header)
        table.tally = offer.tally
        offer.seat = lobby.referee(table, visit.services).seats[side]
        if offer.abandoned:
            offer.seat.leave(on_purpose=False)
        return offer.seat.other
    finally:
        offer.answered.set()


async def _choose_game(visit: Visit, title: str) -> NewGame | None:
    choices = [GameChoice(visit, spec, remote=True) for spec in catalog.games()]
    choices = [choice for choice in choices if choice.values("mode")]
    at = next((i for i, c in enumerate(choices) if c.spec.id == visit.notes.get("game")), 0)
    pick = Pick(None)
    while True:
        choice = choices[at]
        items = [
            Item("go", title),
            Item("game", "Game", choice.spec.title, "", True),
            *choice.items(),
        ]
        aside = {name: keymaps.hints(choice.spec, keys) for name, keys in choice.layouts().items()}
        pick = await visit.show(Menu(visit.session, title, items, pick.id, aside=aside))
        if pick.id in (None, "go"):
            return choice.new_game() if pick.id else None
        if pick.id == "game":
            at = (at + pick.step) % len(choices)
        else:
            choice.step(pick.id, pick.step)


async def _watch(visit: Visit, table: Table) -> None:
    services, header = visit.services, table.match.header
    who = visit.account, visit.notes
    await services.read(access.require_daily, services.paths, header.game, header.daily, *who)
    stage = stage_for(
        visit.settings, header.names, [(("watching", ""), ("leave", "Esc"))], table.tally
    )
    view = LiveView(visit.session, table.match, stage, secret=table.secret)
    await visit.show(Watch(visit.session, table.match, view))


def _cells(row: Row) -> tuple[str, str, str]:
    if row is None:
        return "Open a table", "for anybody to join", ""
    if isinstance(row, Offer):
        wish = "has a table open for" if row.to is None else "challenges you to"
        return row.by.name, f"{wish} {row.title}", "join" if row.to is None else "answer"
    if row.table is None:
        return row.name, "is in the menus", "challenge"
    match = row.table.match
    return row.name, f"is playing {match.spec.title} {match.header.setup.mode}", "watch"
