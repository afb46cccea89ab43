"""Who plays with whom. A side is a team, or a seat that is in none."""

from collections.abc import Iterable, Sequence

from ttycade.engine.options import Option

Teams = Sequence[int]
"""By seat, its team's number, or 0 for a seat on its own."""

TEAM = Option("team", 0, range(7), "each seat's team, such as 1,1,2,2; 0 for none", by_seat=True)


def side_of(teams: Teams, seat: int) -> tuple[int, ...]:
    """The seat and its teammates. With no `teams`, every seat is on its own."""
    if not (teams and teams[seat]):
        return (seat,)
    return tuple(other for other, team in enumerate(teams) if team == teams[seat])


def sides(teams: Teams, seats: Iterable[int] | None = None) -> list[tuple[int, ...]]:
    """The sides that these seats are on, or all of them."""
    among = range(len(teams)) if seats is None else seats
    return list(dict.fromkeys(side_of(teams, seat) for seat in among))


def winners_by(places: Sequence[int | None], teams: Teams) -> tuple[int, ...]:
    """The seats in first place, unless different sides share it."""
    first = tuple(seat for seat, place in enumerate(places) if place == 1)
    return first if len(sides(teams, first)) == 1 else ()


def side_name(teams: Teams, names: Sequence[str], seat: int) -> str:
    return f"Team {teams[seat]}" if teams and teams[seat] else names[seat]


def line_up_text(teams: Teams) -> str:
    """By seat numbers: "1+2 v 3+4"."""
    return " v ".join("+".join(str(seat + 1) for seat in side) for side in sides(teams))
