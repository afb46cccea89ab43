"""A move beside the others, as the best bot rates them. It does not know the next tile."""

from copy import copy

from ttycade import Choice, Review, SideBySide
from ttycade_games.twenty48 import bot, grid
from ttycade_games.twenty48.puzzle import Puzzle

LEAST_LOSS = bot.LOSS // 5  # as bad as one more chance in five of being stuck


def _moves(game: SideBySide[Puzzle], seat: int) -> int:
    return game.boards[seat].moves


def _choices(before: SideBySide[Puzzle], after: SideBySide[Puzzle], seat: int) -> list[Choice]:
    puzzle, later = before.boards[seat], after.boards[seat]
    if not later.last_move or later.won > puzzle.won:  # an undo, or the winning move
        return []
    played, depth = later.last_move.direction, bot.affordable_depth(puzzle.cells)
    if later.cells.count(0) >= depth:  # it cannot be stuck so soon, and a glance may pass it
        worths = bot.rate(puzzle, min(1, depth))
        if max(worths.values()) - worths[played] < LEAST_LOSS // 2:
            return []
    worths = bot.rate(puzzle, depth)
    return [
        Choice(
            worth,
            f"{way} risked a loss" if way == played else f"{way} was safer",
            _slid(puzzle, way),
            played=way == played,
        )
        for way, worth in worths.items()
    ]


def _slid(puzzle: Puzzle, direction: str) -> Puzzle:
    """Before the new tile comes."""
    cells, points, _ = grid.moved(puzzle.cells, puzzle.size, direction)
    slid = copy(puzzle)
    slid.cells, slid.score, slid.moves = bytes(cells), puzzle.score + points, puzzle.moves + 1
    return slid


REVIEW = Review(_moves, _choices, LEAST_LOSS)
