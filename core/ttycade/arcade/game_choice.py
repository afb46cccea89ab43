"""What a player last chose in a game's menu: the mode, its options, and who plays."""

import re
from collections.abc import Collection, Sequence

from ttycade import ranking
from ttycade.arcade.starts import NewGame, shared_options
from ttycade.arcade.user import User
from ttycade.engine import bots, keymaps
from ttycade.engine.keymaps import Layout
from ttycade.engine.options import Option, Setup, default_for
from ttycade.engine.resolve import keyboard_seats, mode_named, player_counts, resolve
from ttycade.engine.spec import BOT_LEVELS, GameSpec, Mode
from ttycade.ranking import Leaderboard
from ttycade.rooms.series import LENGTHS, USUAL_LENGTH, length_text
from ttycade.widgets.choices import Item, cycled

NUMBERS = ("none", "one", "two", "three", "four", "five")
USUAL_SPEED = "usual"
BOT_SPEEDS = (
    USUAL_SPEED,
    "0.3",
    "0.5",
    *(f"{quarters / 4:g}" for quarters in range(3, 13)),
    "4",
    "5",
)
SERIES = {length_text(first_to): first_to for first_to in LENGTHS}
TICK = "✓"


def menu_options(mode: Mode) -> list[tuple[Option, list[str]]]:
    """The options that a menu offers, with their values.

    Handicaps have their own screen, but one with a default for each case also matters alone.
    """
    found = []
    for option in mode.options:
        listed = option.ranked or option.name == "difficulty"
        values: Sequence[object] = option.menu
        if not values and listed and not isinstance(option.accepts, str):
            values = option.accepts
        elif not values and option.leaderboards:
            values = option.default, *option.leaderboards
        if values and (not option.handicap or option.versus_default is not None):
            found.append((option, [str(value) for value in values]))
    return found


def option_item(option: Option, value: str) -> Item:
    about = option.about[:1].upper() + option.about[1:]
    return Item(option.name, option.name.replace("_", " ").capitalize(), value, about, True)


class GameChoice:
    """It is kept in the player's notes. The ids of its items go back to `step`."""

    def __init__(self, user: User, spec: GameSpec, *, remote: bool = False) -> None:
        self._user, self.spec, self._remote = user, spec, remote
        # Version 1 kept the bot in the same note as the players.
        if old := re.fullmatch(r"against the (\w+) bot", user.notes.get(self._note("players"), "")):
            for name, value in (("players", "one"), ("bots", "one"), ("bot level", old[1])):
                user.remember(self._note(name), value)

    @property
    def mode(self) -> Mode:
        return mode_named(self.spec, self._get("mode"))

    @property
    def people(self) -> int:
        """At this keyboard."""
        return NUMBERS.index(self._get("players"))

    @property
    def seats(self) -> int:
        return 2 if self._remote else self.people + NUMBERS.index(self._get("bots"))

    @property
    def playable_here(self) -> bool:
        """A mode for separate screens may need more people than a keyboard and bots can supply."""
        return bool(self._people_and_bots())

    def values(self, name: str) -> list[str]:
        match name:
            case "mode":
                modes = self.spec.modes
                return [
                    m.name for m in modes if not self._remote or 2 in player_counts(self.spec, m)
                ]
            case "players":
                return [NUMBERS[n] for n in sorted({n for n, _ in self._people_and_bots()}) or [1]]
            case "bots":
                people = self.people
                return [NUMBERS[count] for n, count in self._people_and_bots() if n == people] or [
                    "none"
                ]
            case "series":
                return list(SERIES)
            case "bot level":
                return list(BOT_LEVELS)
            case "bot speed":
                return list(BOT_SPEEDS)
        _, values = self._options()[name]
        return values if self._default(name) in values else [self._default(name), *values]

    def step(self, item_id: str, step: int) -> None:
        value = cycled(self.values(item_id), self._get(item_id), step)
        self._user.remember(self._note(item_id), value)

    def items(self, solved: Collection[str] = ()) -> list[Item]:
        """The mode and its options. `solved` are the values to tick."""
        mode = self.mode
        items = [Item("mode", "Mode", mode.name, mode.about, True)]
        for name, (option, values) in self._options().items():
            item = option_item(option, self._get(name))._replace(id=name)
            if option.name == mode.ticked:
                count = f"{len(set(values) & set(solved))} of {len(values)} solved"
                shown = f"{TICK} {item.value}" if item.value in solved else item.value
                item = item._replace(value=shown, about=f"{item.about}: {count}")
            elif self._unranks(option, item.value):
                item = item._replace(label=f"{item.label} (unranked)")
            items.append(item)
        return items

    def player_items(self) -> list[Item]:
        """Those of the people and the bots that this mode leaves a choice of."""
        people, count = self.people, self.seats - self.people
        shared = "Two share this keyboard" if people > 1 else "How many play at this keyboard"
        rows = [("players", shared, len(self.values("players")) > 1)]
        rows.append(("bots", "Bots take further seats", self.values("bots") != ["none"]))
        rows.append(("bot level", "How well the bots play", count > 0))
        speed = f"In {self.spec.bot_speed}. The usual speed goes by the level"
        rows.append(("bot speed", speed, bool(count and self.spec.bot_speed)))
        rows.append(("series", "How many wins decide it", self.seats > 1))
        return [
            Item(name, name.capitalize(), self._get(name), about, True)
            for name, about, shown in rows
            if shown
        ]

    def options(self) -> dict[str, str]:
        chosen = {option.name: self._get(name) for name, (option, _) in self._options().items()}
        return {"mode": self.mode.name} | chosen

    def new_game(self) -> NewGame:
        bot = None
        if not self._remote and self.seats > self.people:
            bot, speed = self._get("bot level"), self._get("bot speed")
            if self.spec.bot_speed and speed != USUAL_SPEED:
                bot = bots.with_speed(bot, float(speed))
        return NewGame(
            self.spec,
            self.seats,
            self.options(),
            bot=bot,
            second_name=self._user.notes.get("second player", "Player 2"),
            people=self.people,
            first_to=SERIES[self._get("series")],
        )

    def setup(self) -> Setup:
        seats = self.seats if self.playable_here else player_counts(self.spec, self.mode)[0]
        return resolve(self.spec, 0, seats, self.options())

    def layouts(self) -> dict[str, Layout]:
        """The keys in force, by heading."""
        shared = not self._remote and self.people > 1
        layouts, setup = self._user.preferences.settings.layouts(self.spec), self.setup()
        names = keymaps.layout_names(self.mode, 2 if shared else 1)
        keys = {name: keymaps.without_unused(self.spec, setup, layouts[name]) for name in names}
        return {f"{name.capitalize()} player" if shared else "Keys": keys[name] for name in names}

    def _options(self) -> dict[str, tuple[Option, list[str]]]:
        """By item id, which cannot be taken for one of ours, whatever a game calls its options."""
        return {f"option {each[0].name}": each for each in menu_options(self.mode)}

    def _people_and_bots(self) -> list[tuple[int, int]]:
        """The numbers of people and of bots that can play this mode together."""
        spec, mode = self.spec, self.mode
        return [
            (people, seats - people)
            for people in range(1, keyboard_seats(spec, mode) + 1)
            for seats in player_counts(spec, mode)
            if seats == people or (seats > people and spec.bot)
        ]

    def _get(self, name: str) -> str:
        noted = self._user.notes.get(self._note(name))
        return noted if noted and noted in self.values(name) else self._default(name)

    def _default(self, name: str) -> str:
        if name.startswith("option "):
            return str(default_for(self._options()[name][0], self.seats))
        usual = {"bot level": "normal", "series": length_text(USUAL_LENGTH)}
        return usual.get(name) or self.values(name)[0]

    def _note(self, name: str) -> str:
        if name.startswith("option "):
            return _option_note(self.spec, self.mode, self._options()[name][0], self.seats)
        return f"{self.spec.id} {name}"

    def _unranks(self, option: Option, value: str) -> bool:
        """Whether this value alone would cost a game its rank."""
        if self.seats > 1 or not (self.playable_here and self.mode.rankings):
            return False
        setup = resolve(self.spec, options={"mode": self.mode.name, option.name: value})
        return ranking.why_setup_unranked(self.spec, setup) is not None


def last_played(user: User, among: list[Leaderboard]) -> Leaderboard:
    """The leaderboard that is nearest to what the player last chose."""
    game = user.notes.get("game")
    mode = user.notes.get(f"{game} mode")
    return max(
        among,
        key=lambda each: (
            each.game == game,
            each.mode == mode,
            each.mode.startswith(f"{mode}-"),
            each.ranking in ("score", "time"),
        ),
    )


def next_challenge(user: User, spec: GameSpec, setup: Setup) -> NewGame:
    """The same game with the next value of its ticked option. The menu moves on to it too."""
    mode, options = mode_named(spec, setup.mode), shared_options(spec, setup)
    for option, values in menu_options(mode):
        if option.name == mode.ticked:
            options[option.name] = value = cycled(values, setup.text(option.name), 1)
            user.remember(_option_note(spec, mode, option, 1), value)
    return NewGame(spec, 1, options)


def _option_note(spec: GameSpec, mode: Mode, option: Option, seats: int) -> str:
    """Modes share a difficulty or a level. Any other option means something else in each."""
    if option.ranked or option.name == "difficulty":
        return f"{spec.id} {option.name}"
    kind = "versus" if option.versus_default is not None and seats > 1 else "option"
    return f"{spec.id} {mode.name} {kind} {option.name}"
