"""What a client may ask the host to run. Nothing here takes a path."""

import shlex
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import click
import trio

from ttycade.arcade.flows import account, home, playing
from ttycade.arcade.services import log
from ttycade.arcade.starts import NewGame
from ttycade.arcade.visit import Visit
from ttycade.command_options import checked_game, daily_option, game_options, score_options
from ttycade.engine import catalog
from ttycade.errors import UserError, leaves
from ttycade.graphics.text import printable
from ttycade.host.channel import Channel
from ttycade.host.house import House
from ttycade.host.identity import Identity, require_still_welcome
from ttycade.host.remote_terminal import RemoteTerminal
from ttycade.replay.playback import read_bytes
from ttycade.runtime.session import Session
from ttycade.store import access, score_report

MAX_COMMAND = 4096
CHUNK_BYTES = 16 * 1024
HELP = """\
This is ttycade, an arcade. It has no shell and copies no files. Usage:
  ssh HOST                      the arcade
  ssh -t HOST play GAME         [--mode M] [--players N] [--seed N] [--set KEY=VALUE]
                                [--bot LEVEL] [--daily]
  ssh HOST scores [GAME]        [--json] [--limit N]
  ssh HOST replay ID > FILE     a replay, by its id in the scores"""


def _parser(name: str, *decorators: Callable[[Any], Any]) -> click.Command:
    def declared() -> None:
        """Only the parameters are used."""

    for decorator in decorators:
        decorator(declared)
    return click.command(name, add_help_option=False)(declared)


PARSERS = {
    "play": _parser("play", game_options, daily_option),
    "scores": _parser("scores", score_options),
    "replay": _parser("replay", click.argument("replay", metavar="ID")),
}


def parse(command: str) -> tuple[str, dict[str, Any]]:
    """The command's name, "" for none, and its parameters. Raises click.UsageError."""
    try:
        name, *words = shlex.split(command[:MAX_COMMAND]) or [""]
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    if len(command) > MAX_COMMAND:
        raise click.UsageError(f"a command has at most {MAX_COMMAND} characters")
    if name not in PARSERS and (name or words):
        raise click.UsageError("there is no such command")
    return name, PARSERS[name].make_context(name, words).params if name else {}


async def attend(house: House, channel: Channel, identity: Identity, address: str) -> None:
    """Run one session. However it ends, the client gets a status."""
    status = 1
    try:
        await _run(house, channel, identity, address)
        status = 0
    except click.UsageError as error:
        channel.refuse(f"the command {channel.command}")
        channel.print(f"ttycade: {printable(error.format_message()[:200])}\n{HELP}", error=True)
        status = 2
    except Exception as error:
        errors = leaves(error)
        if all(isinstance(leaf, UserError) for leaf in errors):
            channel.refuse(message := str(errors[0]))
        else:
            log.exception("crash in a session from %s", address)
            message = "your session has crashed; any game is saved: please tell the host"
        channel.print(f"ttycade: {printable(message)}", error=True)
    finally:
        if house.closing:
            channel.print("ttycade: the host is shutting down; any game is saved", error=True)
        channel.exit(0 if house.closing else status)


async def _run(house: House, channel: Channel, identity: Identity, address: str) -> None:
    services, player = house.services, identity.player
    name, parameters = parse(channel.command)
    await services.read(require_still_welcome, identity)
    if name in ("scores", "replay") and services.config.require_login and not player:
        raise UserError("this host requires a login: connect with your SSH key")
    if name in ("scores", "replay"):
        await services.settled(player and player.account)
    if name == "scores":
        game = parameters["game"] and catalog.find(parameters["game"]).id
        report = await services.workers.compute(
            score_report.report_from,
            services.paths,
            game,
            parameters["as_json"],
            parameters["limit"],
        )
        channel.print(report)
    elif name == "replay":
        await _send_replay(house, channel, parameters["replay"], player and player.account)
    else:
        program = _game(**parameters) if name else home.arcade
        await _visit(house, channel, identity, address, program)


def _game(daily: bool, **request: Any) -> Callable[[Visit], Awaitable[None]]:
    spec, setup, options = checked_game(**request, daily=daily)
    start = NewGame(spec, setup.players, options, request["seed"], request["bot"], daily=daily)
    return partial(playing.play, start=start)


async def _send_replay(house: House, channel: Channel, replay: str, who: str | None) -> None:
    services = house.services
    if channel.term is not None:
        raise UserError("a replay is binary: leave out -t, and redirect it to a file")
    if replay in services.playing:
        raise UserError("that game is being played, and is hidden until it ends: try again then")
    await services.read(access.require_replay, services.paths, replay, who, {})
    data = await services.workers.wait_for("disk", read_bytes, services.paths.replay(replay))
    with trio.move_on_after(services.limits["idle_seconds"]):
        for at in range(0, len(data), CHUNK_BYTES):
            channel.write(data[at : at + CHUNK_BYTES])
            await trio.lowlevel.checkpoint()
            await channel.drain()
        return
    raise UserError("the download stalled: try again")


async def _visit(
    house: House,
    channel: Channel,
    identity: Identity,
    address: str,
    program: Callable[[Visit], Awaitable[None]],
) -> None:
    terminal = RemoteTerminal(channel)
    visit = Visit(house.services, Session(terminal), address=address, lobby=house.lobby)
    terminal.on_limit = visit.say_once
    terminal.resized()

    async def stay() -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(_dismiss_when_idle, visit)
            await visit.become(identity.player)
            if identity.greeting:
                visit.session.notify(identity.greeting, 6)
            if not house.services.config.require_login or await account.require_login(visit):
                await program(visit)
            nursery.cancel_scope.cancel()

    with house.lobby.present(visit):
        await visit.session.run(stay)
    if visit.dismissed_because:
        raise UserError(visit.dismissed_because)


async def _dismiss_when_idle(visit: Visit) -> None:
    seconds = visit.services.limits["idle_seconds"]
    await visit.session.idle_for(seconds)
    visit.dismiss(f"idle for {seconds} s, so your session is closed; any game is saved")
