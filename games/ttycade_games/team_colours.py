"""How teams are told apart, in every game."""

from ttycade import Style, Theme

COLOURS = ("cyan", "yellow", "purple", "green", "blue", "orange")


def colour(team: int) -> str:
    return COLOURS[team - 1]


def badge(team: int, theme: Theme) -> Style:
    """For a team's name. Without colour, every second team's is not solid."""
    return theme.fill(colour(team)) if theme.colours or team % 2 else theme.strong
