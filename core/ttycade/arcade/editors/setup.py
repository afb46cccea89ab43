"""The menus that change a room's set-up, and each seat's handicaps."""

from collections.abc import Sequence

from ttycade.arcade.editors import rows
from ttycade.arcade.user import User
from ttycade.graphics.text import shortened
from ttycade.rooms.room import Room
from ttycade.rooms.room_setup import RoomSetup
from ttycade.widgets.choices import Item, Pick
from ttycade.widgets.menu import Menu


def seat_names(room: Room) -> list[str]:
    return [each.name if each else f"Seat {at + 1}" for at, each in enumerate(room.seats)]


async def edit_setup(
    user: User, done: str, setup: RoomSetup, names: Sequence[str], seats: int | None = None
) -> RoomSetup | None:
    """`done` labels the item that accepts it. Returns None on going back.

    If `seats` is given, their number cannot be changed.
    """
    pick = Pick(None)
    while True:
        setup = setup._replace(seats=seats or setup.seats)
        shown = [rows.game_row(setup), rows.mode_row(setup, rows.match_modes(setup.spec))]
        shown += [*rows.option_rows(setup), *(() if seats else rows.room_seat_rows(setup))]
        shown.append(rows.series_row(setup))
        items = [Item("done", done), *(row.item for row in shown)]
        if setup.handicap_options:
            state = "on" if setup.handicaps else "none"
            items.append(Item("handicaps", "Handicaps", state, "Other rules for some seats"))
        pick = await user.show(Menu("Set-up", items, pick.id))
        if pick.id in (None, "done"):
            return setup if pick.id else None
        if pick.id == "handicaps":
            setup = await edit_handicaps(user, setup, names)
        else:
            row, value = rows.picked(shown, pick)
            setup = row.change(setup, value)


async def edit_handicaps(user: User, setup: RoomSetup, names: Sequence[str]) -> RoomSetup:
    """The length of the series can be changed here too."""
    pick, done = Pick("series"), Item(None, "Done", about="A match with handicaps is not rated")
    title = "Series and handicaps" if setup.handicap_options else "Series"
    while True:
        shown = [rows.series_row(setup), *rows.team_rows(setup)]
        for seat in range(setup.seats):
            name = shortened(names[seat] if seat < len(names) else f"Seat {seat + 1}", 14)
            shown += rows.handicap_rows(setup, seat, name)
        pick = await user.show(Menu(title, [*(row.item for row in shown), done], pick.id))
        if pick.id is None:
            return setup
        row, value = rows.picked(shown, pick)
        setup = row.change(setup, value)
