"""The menus that change a room's set-up, and each seat's handicaps."""

from collections.abc import Sequence

from ttycade.arcade.game_choice import (
    BOT_SPEEDS,
    USUAL_SPEED,
    GameChoice,
    menu_options,
    option_item,
)
from ttycade.arcade.user import User
from ttycade.engine import bots, catalog
from ttycade.engine.spec import BOT_LEVELS, GameSpec
from ttycade.errors import UserError
from ttycade.graphics.text import shortened
from ttycade.rooms.room import Room
from ttycade.rooms.room_setup import RoomSetup, match_sizes
from ttycade.rooms.series import LENGTHS, length_text
from ttycade.runtime.session import Session
from ttycade.widgets.choices import Item, Pick, cycled
from ttycade.widgets.menu import Menu

NO_BOTS = "stay empty"


def usual_setup(user: User) -> RoomSetup:
    """The game that they last chose, with as many seats as it takes."""
    specs = _match_games()
    if not specs:
        raise UserError("no game here is for more than one player")
    spec = next((spec for spec in specs if spec.id == user.notes.get("game")), specs[0])
    choice = GameChoice(user, spec, remote=True)
    game = choice.new_game()
    options = {name: str(value) for name, value in game.options.items()}
    return RoomSetup(spec.id, options, max(match_sizes(spec, choice.mode)), game.first_to)


def seat_names(room: Room) -> list[str]:
    return [each.name if each else f"Seat {at + 1}" for at, each in enumerate(room.seats)]


async def edit(
    session: Session, title: str, setup: RoomSetup, names: Sequence[str], *, pair: bool
) -> RoomSetup | None:
    """Returns None on going back. For a `pair`, the two seats are settled."""
    pick = Pick(None)
    while True:
        items = [Item("done", title), *_game_items(setup, pair), _series_item(setup)]
        if setup.handicap_options:
            state = "on" if setup.handicaps else "none"
            items.append(Item("handicaps", "Handicaps", state, "Other rules for some seats"))
        pick = await session.show(Menu(title, items, pick.id))
        if pick.id in (None, "done"):
            return setup if pick.id else None
        if pick.id == "handicaps":
            setup = await edit_handicaps(session, setup, names)
        else:
            setup = _stepped(setup, pick, pair)


async def edit_handicaps(session: Session, setup: RoomSetup, names: Sequence[str]) -> RoomSetup:
    """And the length of the series."""
    pick = Pick(None)
    while True:
        items = [_series_item(setup)]
        for seat in range(setup.seats):
            name = shortened(names[seat] if seat < len(names) else f"Seat {seat + 1}", 14)
            for option in setup.handicap_options:
                item = option_item(option, setup.value(option.name, seat))
                label = f"{name}: {item.label.lower()}"
                items.append(item._replace(id=(seat, option.name), label=label))
        title = "Series and handicaps" if setup.handicap_options else "Series"
        done = Item(None, "Done", about="A match with handicaps is not rated")
        pick = await session.show(Menu(title, [*items, done], pick.id or "series"))
        if pick.id is None:
            return setup
        setup = _stepped(setup, pick, pair=True)


def _match_games() -> list[GameSpec]:
    return [spec for spec in catalog.games() if _match_modes(spec)]


def _match_modes(spec: GameSpec) -> list[str]:
    return [mode.name for mode in spec.modes if 2 in match_sizes(spec, mode)]


def _series_item(setup: RoomSetup) -> Item:
    return Item("series", "Series", length_text(setup.first_to), "A draw scores for nobody", True)


def _game_items(setup: RoomSetup, pair: bool) -> list[Item]:
    spec, mode = setup.spec, setup.mode
    items = [Item("game", "Game", spec.title, adjustable=True)]
    items.append(Item("mode", "Mode", mode.name, mode.about, True))
    for option, _ in menu_options(mode):
        items.append(option_item(option, setup.value(option.name))._replace(id=(None, option.name)))
    if pair:
        return items
    items.append(Item("seats", "Seats", str(setup.seats), "More people than that queue", True))
    level, speed = bots.level_and_speed(setup.bot) if setup.bot else (None, None)
    if spec.bot:
        value = f"{level} bots" if level else NO_BOTS
        items.append(Item("bot", "Free seats", value, "A bot gives its seat to a person", True))
    if level and spec.bot_speed:
        items.append(Item("speed", "Bot speed", _speed_text(speed), f"In {spec.bot_speed}", True))
    return items


def _speed_text(speed: float | None) -> str:
    return USUAL_SPEED if speed is None else f"{speed:g}"


def _stepped(setup: RoomSetup, pick: Pick, pair: bool) -> RoomSetup:
    spec, step = setup.spec, pick.step
    level, speed = bots.level_and_speed(setup.bot) if setup.bot else (None, None)
    match pick.id:
        case "game":
            spec = catalog.find(cycled([each.id for each in _match_games()], spec.id, step))
            return _in_mode(setup, spec, _match_modes(spec)[0], pair)
        case "mode":
            return _in_mode(setup, spec, cycled(_match_modes(spec), setup.mode.name, step), pair)
        case "seats":
            seats = cycled(match_sizes(spec, setup.mode), setup.seats, step)
            kept = {key: value for key, value in setup.handicaps.items() if key[0] < seats}
            return setup._replace(seats=seats, handicaps=kept)
        case "bot":
            return setup._replace(bot=cycled([None, *BOT_LEVELS], level, step))
        case "speed" if level:
            text = cycled(BOT_SPEEDS, _speed_text(speed), step)
            bot = level if text == USUAL_SPEED else bots.with_speed(level, float(text))
            return setup._replace(bot=bot)
        case (None, str(name)):
            values = next(values for each, values in menu_options(setup.mode) if each.name == name)
            value = cycled(values, setup.value(name), step)
            return setup._replace(options={**setup.options, name: value})
        case (int(seat), str(name)):
            menu = next(option.menu for option in setup.handicap_options if option.name == name)
            value = cycled([str(each) for each in menu], setup.value(name, seat), step)
            return setup.with_handicap(seat, name, value)
    return setup._replace(first_to=cycled(LENGTHS, setup.first_to, step))


def _in_mode(setup: RoomSetup, spec: GameSpec, mode: str, pair: bool) -> RoomSetup:
    """Options and handicaps belong to a mode, so they start afresh."""
    new = RoomSetup(spec.id, {"mode": mode}, 2, setup.first_to)
    sizes, was_most = match_sizes(spec, new.mode), setup.seats == max(setup.sizes)
    seats = setup.seats if pair or (setup.seats in sizes and not was_most) else max(sizes)
    level = setup.bot
    if level and spec.id != setup.game:  # a speed belongs to its game
        level, _ = bots.level_and_speed(level)
    return new._replace(seats=seats, bot=level if spec.bot else None)
