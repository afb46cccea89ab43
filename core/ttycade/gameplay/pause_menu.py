"""The dialogs that stand over a paused game."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Literal, NamedTuple

from ttycade.engine.keymaps import Layout
from ttycade.engine.resolve import mode_named
from ttycade.gameplay.help import Help
from ttycade.gameplay.match_view import MatchView
from ttycade.match.match import Match
from ttycade.match.pause_policy import PAUSE_SECONDS
from ttycade.ranking import INTERRUPTED_TOO_OFTEN
from ttycade.runtime.session import Session
from ttycade.widgets.choices import Backdrop, Item
from ttycade.widgets.dialog import Dialog, explained
from ttycade.widgets.page import sentence

Decision = Literal["restart", "leave", "end", "hint"]
Step = Literal["pause", "milestone", "help", "save", "settings"] | Decision
LAST_INTERRUPTION = {
    "unrank": "That was the third interruption. One more, and this game is unranked.",
    "run on": "After three interruptions the clock runs on, even if you leave.",
}
END_OF_ATTEMPT = "This is your one attempt at this contest. If you end it, it counts as it stands."
HINT_IN_ATTEMPT = "This is your one attempt at this contest. With a hint, it has no result."


class MenuOffers(NamedTuple):
    """What the program around a game adds to its pause menu."""

    restart: bool = False
    leave: str = "Leave"
    save: Callable[[Backdrop], Awaitable[None]] | None = None
    settings: Callable[[], Awaitable[None]] | None = None


class PauseMenu:
    def __init__(
        self,
        session: Session,
        match: Match,
        view: MatchView,
        layouts: Mapping[int, Layout],
        offers: MenuOffers,
    ) -> None:
        self._session, self._match, self._view = session, match, view
        self._seat, self._layouts, self._offers = min(layouts), layouts, offers

    async def follow(self, step: Step | None) -> Decision | None:
        """Show dialogs until the player decides. None is to play on."""
        while self._match.live:
            match step:
                case "pause":
                    step = await self._pause()
                case "milestone":
                    step = await self._milestone()
                case "help":
                    step = await self._help()
                case "save":
                    step = await self._save()
                case "settings":
                    if self._offers.settings:
                        await self._offers.settings()
                    step = "pause"
                case "hint":
                    return "hint" if await self._may_hint() else None
                case "restart" | "end" if self._match.stakes.contest:
                    return "end" if await self._may_end_attempt() else None
                case "restart" if not self._offers.restart:
                    step = "pause"
                case _:
                    return step
        return None

    async def _pause(self) -> Step | None:
        # The game's own keys work here too, unless they are those that choose in every menu.
        keys = {
            command: [key for key in bound if key not in ("space", "enter")]
            for command, bound in self._layouts[self._seat].items()
        }
        go_on = Item(None, "Continue", keys=keys["pause"])
        get_help = Item("help", "Help", keys=["?", "f1"])
        paused = self._match.seats[self._seat].paused
        title = "Paused" if paused else "No pause left: the game goes on"
        if self._match.remote:
            rule = f"Each player may pause for {PAUSE_SECONDS:.0f} s in all."
            if len(self._match.seats) > 2:
                title, rule = "The game goes on", "With more than two players, nobody can pause."
            return await self._ask(title, [go_on, get_help, Item("end", "Forfeit")], rule)
        items = [go_on]
        if self._offers.restart:
            items.append(Item("restart", "Restart", keys=keys.get("restart", ())))
        items.append(get_help)
        if self._offers.settings:
            items.append(Item("settings", "Settings"))
        if self._offers.save:
            items.append(Item("save", "Save to a slot", keys=keys.get("save", ())))
        items.append(Item("leave", self._offers.leave, keys=keys.get("leave", ["q"])))
        items.append(Item("end", "End game"))
        return await self._ask(title, items, *self._warnings(), unasked=paused == "interruption")

    def _warnings(self) -> list[str]:
        match = self._match
        if match.stakes.unranked == INTERRUPTED_TOO_OFTEN:
            return [sentence(f"unranked: {INTERRUPTED_TOO_OFTEN}")]
        return [] if match.interruptions_left else [LAST_INTERRUPTION[match.policy.beyond]]

    async def _may_hint(self) -> bool:
        if not self._match.stakes.counts:
            return True
        items = [Item(None, "Keep it ranked", keys=["n"]), Item("hint", "Unrank it", keys=["y"])]
        text = (
            HINT_IN_ATTEMPT if self._match.stakes.contest else "A game with a hint is not ranked."
        )
        return bool(await self._ask("Unrank it?", items, text))

    async def _may_end_attempt(self) -> bool:
        items = [Item(None, "Play on", keys=["n"]), Item("end", "End game", keys=["y"])]
        return bool(await self._ask("End your attempt?", items, END_OF_ATTEMPT))

    async def _milestone(self) -> Step | None:
        items = [Item(None, "Play on", keys=["y"]), Item("end", "End game", keys=["n"])]
        title = self._match.simulation.game.milestone() or ""
        return await self._ask(title, items, unasked=True)

    async def _help(self) -> Step:
        spec = self._match.spec
        headings = ["Keys"] if len(self._layouts) == 1 else ["Left player", "Right player"]
        layouts = dict(zip(headings, self._layouts.values(), strict=True))
        mode = mode_named(spec, self._match.header.setup.mode)
        await self._session.show(Help(spec, mode, layouts))
        return "pause"

    async def _save(self) -> Step | None:
        if self._offers.save:
            async with explained(self._session, self._view):
                await self._offers.save(self._view)
        else:
            self._session.announce("This game cannot be saved to a slot")
        return "pause" if self._match.spec.timed else None

    async def _ask(
        self, title: str, items: list[Item], *text: str, unasked: bool = False
    ) -> Step | None:
        dialog = Dialog(title, items, text, self._view, unasked=unasked)
        commands = (self._layouts[self._seat].get(command, ()) for command in ("pause", "leave"))
        # No key that was meant for the game can be one of these.
        dialog.heard_at_once = {key for keys in commands for key in keys} - {"space", "enter"}
        answer: Step | None = (await self._session.show(dialog)).id
        return answer
