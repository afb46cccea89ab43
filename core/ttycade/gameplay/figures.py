"""A game's figures as a table: one player's against their best, or several side by side."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ttycade.engine.contract import figures_of
from ttycade.engine.game import Outcome
from ttycade.engine.resolve import mode_named, rankings_of
from ttycade.engine.simulation import Simulation
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import duration, shortened, width
from ttycade.graphics.theme import Theme
from ttycade.ranking import number_in

LABEL_COLUMNS, VALUE_COLUMNS, NAME_COLUMNS = 18, 12, 8  # at most
PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th")
Row = tuple[str, ...]


class Table(NamedTuple):
    """Each row is a label and a cell for each column. The first row decides the game."""

    headings: tuple[Row, ...]
    rows: tuple[Row, ...]
    rows_above: int = 0
    """How many have been scrolled out of sight."""

    @property
    def widths(self) -> list[int]:
        """Of the labels, and then of each column with the gap before it."""
        labels, *columns = zip(*self.headings, *self.rows, strict=True)
        return [
            min(LABEL_COLUMNS, max(map(width, labels))),
            *(1 + min(VALUE_COLUMNS, max(map(width, column))) for column in columns),
        ]

    @property
    def height(self) -> int:
        return len(self.headings) + len(self.rows)

    def columns_within(self, room: int, first: int = 0) -> int:
        """How many columns fit, from that one on. There is always one."""
        label, *widths = self.widths
        counts = range(1, len(widths) - first + 1)
        return max((n for n in counts if label + sum(widths[first:][:n]) <= room), default=1)

    def part(self, rows: slice, columns: slice = slice(None)) -> "Table":
        def cut(row: Row) -> Row:
            return row[0], *row[1:][columns]

        return Table(tuple(map(cut, self.headings)), tuple(map(cut, self.rows[rows])), rows.start)


def table_of(simulation: Simulation, names: Sequence[str], best: Mapping[str, str] = {}) -> Table:
    """`best` has the figures of a solo player's best game."""
    seats = range(simulation.setup.players)
    if len(seats) == 1:
        figures = _figures(simulation, 0)
        best = {_time_label(simulation): best.get("Time", ""), **best}
        rows = tuple((name, text, _change(best.get(name), text)) for name, text in figures.items())
        if any(row[2] for row in rows):
            return Table((("", "", "vs best"),), rows)
        return Table((), tuple(figures.items()))
    places = None if was_cut_short(simulation) or simulation.cooperative else simulation.places()
    teams = simulation.teams
    order = sorted(seats, key=lambda seat: (places[seat] if places else 0, teams[seat]))
    rows_by_seat = _side_by_side([_figures(simulation, seat) for seat in order])
    time = f"Time {duration(simulation.now_ms, precise=True)}"
    headings: list[Row] = [("", *(shortened(names[seat], NAME_COLUMNS) for seat in order))]
    if any(teams) and not simulation.cooperative:
        headings.append(("", *(f"Team {teams[seat]}" if teams[seat] else "" for seat in order)))
    if places:
        headings.append(("", *(PLACES[places[seat] - 1] for seat in order)))
    headings[-1] = time, *headings[-1][1:]
    return Table(tuple(headings), rows_by_seat)


def race_table(own: Simulation, ghost: Simulation, names: Sequence[str]) -> Table:
    headings = ("", *(shortened(name, NAME_COLUMNS) for name in names)), ("", "you", "ghost")
    return Table(headings, _side_by_side([_figures(own, 0), _figures(ghost, 0)]))


def _side_by_side(columns: Sequence[Mapping[str, str]]) -> tuple[Row, ...]:
    labels = dict.fromkeys(label for column in columns for label in column)
    return tuple((label, *(each.get(label, "") for each in columns)) for label in labels)


def _time_label(simulation: Simulation) -> str:
    """A ranking may have its own word for it, such as "Survived"."""
    rankings = rankings_of(mode_named(simulation.spec, simulation.setup.mode))
    return next((each.label for each in rankings[:1] if each.fact == "time"), "Time")


def was_cut_short(simulation: Simulation) -> bool:
    """Whether it was ended from outside its rules with no winner, which is not a draw."""
    return simulation.outcome == Outcome() and simulation.game.outcome() is None


def draw_table(canvas: Canvas, table: Table, theme: Theme) -> None:
    """Labels go on the left and columns on the right. The deciding row stands out."""
    label_width, *widths = table.widths
    spare = max(0, canvas.width - label_width - sum(widths))
    widths = [each + min(2, spare // len(widths)) for each in widths]
    is_match = bool(table.headings and table.headings[0][1])  # its columns have names
    styles = [(theme.muted, theme.strong if is_match else theme.muted)]
    styles *= len(table.headings)
    styles += [(theme.accent, theme.accent)] if not table.rows_above else []
    styles += [(theme.muted, theme.text)] * len(table.rows)
    for y, (label, *cells) in enumerate((*table.headings, *table.rows)[: canvas.height]):
        right = canvas.width - sum(widths)
        canvas.text(0, y, shortened(label, right), styles[y][0])
        for cell, each in zip(cells, widths, strict=True):
            right += each
            canvas.text(right, y, shortened(cell, each - 1), styles[y][1], "right")


def _figures(simulation: Simulation, seat: int) -> dict[str, str]:
    """With the one that decides the game first."""
    spec, now_ms = simulation.spec, simulation.now_ms
    mode, alone = mode_named(spec, simulation.setup.mode), simulation.setup.players == 1
    facts, own = simulation.facts()[seat], figures_of(spec, simulation.game, seat, now_ms)
    figures = {"Score": str(facts["score"])}
    figures |= {"Time": duration(now_ms, precise=True)} if alone else {}
    figures |= {str(label): str(text) for label, text in own.items()}
    if not (alone and mode.rankings):
        label = mode.progress.capitalize()
        return {label: figures[label]} | figures if label in figures else figures
    first = rankings_of(mode)[0]
    if first.fact == "time":
        return {first.label: figures.pop("Time")} | figures
    return {first.label: str(facts.get(first.fact, 0))} | figures


def _change(before: str | None, after: str) -> str:
    """The difference between two figures that are numbers or times, to as many decimals."""
    if (old := number_in(before or "")) is None or (new := number_in(after)) is None:
        return ""
    decimals = len(after.removesuffix("%").partition(".")[2])
    return f"{new - old:+.{decimals}f}" if new != old else "="
