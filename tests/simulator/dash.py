"""A race of a few keys, whose screen and replay say what a judge needs to know.

Each person steps with an action of their own, so a replay shows who played each seat. The screen
has a tag that comes from the seed, so it shows which game it is.
"""

from dataclasses import replace

from ttycade import Game, GameSpec, Generator, Mode, Option, Outcome, Ranking, simulate

GOAL, TICK_MS, LONGEST_MS = 12, 500, 30_000
PREVIEWS = 1
STREAM, TAG_STREAM, TAGS = "stones", "tag", 10**9
# By person. No other key that the simulator presses is among these.
ACTIONS, KEYS, SECOND_SEAT_KEYS = ("a", "b", "c", "d"), "2346", "78ge"


def tag_of(seed):
    return simulate(DASH, seed=seed)["seats"][0]["tag"]


def tag_from_draw(number):
    return f"{number * TAGS >> 64:09}"


class Dash(Game):
    def __init__(self, setup):
        self.tag = f"{Generator(setup.seed, TAG_STREAM).below(TAGS):09}"
        self.steps, self.ticks = [0] * setup.players, 0
        self._stones = Generator(setup.seed, STREAM)
        self.next_stone = self._stones.below(100)

    def apply(self, now_ms, seat, action, edge):
        self.steps[seat] += 1
        self.next_stone = self._stones.below(100)

    def due_ms(self):
        return (self.ticks + 1) * TICK_MS

    def fire(self, now_ms):
        self.ticks += 1

    def facts(self):
        shared = {"tag": self.tag, "stone": self.next_stone}
        return [{"score": n, "won": n >= GOAL, **shared} for n in self.steps]

    def outcome(self):
        over = max(self.steps) >= GOAL or self.ticks * TICK_MS >= LONGEST_MS
        return Outcome.from_scores(self.steps) if over else None

    def figures(self, seat, now_ms):
        return {"Tag": f"#{self.tag}"}


def draw(game, canvas, view):
    """A countdown's digit lands in the middle of the field's "running"."""
    seats, steps = ("/".join(map(str, each)) for each in (view.viewers, game.steps))
    canvas.text(0, 0, f"#{game.tag} seats={seats} steps={steps}")
    canvas.text(0, 1, f"ticks {game.ticks} next {game.next_stone}")
    canvas.field(0, 2, 9, 1).text(0, 0, "[running]" if view.running else "[standing")


def _with_usual_wind(wind):
    option = Option("wind", wind, range(3), "It changes nothing")
    by_time = Ranking("time", lowest_first=True, needs_win=True)
    return (Mode("sprint", options=(option,), players=(1, 2), rankings=(by_time,)),)


DASH = GameSpec(
    id="dash",
    title="Dash",
    create=Dash,
    draw=draw,
    size=lambda game: (40, 20),
    actions=dict.fromkeys(ACTIONS, "step"),
    keys=dict(zip(ACTIONS, KEYS, strict=True)),
    versus_keys=[dict(zip(ACTIONS, keys, strict=True)) for keys in (KEYS, SECOND_SEAT_KEYS)],
    modes=_with_usual_wind(0),
)
NEWER_DASH = replace(DASH, modes=_with_usual_wind(1))
"""As if its author had changed an option's default."""
