"""Exporting the replay that is being watched."""

from pathlib import Path

import trio

from ttycade import files
from ttycade.arcade.user import User
from ttycade.errors import UserError
from ttycade.export import formats
from ttycade.export.clip import Clip
from ttycade.gameplay.preferences import is_under_sshd
from ttycade.replay.timeline import Survey, Timeline
from ttycade.widgets.choices import Item
from ttycade.widgets.dialog import Dialog, explained, tell
from ttycade.widgets.progress import ProgressBox

SHORT_CLIP_MS = 15_000
CHOICES = (
    Item("page", "A web page that plays it"),
    Item("gif", "A GIF"),
    Item("clip", f"A GIF of the {SHORT_CLIP_MS // 1000} s up to here"),
    Item(None, "Back"),
)


async def show(user: User, path: Path, survey: Survey, now_ms: int) -> None:
    """Into the current folder. Somebody who came over SSH is told how to fetch it instead."""
    replay = survey.replay.header.id
    async with explained(user.session):
        await user.store.games.require_viewable_file(path, user.account)
        is_stored = path.parent == user.store.paths.replays  # any other was named in a shell
        if user.store.hosted or (is_under_sshd() and is_stored):
            await _tell_commands(user, replay)
        elif choice := (await user.show(Dialog(f"Export {replay}", CHOICES, start="page"))).id:
            timeline, name = Timeline(survey), replay
            start_ms, end_ms = 0, timeline.end_ms
            if choice == "clip":
                start_ms = max(0, now_ms - SHORT_CLIP_MS)
                end_ms = min(end_ms, start_ms + SHORT_CLIP_MS)
                name += f"-{end_ms // 1000}s"
            output = Path(name + (".html" if choice == "page" else ".gif")).absolute()
            await _write(user, Clip(timeline, start_ms, end_ms, survey.replay.header.names), output)


async def _tell_commands(user: User, replay: str) -> None:
    lines = [
        "On your own machine, with HOST as you reach it:",
        f"ssh HOST replay {replay} > game",
        "ttycade export game -o game.gif",
        "Or game.html, for a web page.",
    ]
    if not user.store.hosted:
        lines.append("With a shell here, export takes that id.")
    await tell(user.session, "Export", *lines)


async def _write(user: User, clip: Clip, output: Path) -> None:
    """On a thread, which unlike a worker can report its progress and clean up when cancelled."""
    writer, box = formats.writer(output.suffix), ProgressBox[bool]("Exporting")

    def progress(fraction: float) -> None:
        trio.from_thread.check_cancelled()
        if fraction - box.fraction >= 0.01:
            box.fraction = fraction
            trio.from_thread.run_sync(user.session.redraw_in_turn)

    async def work() -> None:
        try:
            await trio.to_thread.run_sync(lambda: files.replace(output, writer(clip, progress)))
        except OSError as error:
            raise UserError(f"{output} cannot be written: {error.strerror}") from None
        box.finish(True)

    if await user.show(box, work):
        await tell(user.session, "Exported", output.name, f"is in {output.parent}")
