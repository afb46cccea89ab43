"""The commands for writing a game: `new`, and `play --watch`."""

import keyword
import shlex
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Any

import click

from ttycade.cli.replay_files import FILE
from ttycade.command_options import checked_game
from ttycade.engine import catalog, program
from ttycade.engine.options import Setup
from ttycade.engine.seeds import checked_seed
from ttycade.engine.spec import GAME_ID, GameSpec
from ttycade.errors import UserError, quoted
from ttycade.replay.recorder import check_destination
from ttycade.store.paths import Paths

TEMPLATES = Path(__file__).with_name("new_game")


@click.command()
@click.argument("folder", type=FILE, metavar="NAME")
def new(folder: Path) -> None:
    """Write a small game, with its tests, in the folder NAME."""
    game_id = "-".join(folder.resolve().name.lower().split())
    if not GAME_ID.fullmatch(game_id):
        advice = "use up to 32 of a to z, digits, - and _"
        raise UserError(f"a game cannot be called {quoted(game_id)}: {advice}")
    if any(spec.id == game_id for spec in catalog.games()):
        raise UserError(f"the game {game_id} is installed already: choose another name")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} is there already, and is not replaced: choose another name")
    module = game_id.replace("-", "_")
    if not module.isidentifier() or keyword.iskeyword(module) or _is_taken(module):
        module = f"game_{module}"
    title = game_id.replace("-", " ").replace("_", " ").capitalize()
    words = {"id": game_id, "title": title, "module": module, "package": game_id.rstrip("-_")}
    names = {"game.py": f"{module}.py", "test.py": f"test_{module}.py"}
    folder.mkdir(parents=True, exist_ok=True)
    for template in TEMPLATES.glob("*.txt"):
        text = Template(template.read_text(encoding="utf-8")).substitute(words)
        (folder / names.get(template.stem, template.stem)).write_text(text, encoding="utf-8")
    where = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}")
    click.echo(f"The game is in {folder / names['game.py']}.")
    click.echo(f"Play it as you edit: {program.name()} play {where} --watch")
    click.echo(f"Test it: pytest {where}")


def _is_taken(module: str) -> bool:
    """An empty folder of that name passes for a package, but one with no file."""
    found = find_spec(module)
    return bool(found and found.origin)


def play_and_reload(record: Path | None, game: str, seed: int | None, **request: Any) -> None:
    import trio

    from ttycade.config import reading
    from ttycade.gameplay.reloading import Reloader
    from ttycade.runtime.local import caught_signals, run_in_terminal

    if not catalog.is_path(game):
        raise UserError("--watch is for a game's file or folder: name one, such as ./game.py")
    if not (path := Path(game).resolve()).exists():
        raise UserError(f"{game}: no such file: check the path")
    if record:
        check_destination(record)
    seed = None if seed is None else checked_seed(seed)

    def load(seed: int) -> tuple[GameSpec, Setup]:
        return checked_game(catalog.reloaded(game), seed=seed, **request)[:2]

    settings = reading.load(Paths.find().config).settings(None)
    reloader = Reloader(path, load, settings, seed=seed, bot=request["bot"], record=record)

    async def main() -> None:
        with caught_signals() as signals:
            await run_in_terminal(reloader.run, signals)

    trio.run(main)


COMMANDS = (new,)
