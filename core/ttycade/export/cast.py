"""asciicast version 2: what the viewer would show, at normal speed."""

import json
from collections.abc import Iterator
from functools import partial

from ttycade.config.settings import Settings
from ttycade.export.clip import Clip, Progress, size_for
from ttycade.graphics.theme import theme_for
from ttycade.terminal.capabilities import FALLBACK_KIND, capabilities_of
from ttycade.terminal.encoder import Encoder
from ttycade.viewer.replay_view import ReplayView

FRAME_MS = 16


def parts(clip: Clip, progress: Progress) -> Iterator[bytes]:
    timeline, capabilities = clip.timeline, capabilities_of(FALLBACK_KIND)
    header, (width, height) = timeline.replay.header, size_for(timeline)
    encoder = Encoder(capabilities, raw=False)  # a player's terminal may add a return to a newline
    yield _line(
        {
            "version": 2,
            "width": width,
            "height": height,
            "timestamp": int(header.started.timestamp()),
            "title": f"{timeline.spec.title} {header.setup.mode}",
            "env": {"TERM": FALLBACK_KIND},
        }
    )
    draw = partial(ReplayView(timeline, Settings()).draw, theme=theme_for(), speed=1.0)
    before = capabilities.sequence("civis")
    for ms, canvas in clip.frames(partial(draw, touched=False), FRAME_MS, progress):
        frame, before = before + encoder.encode(canvas).decode(), ""
        if ms == clip.length_ms:
            frame += capabilities.sequence("sgr0") + capabilities.sequence("cnorm")
        if frame:
            yield _line([ms / 1000, "o", frame])


def _line(value: object) -> bytes:
    return f"{json.dumps(value)}\n".encode()
