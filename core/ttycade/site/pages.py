"""Making the site's pages, and bringing a folder up to date with them."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import jinja2

from ttycade import contests
from ttycade.errors import BrokenGameError, UserError
from ttycade.export import page as player
from ttycade.export.clip import Clip, Progress
from ttycade.replay.timeline import Timeline
from ttycade.runtime.replay_jobs import survey_file
from ttycade.site.content import Content, Playable
from ttycade.site.folder import Folder, mark
from ttycade.store.records import Player

SECTIONS = "leaderboards", "dailies", "cups", "season", "players", "index"
LONGEST_GAME_MS = 20 * 60_000  # of a longer one, only the end is shown


@dataclass(frozen=True)
class Report:
    pages: int
    written: int
    deleted: int
    problems: list[str]


def publish(content: Content, root: Path, progress: Progress) -> Report:
    """A page is written before any that lists it, and deleted only when none does."""
    folder, games, problems = Folder(root), dict[str, str](), []
    profiles = {_player_page(each.player): each for each in content.profiles}
    listings = [*profiles, *(f"{name}.html" for name in SECTIONS)]
    folder.require_free([*listings, *map(_game_page, content.games)])
    templates = _templates(content, games)
    for done, game in enumerate(content.games):
        progress(done / len(content.games))
        page, stamp = _game_page(game), _digest(f"{version('ttycade')} {game.name}")
        try:
            if not folder.has(page, stamp):
                folder.write(page, _game(templates, game, page=page, stamp=stamp))
            games[game.replay] = page
        except (UserError, BrokenGameError) as error:
            problems.append(f"{game.replay} cannot be played on the site: {error}")
    for page in listings:
        template = templates.get_template("profile.html" if page in profiles else page)
        text = template.render(page=page, stamp="", profile=profiles.get(page))
        folder.update(page, text.encode())
    pages = {*listings, *games.values()}
    return Report(len(pages), folder.written, folder.delete_all_but(pages), problems)


def _game(templates: jinja2.Environment, game: Playable, **where: str) -> Iterator[bytes]:
    end_ms = (timeline := Timeline(survey_file(game.path))).end_ms
    clip = Clip(timeline, max(0, end_ms - LONGEST_GAME_MS), end_ms, [game.name])
    fields = player.fields(clip, lambda _: None)
    return map(str.encode, templates.get_template("game.html").generate(fields, **where))


def _templates(content: Content, games: dict[str, str]) -> jinja2.Environment:
    """`games` has the page of each replay that has one."""
    named, templates = content.player_named(), player.environment("ttycade.site", "ttycade.export")
    templates.globals |= {
        "content": content,
        "games": games,
        "mark": mark,
        "season_name": contests.season_name,
        "player_page": lambda name: (found := named(name)) and _player_page(found),
    }
    templates.filters |= {
        "day": contests.day_of,
        "minute": lambda at: f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M} UTC",
    }
    return templates


def _game_page(game: Playable) -> str:
    return f"games/{game.replay}.html"


def _player_page(who: Player) -> str:
    """Safe in any path or link, and different for each player."""
    name = who.alias or who.account
    plain = "".join(re.findall("[a-z0-9]", name))
    return f"players/{name if plain == name else f'{plain}_{_digest(name)}'}.html"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
