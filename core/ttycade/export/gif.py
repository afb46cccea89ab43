"""An animated GIF. Each frame has only the cells that changed, and is written as it is drawn."""

import contextlib
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, pairwise

from PIL import GifImagePlugin, Image, ImageColor, ImageDraw, ImageFont

from ttycade.export.cells import CELL_HEIGHT, CELL_WIDTH, PAPER, SHADES, SHAPES, colours
from ttycade.export.clip import Clip, Film, Patch, Progress
from ttycade.graphics.style import Style, rgb
from ttycade.graphics.text import in_ascii

FRAME_MS, RESULT_MS = 50, 2000  # the least time between frames; the wait on a game's last frame
LEAST_DELAY_MS, MOST_DELAY_MS = 20, 655_350  # browsers stretch a shorter one; 16 bits of 10 ms
MARGIN, FONT_SIZE, BASELINE = 12, 16, 15
FONTS = "DejaVuSansMono.ttf", "Menlo.ttc", "LiberationMono-Regular.ttf", "NotoSansMono-Regular.ttf"
INK_LEVELS = 4  # between paper and ink, at the edges of letters
PALETTE = [rgb(colour) for colour in range(256)]
UNCHANGED = 0  # the transparent colour: the palette has another black
KEEP_FRAME = 1  # GIF's disposal method
TRAILER = b";"


def parts(clip: Clip, progress: Progress) -> Iterator[bytes]:
    film = Film(clip, FRAME_MS, progress)
    size = film.columns * CELL_WIDTH + 2 * MARGIN, film.rows * CELL_HEIGHT + 2 * MARGIN
    paper = Image.new("P", size, _mixed(PAPER, PAPER, 0))
    paper.putpalette(bytes(chain(*PALETTE)))
    yield b"".join(GifImagePlugin.getheader(paper.copy(), info={"loop": 0})[0])
    end_ms = clip.length_ms + (RESULT_MS if clip.end_ms == clip.timeline.end_ms else 0)
    for (ms, patches), (next_ms, _) in pairwise(chain(film.changes(), [(end_ms, [])])):
        image = paper if ms == 0 else Image.new("P", size, UNCHANGED)
        for patch in patches:
            image.paste(_tile(patch.glyph, patch.style, patch.columns), _corner(patch))
        box = image.getbbox() or (0, 0, 1, 1)
        delay_ms = max(LEAST_DELAY_MS, min(next_ms // 10 * 10 - ms // 10 * 10, MOST_DELAY_MS))
        how = {"duration": delay_ms, "disposal": KEEP_FRAME, "transparency": UNCHANGED}
        yield b"".join(GifImagePlugin.getdata(image.crop(box), box[:2], **how))
    yield TRAILER


def _corner(patch: Patch) -> tuple[int, int]:
    return MARGIN + patch.x * CELL_WIDTH, MARGIN + patch.y * CELL_HEIGHT


@lru_cache(maxsize=4096)
def _tile(glyph: str, style: Style, columns: int) -> Image.Image:
    mask = Image.new("L", (columns * CELL_WIDTH, CELL_HEIGHT), round(255 * SHADES.get(glyph, 0)))
    for x, y, width, height in SHAPES.get(glyph, ()):
        mask.paste(255, (x, y, x + width, y + height))
    if glyph not in SHAPES and glyph not in SHADES:
        mask = _letter(glyph, mask.width, stroke=0.3 if style.bold else 0)
    levels = [_mixed(*colours(style), level / INK_LEVELS) for level in range(INK_LEVELS + 1)]
    indices = bytes(levels[round(cover * INK_LEVELS / 255)] for cover in mask.tobytes())
    return Image.frombytes("P", mask.size, indices)


def _letter(glyph: str, width: int, stroke: float) -> Image.Image:
    """Its ink, centred in the width, or squeezed into it."""
    if not (font := _installed_font()):
        glyph = in_ascii(glyph)  # Pillow's own font has little else
    drawn_with = font or ImageFont.load_default(FONT_SIZE)
    mask = Image.new("L", (max(width, round(drawn_with.getlength(glyph))), CELL_HEIGHT))
    place = mask.width / 2, BASELINE
    ImageDraw.Draw(mask).text(place, glyph, 255, drawn_with, "ms", stroke_width=stroke)
    return mask.resize((width, CELL_HEIGHT))


@cache
def _installed_font() -> ImageFont.FreeTypeFont | None:
    for name in FONTS:
        with contextlib.suppress(OSError):
            return ImageFont.truetype(name, FONT_SIZE)  # it looks in the system's font folders
    return None


@cache
def _mixed(ink: str, paper: str, share: float) -> int:
    """The colour of the palette that is nearest to that share of ink on the paper."""
    pairs = zip(ImageColor.getrgb(ink), ImageColor.getrgb(paper), strict=True)
    wanted = [share * over + (1 - share) * under for over, under in pairs]
    return min(
        range(UNCHANGED + 1, len(PALETTE)),
        key=lambda index: sum((a - b) ** 2 for a, b in zip(PALETTE[index], wanted, strict=True)),
    )
