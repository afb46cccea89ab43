"""The commands that take over the terminal."""

import contextlib
import gc
import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ttycade.cli.closing_output import print_at_exit
from ttycade.cli.replay_files import FILE, about, check_destination, located
from ttycade.command_options import checked_game, daily_option, game_options
from ttycade.engine.options import Setup
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError

if TYPE_CHECKING:
    from ttycade.arcade.local import Program
    from ttycade.arcade.starts import Start
    from ttycade.arcade.visit import Visit


@contextlib.contextmanager
def _loading() -> Iterator[None]:
    """What is imported lives for good, so the collector need never look at it."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


def _run(program: "Program") -> None:
    with _loading():
        from ttycade.arcade import local
    visit = local.run(program)
    for message in visit.services.database.messages:
        print_at_exit(message, err=True)
    if visit.last_game and os.path.exists(visit.services.paths.replay(visit.last_game[0])):
        replay_id, over = visit.last_game
        what, how = ("Watch it again", f"replay {replay_id}") if over else ("Continue it", "resume")
        print_at_exit(f"{what} with: ttycade {how}")


def _play(start: "Start") -> None:
    with _loading():
        from ttycade.arcade.flows.playing import play
    _run(lambda visit: play(visit, start))


def arcade() -> None:
    with _loading():
        from ttycade.arcade.flows import home
    _run(home.arcade)


@click.command()
@game_options
@click.option("--record", type=FILE, metavar="FILE", help="Also write the replay here, as it goes.")
@click.option("--race", type=FILE, metavar="FILE", help="Race the ghost of this replay.")
@daily_option
def play(record: Path | None, race: Path | None, daily: bool, **request: Any) -> None:
    """Go straight into a game."""
    with _loading():
        from ttycade.arcade.starts import NewGame

    spec, setup, options = checked_game(**request, daily=daily)
    if race:
        race = located(race)
        if daily or setup.players > 1 or request["seed"] is not None:
            raise UserError("a race is played alone, on its ghost's seed: leave out other options")
        with about(race):
            _check_ghost(race, spec, setup, options)
        if record and record.exists() and record.samefile(race):
            raise UserError(f"{record}: it is the ghost, so it is not replaced: name another file")
    if record:
        check_destination(record)
    seed, bot = request["seed"], request["bot"]
    _play(NewGame(spec, setup.players, options, seed, bot, daily=daily, race=race, record=record))


def _check_ghost(path: Path, spec: GameSpec, setup: Setup, given: Collection[str]) -> None:
    """A race is by the ghost's rules, so an option that differs could only be ignored."""
    from ttycade.config.settings import personal_options
    from ttycade.replay import playback

    ghost = playback.play(playback.load(path))
    if ghost.spec is not spec or ghost.setup.players > 1:
        raise UserError(f"it is not of a solo game of {spec.id}: race one that is")
    for name, value in ghost.setup.options.items():
        if name in given and name not in personal_options(spec) and value != setup.options[name]:
            raise UserError(f"its ghost has {name}={value}: leave out that option")


@click.command()
@click.argument("file", type=FILE, required=False)
def resume(file: Path | None) -> None:
    """Continue the latest unfinished game, or the one in FILE."""
    from ttycade.arcade.flows import game_menu, playing
    from ttycade.arcade.starts import Continue, Outside
    from ttycade.replay.resuming import from_end

    async def latest(visit: "Visit") -> None:
        await visit.services.catch_up()
        if not (entry := await game_menu.latest_unfinished(visit)):
            raise UserError("there is no unfinished game: start one with ttycade play")
        await playing.play(visit, Continue(entry.replay))

    if file is None:
        _run(latest)
        return
    with about(file := located(file)):
        from_end(file)
    _play(Outside(file))


@click.command()
@click.argument("file", type=FILE)
def replay(file: Path) -> None:
    """Watch a replay. FILE may also be an id from the scores."""
    from ttycade.arcade.flows import playing, replays
    from ttycade.replay.timeline import survey_file

    with about(file := located(file)):
        surveyed = survey_file(file)

    async def watch(visit: "Visit") -> None:
        if start := await replays.watch(visit, file, surveyed):
            await playing.play(visit, start)

    _run(watch)


@click.command()
def keys() -> None:
    """Show what this terminal sends, and whether two held keys work."""
    from ttycade.arcade.scenes.key_test import KeyTest

    async def show(visit: "Visit") -> None:
        visit.session.hotkeys.clear()
        await visit.show(KeyTest(visit.session))

    _run(show)


COMMANDS = (play, resume, replay, keys)
