"""What the screen of a contest's attempt adds to the game: what it is, and the player's lead."""

from bisect import bisect_right
from typing import NamedTuple

from ttycade.engine.resolve import mode_named
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import shortened
from ttycade.graphics.theme import Theme
from ttycade.match.shown import ShownMatch

NAME_COLUMNS = 8


class AttemptLabel(NamedTuple):
    title: str
    rival: str = ""
    """Who has the best entry so far."""
    progress: tuple[tuple[int, int], ...] = ()
    """That entry's, as game times and values. It says nothing of what comes in the game."""

    def draw(self, canvas: Canvas, match: ShownMatch, now_ms: int, theme: Theme) -> int | None:
        """Returns the game time at which the rival's progress next changes."""
        canvas.text(0, canvas.height - 1, f" {self.title} ", theme.fill("yellow"))
        if not self.progress:
            return None
        passed = bisect_right(self.progress, now_ms, key=lambda step: step[0])
        own = match.shown().facts()[0][mode_named(match.spec, match.header.setup.mode).progress]
        lead = own - self.progress[max(0, passed - 1)][1]
        draw_lead(canvas, lead, theme, shortened(self.rival, NAME_COLUMNS))
        return self.progress[passed][0] if passed < len(self.progress) else None


def draw_lead(canvas: Canvas, lead: int, theme: Theme, rival: str = "") -> None:
    text = f"{abs(lead)} {'ahead' if lead > 0 else 'behind'}" if lead else "dead heat"
    if rival:
        text += f" {'of ' if lead > 0 else '' if lead else 'with '}{rival}"
    style = theme.fill("green" if lead > 0 else "red" if lead else "grey")
    canvas.text(canvas.width, canvas.height - 1, f" {text} ", style, "right")
