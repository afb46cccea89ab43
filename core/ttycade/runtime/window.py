"""What the whole window shows: a scene, with a footer under it and a notice over it."""

from typing import Any

from ttycade.graphics.canvas import Canvas, cells_of
from ttycade.graphics.text import BLANK, shortened
from ttycade.runtime.scene import Footer, Frame, Scene


def fits(scene: Scene[Any], size: tuple[int, int]) -> bool:
    least_width, least_height = scene.size()
    return size[0] >= least_width and size[1] >= least_height


def room_for(scene: Scene[Any], size: tuple[int, int], footer: Footer | None) -> tuple[int, int]:
    width, height = size
    return width, height - (footer.rows(scene, height) if footer else 0)


def draw_window(
    canvas: Canvas, frame: Frame, scene: Scene[Any], footer: Footer | None, notice: str | None
) -> None:
    size = canvas.width, canvas.height
    if not fits(scene, size):
        _draw_too_small(canvas, frame, "{}x{}".format(*scene.size()))
        return
    width, height = room_for(scene, size, footer)
    if footer and height < canvas.height:
        scene.draw(canvas.region(0, 0, width, height), frame)
        footer.draw(canvas.region(0, height, width, canvas.height - height), frame)
    else:
        scene.draw(canvas, frame)
    if notice:
        text, style = f" {shortened(notice, width - 2)} ", frame.theme.fill("yellow")
        canvas.text(width // 2, _notice_row(canvas, height), text, style, "centre")


def _notice_row(canvas: Canvas, height: int) -> int:
    """The last row if its middle is empty, and otherwise the first, where less happens."""
    (last,) = cells_of(canvas.region(canvas.width // 4, height - 1, canvas.width // 2, 1))
    return height - 1 if all(cell == BLANK for cell in last) else 0


def _draw_too_small(canvas: Canvas, frame: Frame, needed: str) -> None:
    lines = (
        ("Window too small", "too small"),
        (f"Needs {needed}", needed),
        ("Q or Esc leaves", "Q leaves"),
    )
    for y, (long, short) in enumerate(lines, max(0, canvas.height // 2 - 1)):
        line = long if len(long) <= canvas.width else short
        canvas.text(canvas.width // 2, y, line, frame.theme.strong, "centre")
