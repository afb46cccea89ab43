"""Signing in as the second player at a keyboard. It gives a seat, and nothing else of theirs."""

from ttycade.arcade.editors.login import ask_who
from ttycade.arcade.user import User
from ttycade.errors import UserError
from ttycade.rooms.room import Entrant


async def sign_in(user: User, name: str = "") -> Entrant | None:
    """`name` is offered, if it is a player's. Returns None if they give up."""
    store = user.store
    known = await store.players.find(name)
    player, _ = await ask_who(user, "Second player: sign in", known.name if known else "")
    if not player:
        return None
    if player.account == user.account:
        raise UserError(f"{player.name} is the first player here: sign in as somebody else")
    try:
        await store.games.make_room(player.account)
    except UserError as error:
        raise UserError(f"{player.name}, {error}") from None
    settings = await store.settings.load(player.account)
    return Entrant(player.name, player.account, is_second=True, settings=settings)


async def bring_back(user: User, replay: str) -> bool:
    """Before a saved match goes on, whoever signed in for it does so again. False if they don't."""
    partner = await user.store.games.partner(replay, user.account)
    if not partner:
        user.sign_out_second()
    elif not (user.beside and user.beside.account == partner):
        user.beside = await sign_in(user, partner)
        return user.beside is not None
    return True
