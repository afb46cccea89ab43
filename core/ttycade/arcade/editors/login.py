"""Asking for a name and its password."""

from ttycade.arcade.user import User
from ttycade.store.records import Player
from ttycade.widgets.prompt import Prompt

TRIES = 5


async def ask_who(
    user: User, title: str, name: str | None = "", tries: int = TRIES
) -> tuple[Player | None, int]:
    """Returns whoever gave their name and password, and how many of the tries are left."""
    question = ["Name"]
    while tries:
        name = await user.show(Prompt(title, question, typed=name or ""))
        if not name:
            return None, tries
        password = await user.show(Prompt(title, ["Password"], secret=True))
        if password is None:
            return None, tries
        if player := await user.store.logins.log_in(name, password, user.address):
            return player, tries
        tries -= 1
        question = [f"Wrong name or password. Tries left: {tries}.", "", "Name"]
    user.session.announce(f"{TRIES} wrong tries", 4)
    return None, 0
