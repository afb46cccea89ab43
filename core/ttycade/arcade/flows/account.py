"""Registering, logging in and out, passwords and SSH keys."""

from ttycade.arcade.choices import Item
from ttycade.arcade.flows.common import explained, tell
from ttycade.arcade.scenes.menu import Menu
from ttycade.arcade.scenes.prompt import Prompt
from ttycade.arcade.services import log
from ttycade.arcade.visit import Visit
from ttycade.errors import UserError
from ttycade.graphics.widgets import sentence
from ttycade.storage import passwords, players
from ttycade.storage.players import Player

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
    choice = (await visit.show(Menu(visit.session, f"Player: {visit.name}", items))).id
    if choice == "logout":
        await visit.become(visit.usual_player)
    elif choice:
        await {"login": _log_in, "register": _register, "password": _new_password, "key": _add_key}[
            choice
        ](visit)


async def require_login(visit: Visit) -> bool:
    """Returns False if the visitor leaves instead."""
    failures = [0]
    while not visit.player:
        menu = Menu(visit.session, "Please log in", [LOG_IN, REGISTER], back=("quit", "Esc"))
        if (choice := (await visit.show(menu)).id) is None:
            return False
        async with explained(visit):
            await (_log_in(visit, failures) if choice == "login" else _register(visit))
        if failures[0] >= TRIES:
            raise LoginRequiredError(f"{TRIES} wrong passwords: ask the owner to reset yours")
    return True


async def _log_in(visit: Visit, failures: list[int] | None = None) -> None:
    """`failures` carries the count from one attempt to the next."""
    services, session, failures = visit.services, visit.session, failures or [0]
    name: str | None = ""
    while failures[0] < TRIES:
        wrong = [f"Wrong name or password. Tries left: {TRIES - failures[0]}.", ""] * bool(name)
        if not (
            name := await visit.show(Prompt(session, "Log in", [*wrong, "Name"], typed=name or ""))
        ):
            return
        if (
            password := await visit.show(Prompt(session, "Log in", ["Password"], secret=True))
        ) is None:
            return
        account = players.account_of(name)
        try:
            services.throttle.count(account, visit.address, services.limits["password_tries"])
        except UserError:
            log.warning("refused %a from %s: too many wrong passwords", account, visit.address)
            raise
        player = await services.read(players.find, name)
        stored = player.password if player else None
        if (
            await services.workers.wait_for("hashing", passwords.matches, password, stored)
            and player
        ):
            services.throttle.forgive(account, visit.address)
            await _enter(visit, player)
            return
        # The name is not logged unless it is one: people type passwords there.
        log.warning("refused %a from %s: wrong password", player and account, visit.address)
        failures[0] += 1
    session.announce(f"{TRIES} wrong tries", 4)


async def _register(visit: Visit) -> None:
    services, question, name = visit.services, ["Choose a name"], ""
    while True:
        if (
            typed := await visit.show(Prompt(visit.session, "Register", question, typed=name))
        ) is None:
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
            if (
                text := await visit.show(Prompt(visit.session, title, question, secret=True))
            ) is None:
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
