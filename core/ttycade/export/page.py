"""A web page that plays a clip: one file, which loads nothing. `templates/player.js` reads it."""

import base64
import json
import zlib
from collections.abc import Iterator
from typing import Any

import jinja2

from ttycade.export.cells import CELL_HEIGHT, CELL_WIDTH, SHADES, SHAPES, colours
from ttycade.export.clip import Clip, Film, Progress
from ttycade.graphics.style import Style
from ttycade.graphics.text import duration, printable
from ttycade.replay.describing import who_wins

FRAME_MS = 33
MOST_HIGHLIGHTS = 200


def environment(*packages: str) -> jinja2.Environment:
    """With the templates of these packages. Whatever is put into one is escaped."""
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(each) for each in packages]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"duration": duration, "printable": printable}
    return templates


def parts(clip: Clip, progress: Progress) -> Iterator[bytes]:
    template = environment("ttycade.export").get_template("player.html")
    return map(str.encode, template.generate(fields(clip, progress)))


def fields(clip: Clip, progress: Progress) -> dict[str, Any]:
    """What `player.html` is filled with."""
    timeline, film = clip.timeline, Film(clip, FRAME_MS, progress)
    highlights = [
        (moment.at_ms - clip.start_ms, moment.label)
        for moment in timeline.highlights
        if clip.start_ms <= moment.at_ms <= clip.end_ms
    ]
    timeline.seek(clip.end_ms)
    return {
        "game": f"{timeline.spec.title} {timeline.replay.header.setup.mode}",
        "names": clip.names,
        "played": f"{timeline.replay.header.started:%Y-%m-%d}",
        "result": who_wins(timeline.simulation, clip.names) if len(clip.names) > 1 else None,
        "length_ms": clip.length_ms,
        "highlights": highlights[:: 1 + len(highlights) // (MOST_HIGHLIGHTS + 1)],
        "film": film,
        "cell": (CELL_WIDTH, CELL_HEIGHT),
        "frames": _packed(_frames(film)),
    }


def _frames(film: Film) -> Iterator[list[Any]]:
    """Each is its time, the tiles that are new in it, and then pairs of a place and a tile."""
    tiles: dict[tuple[str, Style, int], int] = {}
    for ms, patches in film.changes():
        new, pairs = [], list[int]()
        for x, y, glyph, style, columns in patches:
            if (key := (glyph, style, columns)) not in tiles:
                tiles[key] = len(tiles)
                new.append(_tile(*key))
            pairs += y * film.columns + x, tiles[key]
        yield [ms, new, pairs]


def _tile(glyph: str, style: Style, columns: int) -> dict[str, object]:
    ink, paper = colours(style)
    shapes = SHAPES.get("█" if glyph in SHADES else glyph)
    look = {"ink": ink, "paper": paper, "bold": style.bold, "shade": SHADES.get(glyph, 1)}
    return {"glyph": glyph, "columns": columns, "shapes": shapes, **look}


def _packed(frames: Iterator[list[Any]]) -> Iterator[str]:
    """A line of JSON for each, all deflated, in pieces of base64."""
    packer = zlib.compressobj()
    for frame in frames:
        if piece := packer.compress(f"{json.dumps(frame, separators=(',', ':'))}\n".encode()):
            yield base64.b64encode(piece).decode()
    yield base64.b64encode(packer.flush()).decode()
