"""What ncurses sends, and the CPU that Python's curses takes, to show a series of canvases."""

import os
import pickle
import subprocess
import sys
import termios
import time
from itertools import groupby


def draw_with_ncurses(canvases, careful=False):
    """Bytes and seconds for all the screens after the first.

    Every row is written to the window and curses finds the changes, as it does for most games.
    A `careful` program has worked out which rows changed, and writes only those.
    """
    from ttycade.graphics.canvas import cells_of

    screens = [
        [
            [
                ("".join(glyph for glyph, _ in run), tuple(style))
                for style, run in groupby(row, lambda cell: cell[1])
            ]
            for row in cells_of(canvas)
        ]
        for canvas in canvases
    ]
    master, tty = os.openpty()
    termios.tcsetwinsize(tty, (canvases[0].height, canvases[0].width))
    environment = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
    pipes = {"stdin": subprocess.PIPE, "stdout": tty, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-P", __file__], env=environment, **pipes) as child:
        os.close(tty)
        pickle.dump((screens, careful), child.stdin)
        child.stdin.close()
        output = bytearray()
        try:
            while data := os.read(master, 1 << 16):
                output += data
        except OSError:  # the child has closed the pty
            pass
        os.close(master)
        seconds = float(child.stderr.read())
    *frames, _ = output.split(b"\0")
    assert len(frames) == len(screens)
    return sum(map(len, frames[1:])), seconds


def _draw(screens, careful):
    import curses
    import locale

    locale.setlocale(locale.LC_ALL, "")
    window = curses.initscr()
    curses.start_color()
    curses.use_default_colors()
    curses.raw()
    curses.nonl()
    curses.curs_set(0)
    window.leaveok(True)
    window.idlok(True)
    pairs, attributes = {(None, None): 0}, {}
    for style in sorted({style for rows in screens for row in rows for _, style in row}, key=str):
        fg, bg, bold, reverse = style
        if (fg, bg) not in pairs:
            curses.init_pair(len(pairs), *(-1 if colour is None else colour for colour in (fg, bg)))
            pairs[fg, bg] = curses.color_pair(len(pairs))
        attributes[style] = pairs[fg, bg] | curses.A_BOLD * bold | curses.A_REVERSE * reverse
    shown, seconds = [None] * len(screens[0]), 0.0
    for number, rows in enumerate(screens):
        start = time.process_time()
        for y, row in enumerate(rows):
            if not careful or row != shown[y]:
                window.move(y, 0)
                for text, style in row:
                    try:  # noqa: SIM105  (suppress would slow curses unfairly)
                        window.addstr(text, attributes[style])
                    except curses.error:  # raised after writing the screen's last cell
                        pass
        window.refresh()
        seconds += (time.process_time() - start) * (number > 0)
        shown = rows
        os.write(1, b"\0")
    print(seconds, file=sys.stderr)


if __name__ == "__main__":
    _draw(*pickle.load(sys.stdin.buffer))
