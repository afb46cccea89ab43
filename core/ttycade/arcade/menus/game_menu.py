"""A game's own menu: how to play it, and with whom."""

import contextlib
from collections.abc import Collection

from ttycade import ranking
from ttycade.arcade.contests import standings
from ttycade.arcade.editors import last_choices, rows
from ttycade.arcade.editors.rows import Row
from ttycade.arcade.menus import replays, scores
from ttycade.arcade.playing import slots
from ttycade.arcade.playing.keyboard import series_room
from ttycade.arcade.playing.starts import Continue, NewGame, Start, attempt_at
from ttycade.arcade.user import User
from ttycade.engine import keymaps
from ttycade.engine.keymaps import Layout
from ttycade.engine.options import Option, Setup
from ttycade.engine.resolve import player_counts, resolve
from ttycade.engine.spec import GameSpec
from ttycade.engine.teams import sides
from ttycade.errors import UserError
from ttycade.gameplay.controls import keyboard_layouts
from ttycade.gameplay.help import Help
from ttycade.graphics.text import duration
from ttycade.rooms.room_setup import RoomSetup
from ttycade.store.contest_tables import Table
from ttycade.store.records import Entry, Slot
from ttycade.widgets.banner import Banner
from ttycade.widgets.choices import Item, Pick
from ttycade.widgets.dialog import explained
from ttycade.widgets.menu import Menu
from ttycade.widgets.page import sentence

TICK = "✓"
NEEDS_A_ROOM = "each player needs a screen of their own: play this mode in a room on a host"


def continue_item(entry: Entry, title: str) -> Item:
    about = f"Score {entry.score} after {duration(entry.ms)}"
    if entry.players > 1 or replays.time_ranking(entry):
        about = f"You left it after {duration(entry.ms)}"
    return Item(Continue(entry.replay), "Continue", f"{title} {entry.mode}".strip(), about)


async def show(user: User, spec: GameSpec) -> Start | None:
    """Returns the game to play, or None to go back."""
    games, pick = user.store.games, Pick(None)
    banner = Banner(spec.title, animated=user.preferences.animated)
    unfinished, used = await games.latest_unfinished(user.account, spec.id), list[Slot]()
    solved, daily = dict[str, set[str]](), None
    with contextlib.suppress(UserError):  # the games go on without a database
        used = await games.slots(user.account or "", spec.id)
        for mode in spec.modes:
            if (option := mode.ticked) and user.account:
                solved[mode.name] = await games.solved(user.account, spec.id, mode.name, option)
        daily = await user.store.contests.table(await user.store.contests.daily(spec), user.account)
    while True:
        setup = last_choices.keyboard_setup(user, spec)
        shown = [rows.mode_row(setup, spec.modes), *rows.option_rows(setup)]
        shown += rows.keyboard_seat_rows(setup)
        choices = [_row_item(setup, row, solved.get(setup.mode.name, ())) for row in shown]
        layouts = _layouts(user, setup)
        items = _items(user, setup, choices, unfinished, used, daily)
        aside = {heading: keymaps.hints(spec, layout) for heading, layout in layouts.items()}
        pick = await user.show(Menu(banner, items, pick.id, aside=aside))
        async with explained(user.session):
            match pick.id:
                case None | Continue() as answer:
                    return answer
                case "daily" if daily and standings.can_play(user, daily):
                    return attempt_at(daily.contest)
                case "daily" if daily:
                    if start := await standings.show(user, daily.contest):
                        return start
                case "play" if rows.keyboard_line_ups(setup):
                    user.remember(f"{spec.id} mode", setup.mode.name)
                    return _new_game(user, setup)
                case "play":
                    raise UserError(NEEDS_A_ROOM)
                case "help":
                    await user.show(Help(spec, setup.mode, layouts))
                case "end series":
                    user.last_series = None
                case "second":
                    second = last_choices.second_name(user)
                    if (name := await last_choices.ask_second_name(user)) not in (None, second):
                        user.sign_out_second()
                        user.remember(last_choices.SECOND_PLAYER, str(name))
                case "slots":
                    if start := await slots.load(user, used):
                        return start
                case "scores":
                    first = ranking.leaderboards_for(spec, _resolved(setup))[0]
                    if start := await scores.show(user, first):
                        return start
                case _:
                    last_choices.remember(user, setup, *rows.picked(shown, pick))


def _new_game(user: User, setup: RoomSetup) -> NewGame:
    return NewGame(
        setup.spec,
        setup.seats,
        setup.options,
        bot=setup.bot,
        second_name=last_choices.second_name(user),
        people=setup.people,
        first_to=setup.first_to,
    )


def _items(
    user: User,
    setup: RoomSetup,
    choices: list[Item],
    unfinished: Entry | None,
    used: list[Slot],
    daily: Table | None,
) -> list[Item]:
    about = setup.mode.about if rows.keyboard_line_ups(setup) else sentence(NEEDS_A_ROOM)
    unranked = _is_solo(setup) and ranking.why_setup_unranked(setup.spec, _resolved(setup))
    items = [Item("play", "Play", "unranked" if unranked else "", about)]
    items += [continue_item(unfinished, ""), *choices] if unfinished else choices
    if setup.people > 1:
        about = "Is signed in" if user.beside else "Can sign in on the next screen, after Play"
        items.append(Item("second", "Second player", last_choices.second_name(user), about))
    is_match = setup.seats > 1 and rows.keyboard_line_ups(setup)
    room = series_room(user, _new_game(user, setup)) if is_match else None
    if room and (any(room.series.wins) or room.setup.handicaps):
        wins = (room.series.wins[side[0]] for side in sides(room.setup.teams))
        score, about = " - ".join(map(str, wins)), "Or else Play goes on with it"
        items.append(Item("end series", "End the series", score, about))
    if _is_solo(setup) and daily:
        state = daily.contest.mode if standings.can_play(user, daily) else "played"
        about = f"Today it is {daily.contest.game_text}. Everyone has one attempt at the same game"
        items.append(Item("daily", "Today's daily", state, about))
    if _is_solo(setup) and setup.mode.rankings:
        items.append(Item("scores", "Leaderboard"))
    if used:
        items.append(Item("slots", "Load a slot"))
    return [*items, Item("help", "Help", about="The rules, and every key", keys=["?", "f1"])]


def _row_item(setup: RoomSetup, row: Row, solved: Collection[str]) -> Item:
    """An option's row ticks the values that are `solved`, and marks one that would be unranked."""
    item, mode, option = row.item, setup.mode, row.id
    if not isinstance(option, Option):
        return item
    if option.name == mode.ticked:
        values = rows.menu_values(option)
        about = f"{item.about}: {len(set(values) & set(solved))} of {len(values)} solved"
        value = f"{TICK} {item.value}" if row.value in solved else item.value
        return item._replace(value=value, about=about)
    if _is_solo(setup) and mode.rankings:
        only_this = resolve(setup.spec, options={"mode": mode.name, option.name: row.value})
        if ranking.why_setup_unranked(setup.spec, only_this):
            return item._replace(label=f"{item.label} (unranked)")
    return item


def _layouts(user: User, setup: RoomSetup) -> dict[str, Layout]:
    """The keys in force, by heading."""
    spec, resolved = setup.spec, _resolved(setup)
    names = keymaps.layout_names(setup.mode, setup.people)
    own = [None, user.beside.settings if user.beside else None][: len(names)]
    layouts = zip(names, keyboard_layouts(spec, setup.mode, user.settings, own), strict=True)
    keys = {name: keymaps.without_unused(spec, resolved, layout) for name, layout in layouts}
    return {f"{n.capitalize()} player" if setup.people > 1 else "Keys": keys[n] for n in names}


def _is_solo(setup: RoomSetup) -> bool:
    return setup.seats == 1 and 1 in player_counts(setup.spec, setup.mode)


def _resolved(setup: RoomSetup) -> Setup:
    """A mode that cannot be played here is shown as it is with its fewest players."""
    seats = max(setup.seats, min(player_counts(setup.spec, setup.mode)))
    return resolve(setup.spec, 0, seats, setup.options)
