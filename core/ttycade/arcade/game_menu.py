"""A game's own menu: how to play it, and with whom."""

import contextlib

from ttycade import ranking
from ttycade.arcade import scores, slots
from ttycade.arcade.starts import Continue, NewGame, Start
from ttycade.arcade.user import User
from ttycade.engine import keymaps
from ttycade.engine.keymaps import Layout
from ttycade.engine.resolve import mode_named, player_counts, resolve
from ttycade.engine.spec import BOT_LEVELS, GameSpec, Mode
from ttycade.errors import UserError
from ttycade.gameplay.help import Help
from ttycade.graphics.text import duration
from ttycade.runtime.session import Session
from ttycade.store.records import Entry, Slot, checked_name
from ttycade.store.store import Store
from ttycade.widgets.banner import Banner
from ttycade.widgets.choices import Item, Pick, cycled
from ttycade.widgets.dialog import explained
from ttycade.widgets.menu import Menu
from ttycade.widgets.prompt import Prompt

ALONE, TOGETHER = "one", "two"


class GameChoice:
    """What a player last chose for one game. It is kept in their notes."""

    def __init__(self, user: User, spec: GameSpec, *, remote: bool = False) -> None:
        self._user, self.spec, self._remote = user, spec, remote

    def values(self, name: str) -> list[str]:
        if name == "mode":
            modes = self.spec.modes
            return [m.name for m in modes if not self._remote or 2 in player_counts(self.spec, m)]
        if name == "players":
            counts = player_counts(self.spec, self.mode)
            bots = [f"against the {level} bot" for level in BOT_LEVELS] if self.spec.bot else []
            return [ALONE] * (1 in counts) + [TOGETHER, *bots] * (2 in counts)
        return [str(value) for o in self.mode.options if o.name == name for value in o.accepts]

    def get(self, name: str) -> str:
        values, noted = self.values(name), self._user.notes.get(f"{self.spec.id} {name}")
        defaults = (
            [] if name == "mode" else [str(o.default) for o in self.mode.options if o.name == name]
        )
        return noted if noted in values else (defaults or values)[0]

    def step(self, name: str, step: int) -> None:
        value = cycled(self.values(name), self.get(name), step)
        self._user.remember(f"{self.spec.id} {name}", value)

    @property
    def mode(self) -> Mode:
        return mode_named(self.spec, self.get("mode"))

    def items(self) -> list[Item]:
        """The mode, and the options that a ranked game may change."""
        items = [Item("mode", "Mode", self.get("mode"), self.mode.about, True)]
        for option in self.mode.options:
            if option.ranked or option.name == "difficulty":
                name, about = option.name, option.about[:1].upper() + option.about[1:]
                items.append(Item(name, name.capitalize(), self.get(name), about, True))
        return items

    def new_game(self) -> NewGame:
        options = {item.id: item.value for item in self.items()}
        company = TOGETHER if self._remote else self.get("players")
        bot = next((level for level in BOT_LEVELS if level in company.split()), None)
        second = self._user.notes.get("second player", "Player 2")
        return NewGame(self.spec, 1 + (company != ALONE), options, bot=bot, second_name=second)

    def layouts(self) -> dict[str, Layout]:
        """The keys in force, by heading."""
        shared = not self._remote and self.get("players") == TOGETHER
        names = keymaps.layout_names(self.mode, 1 + shared)
        layouts = self._user.preferences.settings.layouts(self.spec)
        return {
            f"{name.capitalize()} player" if shared else "Keys": layouts[name] for name in names
        }


def continue_item(entry: Entry, title: str) -> Item:
    about = f"Score {entry.score} after {duration(entry.ms)}"
    return Item(Continue(entry.replay), "Continue", f"{title} {entry.mode}".strip(), about)


async def choose(session: Session, store: Store, user: User, spec: GameSpec) -> Start | None:
    """Returns the game to play, or None to go back."""
    choice, pick = GameChoice(user, spec), Pick(None)
    banner = Banner(spec.title, animated=user.preferences.animated)
    unfinished, used = await store.games.latest_unfinished(user.account, spec.id), list[Slot]()
    with contextlib.suppress(UserError):  # the games go on without a database
        used = await store.games.slots(user.account or "", spec.id)
    while True:
        game, layouts = choice.new_game(), choice.layouts()
        aside = {heading: keymaps.hints(spec, layout) for heading, layout in layouts.items()}
        items = _items(choice, game, unfinished, used)
        pick = await session.show(Menu(banner, items, pick.id, aside=aside))
        if pick.id is None or isinstance(pick.id, Continue):
            return pick.id
        if pick.id in ("play", "daily"):
            user.remember(f"{spec.id} mode", choice.mode.name)
            return game._replace(daily=pick.id == "daily")
        async with explained(session):
            if pick.id == "help":
                await session.show(Help(spec, choice.mode, layouts))
            elif pick.id == "second":
                prompt = Prompt("Second player", ["Name"], typed=game.second_name)
                if name := await session.show(prompt):
                    user.remember("second player", checked_name(name))
            elif pick.id == "slots":
                if start := await slots.load(session, store, used):
                    return start
            elif pick.id == "scores":
                first = ranking.leaderboards_for(spec, resolve(spec, options=game.options))[0]
                if start := await scores.leaderboards(session, store, user, first):
                    return start
            else:
                choice.step(pick.id, pick.step)


def _items(
    choice: GameChoice, game: NewGame, unfinished: Entry | None, used: list[Slot]
) -> list[Item]:
    alone = game.players == 1
    items = [Item("play", "Play", about=choice.mode.about)]
    items += [continue_item(unfinished, "")] if unfinished else []
    items += choice.items()
    items.append(Item("players", "Players", choice.get("players"), "Two share this keyboard", True))
    if not alone and not game.bot:
        items.append(Item("second", "Second player", game.second_name))
    if alone:
        about = "One seed for everyone today. Your first attempt is ranked"
        items.append(Item("daily", "Daily challenge", about=about))
    if alone and choice.mode.rankings:
        items.append(Item("scores", "Leaderboard"))
    items += [Item("slots", "Load a slot")] * bool(used)
    return [*items, Item("help", "Help", about="The rules, and every key", keys=["?", "f1"])]
