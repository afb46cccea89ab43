"""What the remote commands that draw do. Each checks its request, and returns its screens."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from ttycade.arcade.menus import home
from ttycade.arcade.online.online_user import OnlineUser
from ttycade.arcade.playing import keyboard
from ttycade.arcade.playing.starts import NewGame
from ttycade.arcade.user import User
from ttycade.command_options import checked_game
from ttycade.rooms.room import checked_room_name

Screens = Callable[[User], Awaitable[object]]


def arcade() -> Screens:
    return home.show


def play(daily: bool, **request: Any) -> Screens:
    spec, setup, options = checked_game(**request, daily=daily)
    game = NewGame(spec, setup.players, options, request["seed"], request["bot"], daily=daily)

    async def screens(user: User) -> None:
        if isinstance(user, OnlineUser):
            await user.sign_in()
        await keyboard.play(user, game)

    return screens


def room(name: Sequence[str]) -> Screens:
    return partial(home.show, room=checked_room_name(" ".join(name)))


def resume(replay: str) -> Screens:
    return partial(home.show, resume=replay)
