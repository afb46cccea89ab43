"""The puzzles, easiest first. Each takes all of its pieces, and the move that it is named for."""

from typing import NamedTuple


class Puzzle(NamedTuple):
    board: str
    queue: str
    tip: str


TUCK = "Send it to the floor, then slide it under."
SPIN = "Stand it in the gap, then turn it."
KICK = "Lay it flat on top. A turn kicks it down."
LOW_TURN = "Slide it under the roof, then turn it."
PLAN = "Plain drops will do. Only one plan works."

PUZZLES = {
    "o-tuck": Puzzle("#####..###/#####...##/#####...##", "OJ", TUCK),
    "l-tuck": Puzzle("###...####/#.....####", "LO", TUCK),
    "j-tuck": Puzzle("#...######/#.....####", "JO", TUCK),
    "t-tuck": Puzzle("##....####/###....###", "TT", TUCK),
    "i-tuck": Puzzle("##.....###/##.......#", "ILO", TUCK),
    "s-spin": Puzzle("####..####/###......#", "SI", SPIN),
    "z-spin": Puzzle("####..####/#......###", "ZI", SPIN),
    "s-spin-double": Puzzle("###....###/##....####", "SS", "Drop the first. Spin the second."),
    "z-spin-double": Puzzle("#....#####/##....####", "ZZ", "Drop the first. Spin the second."),
    "l-spin": Puzzle("####.#####/##.......#", "LI", SPIN),
    "j-spin": Puzzle("##.....###/######...#", "JI", SPIN),
    "l-spin-double": Puzzle("##.....###/####...###", "IL", "The I makes a roof for the L."),
    "j-spin-double": Puzzle("##.....###/##...#####", "IJ", "The I makes a roof for the J."),
    "i-spin": Puzzle("###..#####/###..#####/#....#####", "IO", SPIN),
    "t-spin-mini": Puzzle("...#######/..########/...#######", "TL", SPIN),
    "t-spin-single": Puzzle("#######.../######..../#######.##", "TJ", SPIN),
    "t-spin-double": Puzzle("####....##/###...####/####.#####", "TI", SPIN),
    "s-spin-triple": Puzzle("#....#####/###.######/###..#####/####.#####", "SI", KICK),
    "z-spin-triple": Puzzle("######..../#######.##/######..##/######.###", "ZI", KICK),
    "t-spin-triple": Puzzle(
        "####....##/#####....#/########.#/#######..#/########.#", "TII", LOW_TURN
    ),
    "two-spins": Puzzle("###.######/###...####/###...####/###.######", "LJ", "Spin them both."),
    "triple-and-spin": Puzzle(
        "##....####/#....#####/#.########/#..#######/#.########", "TSS", LOW_TURN
    ),
    "perfect-clear": Puzzle("###....###/###...####/###..#####/###...####", "TOI", PLAN),
    "perfect-four": Puzzle("##.....###/##....####/##...#####/##....####", "IJOT", PLAN),
    "three-spins": Puzzle(
        "##.....###/##....####/##...#####/##....####", "ITJZ", "Only the T goes straight in."
    ),
}
