"""Reviews of short games by the best bot, with and without a planted blunder, and their cost.

A blunder is picked by the rules alone, and never by a game's evaluation.
"""

import random
import time
from itertools import count

from tests.support.recordings import record
from ttycade.engine import bots, catalog
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade.replay.codec import decode
from ttycade.replay.timeline import survey
from ttycade.viewer.mistakes import slices
from ttycade_games.twenty48 import grid

WAYS = ("up", "left", "down", "right")


class Game:
    """A game that keeps its inputs."""

    def __init__(self, name, seed, **options):
        self.name, self.seed, self.options, self.inputs = name, seed, options, []
        spec = catalog.find(name)
        self.simulation = Simulation(spec, resolve(spec, seed, 1, options))

    def follow(self, plan):
        for wait_ms, action in plan:
            self.simulation.advance(self.simulation.now_ms + wait_ms)
            if action and not self.simulation.outcome:
                self.inputs.append((self.simulation.now_ms, 0, action))
                self.simulation.apply(*self.inputs[-1])

    def play(self, decisions, level="best"):
        for _ in range(decisions):
            if not self.simulation.outcome:
                self.follow(bots.think(self.simulation, 0, level))

    def facts(self):
        return self.simulation.facts()[0]

    def mistakes(self):
        until_ms = self.simulation.now_ms
        data = record(self.name, self.inputs, seed=self.seed, until_ms=until_ms, **self.options)
        *_, finder = slices(survey(decode(data), self.simulation.spec), [0])
        return finder.mistakes


def holes(simulation):
    columns = zip(*simulation.facts()[0]["board"], strict=True)
    return sum("".join(column).lstrip(".").count(".") for column in columns)


def tetris_blunder(seed):
    """A random drop that makes at least three holes, among twelve good pieces."""
    game, chance = Game("tetris", seed), random.Random(seed)
    game.play(before := chance.randrange(4, 10))
    drops = [["cw"] * t + ["wall_left"] + ["right"] * x for t in range(4) for x in range(9)]
    for keys in chance.sample(drops, len(drops)):
        future = game.simulation.copy()
        for key in (*keys, "hard"):
            future.apply(future.now_ms, 0, key)
        if holes(future) >= holes(game.simulation) + 3:
            game.follow([(20, key) for key in (*keys, "hard")])
            ms = game.simulation.now_ms
            game.play(12 - before)
            return game, ms
    return None


def risk(cells, way, tiles):
    """The chance of being stuck within so many new tiles, with perfect play after this move."""
    slid = bytes(grid.moved(cells, 4, way)[0])
    empty, total = [at for at, rank in enumerate(slid) if not rank], 0
    if len(empty) > tiles:
        return 0
    for at in empty:
        for rank, chance in ((b"\1", 0.9), (b"\2", 0.1)):
            later = slid[:at] + rank + slid[at + 1 :]
            risks = (risk(later, each, tiles - 1) for each in grid.open_directions(later, 4))
            total += chance * min(risks, default=1)
    return total / len(empty)


def crowded_2048(seed, moves_left):
    """From where the normal bot was, so many moves before it lost."""
    game, boards = Game("2048", seed), []
    while not game.simulation.outcome:
        boards.append(game.facts()["board"])
        game.play(1, "normal")
    rows = boards[-moves_left]
    return Game("2048", seed, board="/".join(",".join(map(str, row)) for row in rows))


def blunder_2048(seed):
    """A move that adds 40 points to the per cent chance of being stuck within three tiles."""
    game = crowded_2048(seed, 10)
    for moves in range(12):
        if game.simulation.outcome:
            break
        cells = game.simulation.game.boards[0].cells
        risks = {way: risk(cells, way, 3) for way in grid.open_directions(cells, 4)}
        worst = max(risks, key=risks.get)
        if moves >= 3 and risks[worst] >= min(risks.values()) + 0.4:
            game.follow([(200, worst)])
            ms = game.simulation.now_ms
            game.play(4)
            return game, ms
        game.play(1)
    return None


def lives(simulation, way, steps):
    """Whether some path that starts this way lasts so many steps."""
    future = simulation.copy()
    future.apply(future.now_ms, 0, way)
    future.advance(future.due_ms)
    if future.outcome or steps == 1:
        return not future.outcome
    return any(lives(future, each, steps - 1) for each in ways_on(future))


def ways_on(simulation):
    heading = simulation.game.boards[0].snake.heading
    return [way for way in WAYS if way != WAYS[WAYS.index(heading) - 2]]


def snake_blunder(seed):
    """A step into a dead end, where the crash comes up to six steps later."""
    game = Game("snake", seed, size="12x10", difficulty="hard", boost="off")
    game.play(100)
    while not (now := game.simulation).outcome and now.now_ms < 60_000:
        ways = [way for way in ways_on(now) if lives(now, way, 1)]
        traps = [way for way in ways if not lives(now, way, 7)]
        if traps and any(lives(now, way, 40) for way in ways):
            game.follow([(0, traps[0]), (now.due_ms - now.now_ms, None)])
            ms = now.now_ms
            game.play(10)
            return game, ms
        game.play(1)
    return None


def planted(plant, games):
    """How many of the blunders come first in their review."""
    made = filter(None, map(plant, count()))
    found = 0
    for _, (game, ms) in zip(range(games), made, strict=False):
        found += [mistake.ms for mistake in game.mistakes()[:1]] == [ms]
    return f"{found} of {games}"


def own(games, decisions):
    for game in games:
        game.play(decisions)
    total = sum(len(game.mistakes()) for game in games)
    return f"{total / len(games):.1f} ({len(games)} games of up to {decisions} decisions)"


def three_minutes(level):
    game = Game("tetris", 1, goal=0)
    while game.simulation.now_ms < 180_000 and not game.simulation.outcome:
        game.play(1, level)
    started = time.process_time()
    game.mistakes()
    seconds, pieces = time.process_time() - started, game.facts()["pieces"]
    return f"{seconds:.1f} s for {pieces} pieces in {game.simulation.now_ms // 1000} s"


def figures(games):
    few = range(max(1, games // 20))
    for name, plant in (
        ("Tetris", tetris_blunder),
        ("Snake", snake_blunder),
        ("2048", blunder_2048),
    ):
        yield f"{name}: blunders that come first", planted(plant, games)
    yield "Tetris: mistakes in a game by best", own([Game("tetris", seed) for seed in few], 100)
    snakes = [Game("snake", seed, size="12x10") for seed in few]
    yield "Snake: mistakes in a game by best", own(snakes, 5000)
    yield "2048: mistakes in a game by best", own([crowded_2048(seed, 40) for seed in few], 100)
    for level in ("best@2", "normal"):
        yield f"CPU to review three minutes of Tetris by {level}", three_minutes(level)


def measure(games: int = 100) -> dict[str, str]:
    return dict(figures(games))
