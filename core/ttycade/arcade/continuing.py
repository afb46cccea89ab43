"""Who must be there for an unfinished game to go on: each seat is played by its own person."""

from ttycade.arcade.user import User
from ttycade.errors import UserError
from ttycade.replay.records import Header
from ttycade.rooms.members import GUEST_NAME
from ttycade.store import headers
from ttycade.store.store import Store


async def rivals_in(store: Store, user: User, header: Header) -> dict[str, str]:
    """The names of the players on other connections, by account. Empty for one keyboard's game.

    Raises UserError if one of them can never come back to it.
    """
    people = [seat for seat, bot in enumerate(header.bots) if not bot]
    if len(people) < 2 or header.unranked:  # no room on a host begins a match with such a reason
        return {}
    fields, _ = await user.workers.wait_for("disk", headers.read, store.paths.replay(header.id))
    own = next((seat for seat in people if header.accounts[seat] == user.account), None)
    if own is None:
        raise UserError("you have no seat in that match, so you cannot continue it")
    others = [(header.accounts[seat], header.names[seat]) for seat in people if seat != own]
    rivals = {account: name for account, name in others if account}
    if not (unknown := [name for account, name in others if not account]):
        if user.account:
            return rivals
        unknown = [header.names[own]]
    shared_keyboard = len(people) == 2 and not rivals and not GUEST_NAME.fullmatch(unknown[0])
    if shared_keyboard and "departed" not in fields:
        return {}
    raise UserError(f"that match cannot go on, because {unknown[0]} cannot come back to it")


async def require_one_keyboard(store: Store, user: User, header: Header) -> None:
    if rivals := await rivals_in(store, user, header):
        names = ", ".join(rivals.values())
        raise UserError(f"that match goes on only on the host, with {names}: choose Continue there")
