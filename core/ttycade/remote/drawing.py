"""What the remote commands that draw do. Each checks its request, and returns its screens."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ttycade import contests
from ttycade.arcade.contests import lists, standings
from ttycade.arcade.menus import home
from ttycade.arcade.online.online_user import OnlineUser
from ttycade.arcade.playing import keyboard
from ttycade.arcade.playing.starts import NewGame, attempt_at
from ttycade.arcade.user import Screens, User
from ttycade.command_options import checked_game
from ttycade.engine import catalog
from ttycade.rooms.room import checked_room_name


def arcade() -> Screens:
    return home.show


def play(daily: bool, **request: Any) -> Screens:
    spec, setup, options = checked_game(**request, daily=daily)
    game = NewGame(spec, setup.players, options, request["seed"], request["bot"], daily=daily)

    async def screens(user: User) -> None:
        await _sign_in(user)
        await keyboard.play(user, game)

    return screens


def challenge(names: str, game: str, mode: str | None) -> Screens:
    spec = catalog.find(game)
    options = {"mode": mode or contests.usual_mode(spec)}
    invited = [name.strip() for name in names.split(",") if name.strip()]

    async def screens(user: User) -> None:
        await _sign_in(user)
        await user.store.games.make_room(user.account)
        sent = await user.store.challenges.send(user.account, invited, spec, options)
        await keyboard.play(user, attempt_at(sent))

    return screens


def contest(which: str) -> Screens:
    async def screens(user: User) -> None:
        await _sign_in(user)
        store, start = user.store.contests, None
        if not (lists.SEASON.fullmatch(which) or await store.rounds(which)):
            table = await store.table(await store.find(which, user.account), user.account)
            start = attempt_at(table.contest) if standings.can_play(user, table) else None
        if chosen := start or await lists.open_id(user, which):
            await keyboard.play(user, chosen)

    return screens


async def _sign_in(user: User) -> None:
    if isinstance(user, OnlineUser):
        await user.sign_in()


def room(name: Sequence[str]) -> Screens:
    return partial(home.show, room=checked_room_name(" ".join(name)))


def resume(replay: str) -> Screens:
    return partial(home.show, resume=replay)
