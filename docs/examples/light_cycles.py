"""Light cycles: four seats on one field. Run: ttycade play ./light_cycles.py --players 4"""

from ttycade import Game, GameSpec, Grid, Mode, Outcome

WIDTH, HEIGHT, STEP_MS, PANEL = 30, 20, 120, 16
STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
STARTS = [((3, 4), "right"), ((26, 15), "left"), ((24, 2), "down"), ((5, 17), "up")]
COLOURS = ["cyan", "orange", "green", "purple"]


def ahead(cell, heading):
    return cell[0] + STEPS[heading][0], cell[1] + STEPS[heading][1]


class Arena(Game):
    tick_ms = STEP_MS

    def __init__(self, setup):
        self.heads = [cell for cell, _ in STARTS[: setup.players]]
        self.headings = [heading for _, heading in STARTS[: setup.players]]
        self.turns = list(self.headings)
        self.trails = {cell: seat for seat, cell in enumerate(self.heads)}
        self.riding = list(range(setup.players))
        self.scores = [0] * setup.players  # steps survived

    def apply(self, now_ms, seat, action, edge):
        if ahead(STEPS[action], self.headings[seat]) != (0, 0):  # no turning back
            self.turns[seat] = action

    def forfeit(self, now_ms, seat):
        self.riding = [other for other in self.riding if other != seat]

    def tick(self, now_ms):
        self.headings = list(self.turns)
        wanted = {seat: ahead(self.heads[seat], self.headings[seat]) for seat in self.riding}
        cells = list(wanted.values())
        self.riding = [
            s for s, cell in wanted.items() if self.free(cell) and cells.count(cell) == 1
        ]
        for seat in self.riding:
            self.heads[seat], self.trails[wanted[seat]] = wanted[seat], seat
            self.scores[seat] += 1

    def free(self, cell):
        return 0 <= cell[0] < WIDTH and 0 <= cell[1] < HEIGHT and cell not in self.trails

    def outcome(self):
        if len(self.riding) > 1:
            return None
        return Outcome.from_scores([(n, s in self.riding) for s, n in enumerate(self.scores)])

    def facts(self):
        seats = enumerate(zip(self.scores, self.heads, strict=True))
        return [{"score": n, "at": at, "riding": s in self.riding} for s, (n, at) in seats]


def bot(arena, seat, level, now_ms, generator):
    """Take the way with the longest clear run, just before the next step."""

    def clear_run(heading):
        cell, length = ahead(arena.heads[seat], heading), 0
        while arena.free(cell):
            cell, length = ahead(cell, heading), length + 1
        return min(length, 6) + (length > 0 and heading == arena.headings[seat])

    best = max(generator.shuffled(STEPS), key=clear_run)
    return [(0, best), (STEP_MS - now_ms % STEP_MS, None)]


def look(seat, theme, cell_width):
    return None if seat is None else theme.block(COLOURS[seat])


def draw(arena, canvas, view):
    theme = view.theme
    grid = Grid(canvas, WIDTH, HEIGHT, theme, margins=(1, 1, PANEL + 2, 1))
    canvas.frame(grid.x - 1, grid.y - 1, grid.area.width + 2, grid.area.height + 2, theme.border)
    grid.draw([tuple(arena.trails.get((x, y)) for x in range(WIDTH)) for y in range(HEIGHT)], look)
    panel = canvas.region(grid.x + grid.area.width + 2, grid.y, PANEL, grid.area.height)
    panel.text(0, 0, f"Score {max(arena.scores)}", theme.strong)
    for seat, head in enumerate(arena.heads):
        mark, ink = str(seat + 1) if seat in arena.riding else "X", theme.ink(COLOURS[seat])
        grid.put(*head, mark, ink)
        panel.text(0, 2 + 2 * seat, f"{mark} {view.names[seat]}", ink)
        panel.region(2, 3 + 2 * seat, PANEL - 2, 1).table(view.keys[seat], theme)


WASD = {"left": "a", "right": "d", "up": "w", "down": "s"}
ARROWS = {step: step for step in STEPS}
SPEC = GameSpec(
    id="cycles",
    title="Light cycles",
    help="Your cycle leaves a wall behind it. The last one riding wins.",
    create=Arena,
    draw=draw,
    size=lambda arena: (WIDTH + PANEL + 3, HEIGHT // 2 + 2),
    actions=dict.fromkeys(STEPS, "steer"),
    keys=ARROWS,
    versus_keys=(WASD, ARROWS),
    bot=bot,
    irreversible=lambda arena: len(arena.riding),
    modes=[Mode("arena", "The last one riding wins", players=(2, 3, 4), rankings=())],
)
