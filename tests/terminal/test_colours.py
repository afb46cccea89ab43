"""Our colours, beside those that ncurses sends for the same TERM."""

import subprocess

import pytest

from tests.support.programs import need
from ttycade.graphics.style import PLAIN, Style
from ttycade.terminal.capabilities import capabilities_of

TERMS = """
    alacritty ansi cons25 cygwin dtterm dvtm Eterm Eterm-256color gnome gnome-256color hurd
    iTerm.app iTerm2.app kitty konsole konsole-16color konsole-256color linux linux-16color mintty
    mlterm mlterm-256color ms-terminal nsterm putty putty-256color rxvt rxvt-16color rxvt-88color
    rxvt-256color rxvt-unicode rxvt-unicode-256color screen screen-16color screen-256color
    screen.linux screen.xterm-256color st st-256color sun sun-color teraterm terminator tmux
    tmux-256color vscode vt100 vt220 vte vte-256color wsvt25 xterm xterm-16color xterm-88color
    xterm-256color xterm-color xterm-mono
"""


def tput(term, *requests):
    argv = [need("tput"), "-T", term, "-S"]
    return subprocess.run(argv, input="\n".join(requests), capture_output=True, text=True).stdout


def meaning(sequence):
    """The colours and boldness that SGR sequences leave, by ECMA-48 and xterm's additions."""
    found = {}
    for parameters in sequence.removeprefix("\x1b[").removesuffix("m").split("m\x1b["):
        codes = map(int, parameters.replace(":", ";").split(";"))
        for code in codes:
            layer = {3: "fg", 4: "bg", 9: "fg", 10: "bg"}.get(code // 10)
            if code in (38, 48):
                assert next(codes) == 5
                found[layer] = next(codes)
            elif layer:
                found[layer] = code % 10 + 8 * (code >= 90)
            elif code not in (22, 25):  # linux-16color turns off what makes a colour bright
                found["bold" if code == 1 else code] = True
            elif code == 22:
                found.pop("bold", None)
    return found


@pytest.mark.parametrize("term", TERMS.split())
def test_colours_are_those_of_ncurses(term):
    if not (theirs := tput(term, "colors")):
        need("the terminfo of ncurses-term")
    ours = capabilities_of(term)
    assert ours.colours <= max(0, int(theirs)) and bool(ours.colours) == (int(theirs) > 0)
    numbers = range(ours.colours)
    for layer, name in (("fg", "setaf"), ("bg", "setab")):
        sent = tput(term, *(f"{name} {number}" for number in numbers)).split("\x1b")[1:]
        for number, sequence in zip(numbers, sent, strict=True):
            pen = ours.change_pen(PLAIN, Style(**{layer: number}, bold=True))
            assert meaning(pen) == meaning(f"\x1b{sequence}") | {"bold": True}, pen
