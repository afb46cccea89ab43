"""Minesweeper: clicks, and a leaderboard of best times. Run: ttycade play ./minesweeper.py"""

from ttycade import Board, GameSpec, Generator, Grid, Mode, Moment, Option, SideBySide, Style

WIDTH, HEIGHT = 12, 10
CELLS = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]
STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
COLOURS = {"1": "blue", "2": "green", "3": "red", "4": "purple"}
PANEL = 16


def around(cell):
    x, y = cell
    return [other for other in CELLS if max(abs(other[0] - x), abs(other[1] - y)) <= 1]


class Minefield(Board):
    def __init__(self, setup):
        self.random, self.count = Generator(setup.seed), setup.number("mines")
        self.shown = dict.fromkeys(CELLS, "#")  # or F for a flag, * for a mine, or a number
        self.mines, self.cursor, self.latest = [], (0, 0), None

    def apply(self, now_ms, action, edge, cell=None):
        """A click comes with its cell. A key comes with none, and acts at the cursor."""
        if action in STEPS:
            cell = self.cursor[0] + STEPS[action][0], self.cursor[1] + STEPS[action][1]
        cell = cell or self.cursor
        if cell not in self.shown:
            return
        self.cursor = cell
        if action == "flag" and self.shown[cell] in "#F":
            self.shown[cell] = "F" if self.shown[cell] == "#" else "#"
        elif action == "open" and self.shown[cell] == "#":
            self.open(cell)
            self.latest = Moment(now_ms, "step")

    def open(self, cell):
        if not self.mines:  # the first click is always safe
            free = [other for other in CELLS if other not in around(cell)]
            self.mines = self.random.shuffled(free)[: self.count]
        if cell in self.mines:
            self.shown |= dict.fromkeys(self.mines, "*")
            self.over = True
            return
        near = sum(other in self.mines for other in around(cell))
        self.shown[cell], self.score = str(near), self.score + 1
        for other in around(cell):
            if near == 0 and self.shown[other] == "#":
                self.open(other)
        self.won = self.over = self.score == len(CELLS) - self.count

    def rows(self):
        return ["".join(self.shown[x, y] for x in range(WIDTH)) for y in range(HEIGHT)]

    def facts(self):
        return {"score": self.score, "won": self.won, "rows": self.rows()}

    def moment(self):
        return self.latest


def look(value, theme, cell_width):
    if value in "#F*":
        colour = {"#": "grey", "F": "yellow", "*": "red"}[value]
        return value.replace("#", "·"), theme.fill(colour)
    return None if value == "0" else (value, theme.ink(COLOURS.get(value, "orange")))


def draw(field, canvas, view):
    theme = view.theme
    grid = Grid(canvas, WIDTH, HEIGHT, theme, margins=(1, 1, PANEL + 2, 1), clickable=True)
    canvas.frame(grid.x - 1, grid.y - 1, grid.area.width + 2, grid.area.height + 2, theme.border)
    grid.draw(field.rows(), look)
    if not field.over:
        under = field.shown[field.cursor].replace("#", "?").replace("0", "")
        grid.put(*field.cursor, f">{under}", Style(bold=True))
    flags = list(field.shown.values()).count("F")
    figures = [("Time", f"{view.beat(1000)} s"), ("Mines", str(field.count - flags))]
    figures += [("Score", str(field.score)), ("Best", view.best), ("", ""), *view.keys[0]]
    canvas.region(grid.x + grid.area.width + 2, grid.y, PANEL, HEIGHT).table(figures, theme)


SPEC = GameSpec(
    id="minesweeper",
    title="Minesweeper",
    help="Open every cell that has no mine. A number counts the mines beside it.\n"
    "Click to open a cell, and right-click to flag it.",
    create=lambda setup: SideBySide([Minefield(setup)]),
    draw=draw,
    size=lambda field: (2 * WIDTH + PANEL + 3, HEIGHT + 2),
    actions={**dict.fromkeys(STEPS, "move"), "open": "open", "flag": "flag"},
    keys={**{step: step for step in STEPS}, "open": "space enter", "flag": "f"},
    clicks={"open": "left", "flag": "right"},
    hidden_information=True,
    timed=False,
    modes=[
        Mode(
            "classic",
            "Clear the field against the clock",
            [Option("mines", 15, range(1, 61), "mines", menu=(15, 25), leaderboards=(25,))],
            rankings=["time"],
        )
    ],
)
