"""How snakes, walls and food look at each size of cell. Without colour, each has its own shape."""

from dataclasses import dataclass
from functools import cache

from ttycade import Style, Theme
from ttycade_games import team_colours
from ttycade_games.snake.field import BODIES, FREE, WALL

Sprite = tuple[str, Style]

COLOURS = dict(zip(BODIES, ("green", "purple", "cyan", "yellow", "blue", "orange"), strict=True))
EYES = {  # by the cell's width
    1: dict.fromkeys(("up", "left", "down", "right"), ""),
    2: {"up": "''", "left": ": ", "down": "..", "right": " :"},
    4: {"up": "•  •\n", "left": "•   \n•   ", "down": "\n•  •", "right": "   •\n   •"},
    6: {"up": "•  •\n\n", "left": "•   \n\n•   ", "down": "\n\n•  •", "right": "   •\n\n   •"},
}
ARROWHEADS = {"up": "/\\", "left": "<:", "down": "\\/", "right": ":>"}
TEAMMATES = "=+:~"  # after the team's number, for each but its first snake
BLACK, WHITE = 16, 231
CUBE_START, CUBE_STRIDES = 16, (36, 6, 1)  # the palette's cube of red, green and blue


@dataclass(frozen=True)
class Look:
    """The look of a field's marks, for a `Grid`.

    In an arena, snakes without colour are written in their seats' numbers, and those that are
    played at this screen (`own`, by mark) stand out: solid, or striped in white or black.
    A snake in a team has its colour and number. Teammates differ in what follows the number.
    """

    arena: bool = False
    own: str = ""
    teams: tuple[int, ...] = ()

    def team(self, mark: str) -> int:
        return self.teams[BODIES.index(mark)] if self.teams else 0

    def colour(self, mark: str) -> str:
        if not self.teams:
            return COLOURS[mark]
        if team := self.team(mark):
            return team_colours.colour(team)
        unused = [c for team, c in enumerate(team_colours.COLOURS, 1) if team not in self.teams]
        return unused[self.teams[: BODIES.index(mark)].count(0)]

    def pair(self, mark: str, cell: int) -> str:
        """The two characters that an arena's snake is written in."""
        seat, team = BODIES.index(mark), self.team(mark)
        if not team:
            return 2 * (mark if self.teams else str(seat + 1))
        earlier = self.teams[:seat].count(team)
        return f"{team}{TEAMMATES[earlier - 1] if earlier and cell > 1 else team}"

    def __call__(self, mark: str, theme: Theme, cell: int) -> Sprite | None:
        if mark == FREE:
            return None
        return wall(theme, cell) if mark == WALL else body(self, mark, theme, cell)


@cache
def body(look: Look, mark: str, theme: Theme, cell: int) -> Sprite:
    is_stripe, mark = mark.isupper(), mark.lower()
    fill, is_own = theme.fill(look.colour(mark)), mark in look.own
    if not theme.colours:
        if look.arena:
            return _tiled(look.pair(mark, cell), cell), fill if is_own else theme.text
        is_first = mark == BODIES[0]
        return (_tiled("[]", cell), fill) if is_first else (_tiled("()", cell), theme.strong)
    if look.team(mark) and cell > 1 and not (is_own and is_stripe):
        return _tiled(look.pair(mark, cell), cell), fill
    if theme.colours < 256:
        if cell == 1 and look.own and not is_own:
            return look.pair(mark, cell)[0], theme.ink(look.colour(mark))
        return _tiled("[]", cell) if is_own else "", fill
    if is_own:
        return "", _standing_out(theme) if is_stripe else fill
    return "", _darker(_darker(fill) if is_stripe and not look.arena else fill)


@cache
def wall(theme: Theme, cell: int) -> Sprite:
    if theme.colours >= 256 or cell == 1:
        return theme.block("grey")
    return _tiled("##", cell), theme.fill("grey") if theme.colours else theme.text


@cache
def head(look: Look, mark: str, heading: str, theme: Theme, cell: int) -> Sprite:
    fill = theme.fill(look.colour(mark))
    if cell == 1 and not _has_pixels(theme):
        return body(look, mark, theme, cell)  # a letter would not say which half it is in
    if theme.colours >= 256:
        return EYES[cell][heading], _standing_out(theme) if mark in look.own else fill
    # With eight colours a head is the same colour as its body, and needs the bolder shape.
    return ARROWHEADS[heading], fill if theme.colours else body(look, mark, theme, cell)[1]


@cache
def crash(theme: Theme, cell: int) -> Sprite:
    if cell == 1 and not _has_pixels(theme):
        return "X", theme.strong
    return _tiled("XX", cell), theme.fill("orange")


@cache
def food(theme: Theme, cell: int) -> Sprite:
    if cell == 1 and not _has_pixels(theme):
        return "*o", _ink("red", theme)
    return theme.block("red") if theme.colours else (_tiled("@@", cell), theme.strong)


@cache
def bonus(theme: Theme, cell: int) -> Sprite:
    if cell == 1 and not _has_pixels(theme):
        return "$s", _ink("yellow", theme)
    return _tiled("$$", cell), theme.fill("yellow") if theme.colours else theme.strong


def _has_pixels(theme: Theme) -> bool:
    """Whether colour alone tells cells of half a row apart."""
    return theme.colours >= 256 and not theme.ascii


def _ink(colour: str, theme: Theme) -> Style:
    return theme.ink(colour)._replace(bold=True) if theme.colours else theme.strong


def _standing_out(theme: Theme) -> Style:
    return Style.on(BLACK if theme.light else WHITE)


def _tiled(pair: str, cell: int) -> str:
    count = max(1, cell // 2)
    return "\n".join([pair * count] * count)


def _darker(fill: Style) -> Style:
    assert fill.bg is not None
    levels = {stride: (fill.bg - CUBE_START) // stride % 6 for stride in CUBE_STRIDES}
    return Style.on(fill.bg - sum(stride for stride, level in levels.items() if level))
