"""Registering, logging in and out, passwords and SSH keys."""

from ttycade.arcade.editors.login import TRIES, ask_who
from ttycade.arcade.user import User
from ttycade.errors import UserError
from ttycade.store.passwords import require_long_enough
from ttycade.store.records import Identity, Player
from ttycade.widgets.choices import Item
from ttycade.widgets.dialog import Dialog, explained, tell
from ttycade.widgets.menu import Menu
from ttycade.widgets.page import sentence
from ttycade.widgets.prompt import Prompt

LOG_IN = Item("login", "Log in", about="As a player who has a password")
REGISTER = Item("register", "Register", about="A new name, with a password")


class LoginRequiredError(UserError):
    """Ends the session."""


async def show(user: User) -> None:
    items = [LOG_IN._replace(label="Switch player") if user.player else LOG_IN, REGISTER]
    if user.player:
        items.append(Item("password", "Set a password", about="To log in from anywhere"))
        if user.store.hosted:
            items.append(Item("key", "Add an SSH key", about="To be you from another machine"))
        if user.player != user.usual_player or user.store.config.require_login:
            items.append(Item("logout", "Log out"))
    match (await user.show(Menu(f"Player: {user.name}", items))).id:
        case "login":
            await _log_in(user, TRIES)
        case "register":
            await _register(user)
        case "password":
            await _new_password(user)
        case "key":
            await _add_key(user)
        case "logout":
            await user.become(user.usual_player)


async def require_login(user: User) -> bool:
    """If the owner requires a login, ask until they have logged in. Returns False if they leave."""
    tries = TRIES
    while user.store.config.require_login and not user.player:
        menu = Menu("Please log in", [LOG_IN, REGISTER], back=("quit", "Esc"))
        if (choice := (await user.show(menu)).id) is None:
            return False
        async with explained(user.session):
            if choice == "login":
                tries = await _log_in(user, tries)
            else:
                await _register(user)
        if not tries:
            raise LoginRequiredError(f"{TRIES} wrong passwords: ask the owner to reset yours")
    return True


async def choose_player(user: User, identity: Identity) -> None:
    """Their key is known, but they have connected under a user name that nobody has."""
    logins, name = user.store.logins, identity.free_name
    items = [Item(each, f"Go on as {each.name}") for each in identity.holders]
    items.append(Item("new", f"Make a new player, {name}"))
    text = [
        f"You have connected as {name}, with a key of {identity.holders[0].name}'s.",
        "To skip this question, connect with the player's name before the @.",
    ]
    choice = (await user.show(Dialog("Who are you?", items, text))).id
    async with explained(user.session):
        if choice == "new":
            identity = await logins.claim(name, identity.key)
        elif choice:
            identity = await logins.identify(choice.account, identity.key)
    if identity.player != user.player:
        await user.become(identity.player)
    if identity.greeting:
        user.session.notify(identity.greeting, 6)


async def _log_in(user: User, tries: int) -> int:
    """Returns how many of the tries are left."""
    player, tries = await ask_who(user, "Log in", tries=tries)
    if player:
        await _sign_in(user, player)
    return tries


async def _register(user: User) -> None:
    question, name = ["Choose a name"], ""
    while True:
        typed = await user.show(Prompt("Register", question, typed=name))
        if typed is None:
            return
        try:
            await user.store.players.require_free(name := typed)
            break
        except UserError as error:
            question = [sentence(error)]
    if password := await _choose_password(user, "Register"):
        await _sign_in(
            user, await user.store.logins.register(name, password, user.key, user.address)
        )


async def _sign_in(user: User, player: Player) -> None:
    await user.become(player)
    user.session.announce(f"Hello, {player.name}")


async def _new_password(user: User) -> None:
    if password := await _choose_password(user, "Set a password"):
        await user.store.logins.set_password(user.name, password, user.address)
        user.session.announce("Password set")


async def _choose_password(user: User, title: str) -> str | None:
    complaint: list[str] = []
    while True:
        typed = []
        for question in ([*complaint, "Choose a password"], ["The same password again"]):
            text = await user.show(Prompt(title, question, secret=True))
            if text is None:
                return None
            typed.append(text)
        try:
            if typed[0] != typed[1]:
                raise UserError("the two passwords differ")
            require_long_enough(typed[0])
            return typed[0]
        except UserError as error:
            complaint = [sentence(error), ""]


async def _add_key(user: User) -> None:
    question = ["Paste a public key: the one line in a file such as ~/.ssh/id_ed25519.pub"]
    if line := await user.show(Prompt("Add an SSH key", question, limit=8192)):
        await user.store.logins.add_key(user.name, line, user.key)
        text = [f"With that key, the user {user.account} is you."]
        if user.by_certificate:
            text.append("To get in here, it needs a certificate too, or the host's invitation.")
        await tell(user.session, "Key added", *text)
