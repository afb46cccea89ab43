"""The commands that take over the terminal."""

import contextlib
import os
import signal
import tempfile
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ttycade import lazy, ranking, signals
from ttycade.cli.output import print_at_exit
from ttycade.cli.replay_files import FILE, about, game_file_option, located, read, surveyed
from ttycade.collector import loading
from ttycade.command_options import checked_game, daily_option, game_options
from ttycade.engine import catalog, program
from ttycade.engine.options import Setup
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.replay import playback
from ttycade.replay.recorder import check_destination
from ttycade.store.paths import Paths

if TYPE_CHECKING:
    from ttycade.arcade.user import Screens, User

with lazy.imports():  # the other commands need none of these
    from ttycade.arcade import first_frame, local
    from ttycade.arcade.menus import home, key_test
    from ttycade.arcade.playing import keyboard, starts, watching
    from ttycade.cli import authoring
    from ttycade.config import reading
    from ttycade.rooms import headers
    from ttycade.runtime import replay_jobs
    from ttycade.terminal import local as terminal


def show(load: Callable[[], "Screens"], first: "first_frame.Draw | None" = None) -> None:
    """`load` gives the screens. It is called once the `first` frame has been painted."""
    with loading():
        with lazy.imports():  # the modules that paint the first frame import it too
            import trio  # noqa: F401
        terminal.local_profile()  # of all faults, having no terminal is named first
        config, guest_name = reading.load((paths := Paths.find()).config), ""
    # For afterwards: a hang-up's signal can come long after the end of input that it caused.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    with (
        signals.noted() as signalled,
        terminal.LocalScreen() as screen,
        contextlib.ExitStack() as stack,
    ):
        with loading():
            if any(map(catalog.is_from_file, catalog.selection().added)):
                # Retrying and watching read a replay back, so games are stored until the end.
                folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="ttycade-"))
                paths, guest_name = paths._replace(data=Path(folder)), "Player 1"
            elif first:
                first_frame.paint(screen, config, first)
            run, screens = local.run, load()
        store, user = run(screens, paths, config, screen, signalled, guest_name)
    if guest_name:
        return
    for message in store.messages:
        print_at_exit(message, err=True)
    match = user and user.last_game and user.last_game.match
    if match and os.path.exists(paths.replay(match.header.id)):
        if match.over:
            print_at_exit(f"Watch it again with: {program.name()} replay {match.header.id}")
        else:
            print_at_exit(f"Continue it with: {program.name()} resume")


def arcade() -> None:
    show(lambda: home.show, lambda *where: first_frame.welcome(*where))


@click.command()
@game_options
@click.option("--record", type=FILE, metavar="FILE", help="Also write the replay here, as it goes.")
@click.option("--race", type=FILE, metavar="FILE", help="Race the ghost of this replay.")
@daily_option
@click.option("--watch", is_flag=True, help="Reload the game's file on save, at the same instant.")
def play(record: Path | None, race: Path | None, daily: bool, watch: bool, **request: Any) -> None:
    """Go straight into a game."""
    if watch:
        if race or daily:
            raise click.UsageError("use --watch without --race and --daily")
        authoring.play_and_reload(record, **request)
        return
    with loading():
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
    unranked = ranking.NOT_KEPT if catalog.is_from_file(spec) else None
    if unranked and daily:
        raise UserError("a game file keeps no scores, so it has no daily game: install it")
    seed, bot, fresh = request["seed"], request["bot"], headers.fresh_seed()

    def first(*where: Any) -> None:
        first_frame.solo_game(spec, options, fresh if seed is None else seed, *where)

    def load() -> "Screens":
        start = starts.NewGame(spec, setup.players, options, seed, bot, fresh_seed=fresh)
        start = replace(start, daily=daily, race=race, record=record, unranked=unranked)
        return partial(keyboard.play, start=start)

    show(load, None if setup.players > 1 or bot or daily or race else first)


def _check_ghost(path: Path, spec: GameSpec, setup: Setup, given: Collection[str]) -> None:
    """A race is by the ghost's rules, so an option that differs could only be ignored."""
    ghost = playback.play(*read(path))
    if ghost.spec.id != spec.id or ghost.setup.players > 1:
        raise UserError(f"it is not of a solo game of {spec.id}: race one that is")
    personal = {option.name for mode in spec.modes for option in mode.options if option.personal}
    for name, value in ghost.setup.options.items():
        if name in given and name not in personal and value != setup.options[name]:
            raise UserError(f"its ghost has {name}={value}: leave out that option")


@click.command()
@click.argument("file", type=FILE, required=False)
@game_file_option
def resume(file: Path | None) -> None:
    """Continue the latest unfinished game, or the one in FILE."""

    async def latest(user: "User") -> None:
        await user.store.catch_up()
        if not (entry := await user.store.games.latest_unfinished(user.account)):
            raise UserError(f"there is no unfinished game: start one with {program.name()} play")
        await keyboard.play(user, starts.Continue(entry.replay))

    if file is None:
        show(lambda: latest)
        return
    with about(file := located(file)):
        replay_jobs.from_end(file)
    show(lambda: partial(keyboard.play, start=starts.ContinueFile(file)))


@click.command()
@click.argument("file", type=FILE)
@game_file_option
def replay(file: Path) -> None:
    """Watch a replay. FILE may also be an id from replays or scores."""
    survey = surveyed(file := located(file))

    async def watch(user: "User") -> None:
        async def allowed() -> bool:
            await user.store.games.require_watchable_file(file, user.account)
            return True

        if not await starts.with_consent_to_unrank(user, allowed):
            return
        if start := await watching.watch(user, file, survey):
            await keyboard.play(user, start)

    show(lambda: watch)


@click.command()
def keys() -> None:
    """Show what this terminal sends, and whether two held keys work."""
    show(lambda: key_test.show)


COMMANDS = (play, resume, replay, keys)
