"""Registering, logging in and out, passwords and SSH keys."""

from ttycade.accounts import account_of
from ttycade.arcade.choices import Item
from ttycade.arcade.flows.common import explained, tell
from ttycade.arcade.scenes.menu import Menu
from ttycade.arcade.scenes.prompt import Prompt
from ttycade.arcade.services import log
from ttycade.arcade.visit import Visit
from ttycade.errors import UserError
from ttycade.graphics.widgets import sentence
from ttycade.store import passwords, players
from ttycade.store.players import Player

TRIES = 5
LOG_IN = Item("login", "Log in", about="As a player who has a password")
REGISTER = Item("register", "Register", about="A new name, with a password")


class LoginRequiredError(UserError):
    """Ends the visit."""


async def manage(visit: Visit) -> None:
    items = [LOG_IN._replace(label="Switch player") if visit.player else LOG_IN, REGISTER]
    if visit.player:
        items.append(Item("password", "Set a password", about="To log in from anywhere"))
        if visit.services.hosted:
            items.append(Item("key", "Add an SSH key", about="To be you from another machine"))
        if visit.player != visit.usual_player or visit.services.config.require_login:
            items.append(Item("logout", "Log out"))
    match (await visit.show(Menu(visit.session, f"Player: {visit.name}", items))).id:
        case "login":
            await _log_in(visit, TRIES)
        case "register":
            await _register(visit)
        case "password":
            await _new_password(visit)
        case "key":
            await _add_key(visit)
        case "logout":
            await visit.become(visit.usual_player)


async def require_login(visit: Visit) -> bool:
    """Returns False if the visitor leaves instead."""
    tries = TRIES
    while not visit.player:
        menu = Menu(visit.session, "Please log in", [LOG_IN, REGISTER], back=("quit", "Esc"))
        if (choice := (await visit.show(menu)).id) is None:
            return False
        async with explained(visit):
            if choice == "login":
                tries = await _log_in(visit, tries)
            else:
                await _register(visit)
        if not tries:
            raise LoginRequiredError(f"{TRIES} wrong passwords: ask the owner to reset yours")
    return True


async def _log_in(visit: Visit, tries: int) -> int:
    """Returns how many of the tries are left."""
    session, question = visit.session, ["Name"]
    name: str | None = None
    while tries:
        name = await visit.show(Prompt(session, "Log in", question, typed=name or ""))
        if not name:
            return tries
        password = await visit.show(Prompt(session, "Log in", ["Password"], secret=True))
        if password is None:
            return tries
        if player := await _authenticated(visit, name, password):
            await _enter(visit, player)
            return tries
        tries -= 1
        question = [f"Wrong name or password. Tries left: {tries}.", "", "Name"]
    session.announce(f"{TRIES} wrong tries", 4)
    return 0


async def _authenticated(visit: Visit, name: str, password: str) -> Player | None:
    services, account = visit.services, account_of(name)
    player = await services.read(players.find, name)
    logged = player and account  # only a real name: people type passwords there
    try:
        services.throttle.count(account, visit.address, services.limits["password_tries"])
    except UserError:
        log.warning("refused %a from %s: too many wrong passwords", logged, visit.address)
        raise
    stored = player.password if player else None
    if await services.workers.wait_for("hashing", passwords.matches, password, stored):
        services.throttle.forgive(account, visit.address)
        return player
    log.warning("refused %a from %s: wrong password", logged, visit.address)
    return None


async def _register(visit: Visit) -> None:
    services, question, name = visit.services, ["Choose a name"], ""
    while True:
        typed = await visit.show(Prompt(visit.session, "Register", question, typed=name))
        if typed is None:
            return
        try:
            await services.read(players.require_free, name := typed)
            break
        except UserError as error:
            question = [sentence(error)]
    if stored := await _choose_password(visit, "Register"):
        await _enter(visit, await services.write(players.register, name, "password", stored))


async def _enter(visit: Visit, player: Player) -> None:
    if player.banned:
        log.warning("refused %a from %s: banned", player.account, visit.address)
        raise UserError(f"{player.name} is banned here: ask the host")
    log.info("login %a from %s by password", player.account, visit.address)
    await visit.become(player)
    visit.session.announce(f"Hello, {player.name}")


async def _new_password(visit: Visit) -> None:
    if stored := await _choose_password(visit, "Set a password"):
        await visit.services.write(players.set_password, visit.name, stored)
        visit.session.announce("Password set")


async def _choose_password(visit: Visit, title: str) -> str | None:
    """Returns its hash."""
    complaint: list[str] = []
    while True:
        typed = []
        for question in ([*complaint, "Choose a password"], ["The same password again"]):
            text = await visit.show(Prompt(visit.session, title, question, secret=True))
            if text is None:
                return None
            typed.append(text)
        try:
            if typed[0] != typed[1]:
                raise UserError("the two passwords differ")
            return await visit.services.workers.wait_for("hashing", passwords.hashed, typed[0])
        except UserError as error:
            complaint = [sentence(error), ""]


async def _add_key(visit: Visit) -> None:
    question = ["Paste a public key: the one line in a file such as ~/.ssh/id_ed25519.pub"]
    if line := await visit.show(Prompt(visit.session, "Add an SSH key", question, limit=8192)):
        await visit.services.write(players.add_key, visit.name, line)
        await tell(visit, "Key added", f"With that key, the user {visit.account} is you.")
