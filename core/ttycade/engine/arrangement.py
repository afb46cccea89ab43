"""Where panes go: together in the middle, with the viewer's own as large as they can be."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ttycade.graphics.canvas import Box

Size = tuple[int, int]
MAX_GAP = 4  # columns between panes


class Panes(NamedTuple):
    own: tuple[int, ...]
    others: tuple[int, ...]
    sizes: tuple[Size, ...]
    """Those that a pane can be drawn at, smallest first."""
    least: Size
    """The smallest that is good enough to play on."""

    @property
    def playable_sizes(self) -> list[Size]:
        return [size for size in self.sizes if _holds(size, self.least)] or [self.least]


class _Block(NamedTuple):
    """Panes of one size, in rows."""

    panes: tuple[int, ...]
    size: Size
    rows: int = 1

    @property
    def columns(self) -> int:
        return -(-len(self.panes) // self.rows)


@lru_cache(maxsize=256)
def arrange(panes: Panes, width: int, height: int) -> dict[int, Box]:
    """A box for each pane that fits. The viewer's own always have one."""
    for blocks in _best_first(panes):
        total_width = sum(block.columns * block.size[0] for block in blocks)
        total_height = max(block.rows * block.size[1] for block in blocks)
        if total_width <= width and total_height <= height:
            break
    gaps = sum(block.columns for block in blocks) - 1
    gap = max(0, min(MAX_GAP, (width - total_width) // (gaps + 2)))
    left, boxes = max(0, width - total_width - gaps * gap) // 2, {}
    for block in blocks:
        pane_width, pane_height = block.size
        top = max(0, height - block.rows * pane_height) // 2
        for index, pane in enumerate(block.panes):
            row, column = divmod(index, block.columns)
            x, y = left + column * (pane_width + gap), top + row * pane_height
            boxes[pane] = Box(x, y, pane_width, pane_height)
        left += block.columns * (pane_width + gap)
    return boxes


def _best_first(panes: Panes) -> Iterator[list[_Block]]:
    own, others = panes.own, panes.others
    everyone = tuple(sorted(own + others))
    if len(everyone) == 2 or not others:
        for size in reversed(panes.playable_sizes):
            yield [_Block(everyone, size)]
    own_sizes = panes.playable_sizes if own else panes.sizes[-1:]
    for own_size in reversed(own_sizes) if others else ():
        for size in reversed(panes.sizes):
            for rows in range(1, min(3, len(others)) + 1) if _holds(own_size, size) else ():
                yield _beside(_Block(own, own_size), _Block(others, size, rows))
    for count in reversed(range(0 if own else 1, len(others))):
        for rows in (1, 2):
            some = _Block(others[:count], panes.sizes[0], min(rows, max(1, count)))
            yield _beside(_Block(own, panes.playable_sizes[0]), some)


def _beside(*blocks: _Block) -> list[_Block]:
    return [block for block in blocks if block.panes]


def _holds(outer: Size, inner: Size) -> bool:
    return outer[0] >= inner[0] and outer[1] >= inner[1]
