"""The commands that take over the terminal."""

import os
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ttycade.cli.closing_output import print_at_exit
from ttycade.cli.replay_files import FILE, about, game_file_option, located, read, surveyed
from ttycade.collector import loading
from ttycade.command_options import checked_game, daily_option, game_options
from ttycade.engine import catalog, program
from ttycade.engine.options import Setup
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError

if TYPE_CHECKING:
    from ttycade.arcade.local import Program
    from ttycade.arcade.starts import Start
    from ttycade.arcade.user import User
    from ttycade.runtime.session import Session
    from ttycade.store.store import Store


def _run(screens: "Program") -> None:
    with loading():
        from ttycade.arcade import local
        from ttycade.store.paths import Paths
    paths = Paths.find()
    if any(map(catalog.is_from_file, catalog.selection().added)):
        import tempfile

        # Retrying and watching read the replay back, so it is kept, but only until the end.
        with tempfile.TemporaryDirectory(prefix="ttycade-") as folder:
            local.run(screens, paths._replace(data=Path(folder)), as_guest=True)
        return
    store, user = local.run(screens, paths)
    for message in store.messages:
        print_at_exit(message, err=True)
    match = user and user.last_game and user.last_game.ticker.match
    if match and os.path.exists(paths.replay(match.header.id)):
        if match.over:
            print_at_exit(f"Watch it again with: {program.name()} replay {match.header.id}")
        else:
            print_at_exit(f"Continue it with: {program.name()} resume")


def _play(start: "Start") -> None:
    with loading():
        from ttycade.arcade.playing import play
    _run(partial(play, start=start))


def arcade() -> None:
    with loading():
        from ttycade.arcade import home
    _run(home.arcade)


@click.command()
@game_options
@click.option("--record", type=FILE, metavar="FILE", help="Also write the replay here, as it goes.")
@click.option("--race", type=FILE, metavar="FILE", help="Race the ghost of this replay.")
@daily_option
def play(record: Path | None, race: Path | None, daily: bool, **request: Any) -> None:
    """Go straight into a game."""
    with loading():
        from ttycade import ranking
        from ttycade.arcade.starts import NewGame
        from ttycade.replay.recorder import check_destination

        request["game"] = catalog.from_command_line(request["game"])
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
    start = NewGame(spec, setup.players, options, seed, bot, daily=daily, race=race, record=record)
    if catalog.is_from_file(spec):
        if daily:
            raise UserError("a game file keeps no scores, so it has no daily game: install it")
        start = start._replace(unranked=ranking.NOT_KEPT)
    _play(start)


def _check_ghost(path: Path, spec: GameSpec, setup: Setup, given: Collection[str]) -> None:
    """A race is by the ghost's rules, so an option that differs could only be ignored."""
    from ttycade.config.settings import personal_options
    from ttycade.replay import playback

    ghost = playback.play(*read(path))
    if ghost.spec.id != spec.id or ghost.setup.players > 1:
        raise UserError(f"it is not of a solo game of {spec.id}: race one that is")
    for name, value in ghost.setup.options.items():
        if name in given and name not in personal_options(spec) and value != setup.options[name]:
            raise UserError(f"its ghost has {name}={value}: leave out that option")


@click.command()
@click.argument("file", type=FILE, required=False)
@game_file_option
def resume(file: Path | None) -> None:
    """Continue the latest unfinished game, or the one in FILE."""
    from ttycade.arcade import playing
    from ttycade.arcade.starts import Continue, ContinueFile
    from ttycade.runtime.replay_jobs import from_end

    async def latest(session: "Session", store: "Store", user: "User") -> None:
        await store.catch_up()
        if not (entry := await store.games.latest_unfinished(user.account)):
            raise UserError(f"there is no unfinished game: start one with {program.name()} play")
        await playing.play(session, store, user, Continue(entry.replay))

    if file is None:
        _run(latest)
        return
    with about(file := located(file)):
        from_end(file)
    _play(ContinueFile(file))


@click.command()
@click.argument("file", type=FILE)
@game_file_option
def replay(file: Path) -> None:
    """Watch a replay. FILE may also be an id from the scores."""
    from ttycade.arcade import playing, replays
    from ttycade.arcade.unranking import asking_first

    survey = surveyed(file := located(file))

    async def watch(session: "Session", store: "Store", user: "User") -> None:
        async def allowed() -> bool:
            await store.games.require_viewable_file(file, user.account)
            return True

        if not await asking_first(session, store, allowed):
            return
        if start := await replays.watch(session, user, file, survey):
            await playing.play(session, store, user, start)

    _run(watch)


@click.command()
def keys() -> None:
    """Show what this terminal sends, and whether two held keys work."""
    from ttycade.arcade.key_test import KeyTest

    async def show(session: "Session", store: "Store", user: "User") -> None:
        await session.show(KeyTest(session))

    _run(show)


COMMANDS = (play, resume, replay, keys)
