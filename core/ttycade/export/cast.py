"""asciicast version 2: what the viewer would show, at normal speed."""

import json
from collections.abc import Callable, Iterator

from ttycade.config.settings import Settings
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.theme import theme_for
from ttycade.replay.timeline import Timeline
from ttycade.terminal.capabilities import FALLBACK_KIND, capabilities_of
from ttycade.terminal.encoder import Encoder
from ttycade.viewer.replay_view import ReplayView

FRAME_MS = 16


def lines(
    timeline: Timeline, size: tuple[int, int], progress: Callable[[float], None] | None = None
) -> Iterator[str]:
    """`progress` is told what fraction is done."""
    header, view = timeline.replay.header, ReplayView(timeline, Settings())
    capabilities = capabilities_of(FALLBACK_KIND)
    encoder = Encoder(capabilities, raw=False)  # a player's terminal may add a return to a newline
    yield json.dumps(
        {
            "version": 2,
            "width": size[0],
            "height": size[1],
            "timestamp": int(header.started.timestamp()),
            "title": f"{timeline.spec.title} {header.setup.mode}",
            "env": {"TERM": FALLBACK_KIND},
        }
    )
    before = capabilities.sequence("civis")
    ms: int | None = 0
    while ms is not None:
        timeline.seek(ms)
        if progress:
            progress(timeline.now_ms / max(1, timeline.end_ms))
        canvas = Canvas(*size)
        again_ms = view.draw(canvas, theme_for(), 1.0, touched=False)
        frame, before = before + encoder.encode(canvas).decode(), ""
        if again_ms is None:
            frame += capabilities.sequence("sgr0") + capabilities.sequence("cnorm")
        if frame:
            yield json.dumps([timeline.now_ms / 1000, "o", frame])
        ms = None if again_ms is None else max(again_ms, ms + FRAME_MS)
