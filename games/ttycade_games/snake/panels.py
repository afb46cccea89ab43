"""The words round a pit: names, figures, keys and the clock.

They are stamps, since few steps change them. None asks for a frame: the next step comes soon.
"""

from functools import cache
from typing import NamedTuple

from ttycade import Canvas, Theme, View
from ttycade_games import big_digits
from ttycade_games.snake import sprites
from ttycade_games.snake.game import Pane, Shared, Solo
from ttycade_games.snake.levels import Levels

LEAST_ROWS = 16  # of a panel
FOOT_ROWS = 4
LEGEND_WIDTH, LEGEND_COLUMNS = 34, 2
POINTS_MS, TWINKLE_MS = 600, 500
STARS = "·+*+··"
STAR_PHASES = (0, 4, 2)

Pairs = tuple[tuple[str, str], ...]


class Player(NamedTuple):
    """One player of a shared pit."""

    name: str
    mark: str
    alive: bool
    score: int
    length: int
    keys: Pairs


def legend_rows(game: Shared) -> int:
    """The rows under the frame that list the players, where there is no panel."""
    return -(-len(game.pit.snakes) // LEGEND_COLUMNS)


def draw_panel(pane: Pane, panel: Canvas, look: sprites.Look, view: View) -> None:
    theme, has_foot = view.theme, view.effects and panel.height >= LEAST_ROWS + FOOT_ROWS
    box = 0, 0, panel.width, panel.height - (FOOT_ROWS if has_foot else 0)
    if isinstance(pane, Shared):
        panel.stamp(*box, _draw_players, pane.title, _players(pane, view), look, theme)
    else:
        snake, seat = pane.snake, view.seat
        is_fresh = view.effects and view.running and view.now_ms < snake.gain_ms + POINTS_MS
        heading = view.names[seat], pane.title, snake.score, snake.gain if is_fresh else 0
        figures = ("Best", view.best), *_figures(pane)
        panel.stamp(*box, _draw_solo, *heading, figures, tuple(view.keys[seat]), theme)
    if has_foot:
        clock, beat = view.clock.isoformat(" ", "seconds"), view.now_ms // TWINKLE_MS
        panel.text(0, box[3], _stars(beat % len(STARS)), theme.ink("yellow"))
        panel.text(0, box[3] + 1, clock[11:19] + (" UTC" if view.clock.tzinfo else ""), theme.text)
        panel.text(0, box[3] + 2, clock[:10], theme.muted)


def draw_captions(pane: Pane, frame: Canvas, view: View) -> None:
    """On the top and bottom of the frame."""
    if isinstance(pane, Shared):
        name, score = pane.title, pane.pit.snakes[view.viewers[0] if view.viewers else 0].score
        keys, figures = tuple(hints[0] for hints in view.keys if hints), ""
    else:
        name, score = view.names[view.seat] if pane.players > 1 else pane.title, pane.score
        keys, figures = tuple(view.keys[view.seat]), "  ".join(map(" ".join, _figures(pane)))
    inside, theme = frame.width - 2, view.theme
    frame.stamp(1, 0, inside, 1, _draw_top_caption, name, f"Score {score}", theme)
    frame.stamp(1, frame.height - 1, inside, 1, _draw_bottom_caption, keys, figures, theme)


def draw_legend(game: Shared, area: Canvas, look: sprites.Look, view: View) -> None:
    area.stamp(0, 0, area.width, area.height, _draw_legend, _players(game, view), look, view.theme)


def draw_map_captions(pane: Solo, area: Canvas, view: View) -> None:
    style = view.theme.text if not pane.over else view.theme.muted
    area.region(1, 0, area.width - 2, 1).text(0, 0, view.names[view.seat], style)
    area.text(area.width - 1, area.height - 1, f" {pane.score}", style, "right")


def _figures(pane: Solo) -> Pairs:
    if pane.over and pane.snake.alive and not pane.won:
        return (("Left", "the race"),)
    if not isinstance(pane, Levels):
        return (("Length", str(len(pane.snake.body))),)
    food = "Food", f"{pane.snake.meals}/{pane.foods_needed}"
    return (food, ("Bonus", str(pane.bonus_points))) if pane.pit.bonus else (food,)


def _players(game: Shared, view: View) -> tuple[Player, ...]:
    return tuple(
        Player(name, snake.mark, snake.alive, snake.score, len(snake.body), tuple(keys))
        for snake, name, keys in zip(game.pit.snakes, view.names, view.keys, strict=False)
    )


@cache
def _stars(beat: int) -> str:
    return " ".join([STARS[(beat + phase) % len(STARS)] for phase in STAR_PHASES])


def _draw_solo(
    panel: Canvas,
    name: str,
    title: str,
    score: int,
    gain: int,
    figures: Pairs,
    keys: Pairs,
    theme: Theme,
) -> None:
    width = panel.width
    panel.region(0, 0, width, 1).text(0, 0, name, theme.strong)
    panel.text(0, 1, title, theme.muted)
    y = big_digits.draw_score(panel, 3, score, theme)
    if gain:
        panel.text(width, 2, f"+{gain}", theme.ink("yellow"), "right")
    panel.region(0, y, width, len(figures)).table(figures, theme)
    panel.region(0, y + 4, width, panel.height - y - 4).table(keys, theme)


def _draw_players(
    panel: Canvas, title: str, players: tuple[Player, ...], look: sprites.Look, theme: Theme
) -> None:
    """A crowd shows less of each player, and closes ranks if it must."""
    width, is_crowd = panel.width, len(players) > 2
    panel.region(0, 0, width, 1).text(0, 0, title, theme.muted)
    tables = [
        (("Score", str(one.score)), *one.keys[:1])
        if is_crowd
        else (("Score", str(one.score)), ("Length", str(one.length)), *one.keys[:3])
        for one in players
    ]
    y, gap = 2, int(1 + sum(len(rows) + 2 for rows in tables) <= panel.height)
    for player, rows in zip(players, tables, strict=True):
        _draw_name(panel.region(0, y, width, 1), player, look, theme)
        panel.region(0, y + 1, width, len(rows)).table(rows, theme)
        y += 1 + len(rows) + gap


def _draw_legend(
    area: Canvas, players: tuple[Player, ...], look: sprites.Look, theme: Theme
) -> None:
    width = area.width // LEGEND_COLUMNS
    for index, player in enumerate(players):
        y, column = divmod(index, LEGEND_COLUMNS)
        _draw_name(area.region(1 + column * width, y, width - 2, 1), player, look, theme)


def _draw_name(line: Canvas, player: Player, look: sprites.Look, theme: Theme) -> None:
    """After a piece of the player's snake. A name that is played at this screen is accented."""
    if player.alive:
        text, style = sprites.body(look, player.mark, theme, 2)
        line.text(0, 0, text.ljust(2), style)
        line.text(3, 0, player.name, theme.accent if player.mark in look.own else theme.strong)
    else:
        line.text(0, 0, f"×  {player.name}", theme.muted)


def _draw_top_caption(line: Canvas, name: str, score: str, theme: Theme) -> None:
    if len(name) + len(score) + 4 <= line.width:
        name, score = f" {name} ", f" {score} "
    else:
        score = f" {score}"
    line.region(0, 0, line.width - len(score), 1).text(0, 0, name, theme.strong)
    line.text(line.width, 0, score, theme.accent, "right")


def _draw_bottom_caption(line: Canvas, keys: Pairs, figures: str, theme: Theme) -> None:
    """The first keys matter more than the figures, and those more than the other keys."""
    hints = [f" {key} {label} " for label, key in keys]
    if figures and len(figures) + 2 + len("".join(hints[:1])) <= line.width:
        line.text(line.width, 0, f" {figures} ", theme.text, "right")
        line = line.region(0, 0, line.width - len(figures) - 2, 1)
    while len("".join(hints)) > line.width:
        hints.pop()
    line.text(0, 0, "".join(hints), theme.muted)
