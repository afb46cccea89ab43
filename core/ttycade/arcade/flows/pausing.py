"""The dialogs that stand over a paused game."""

from collections.abc import Mapping

from ttycade.arcade.choices import Item
from ttycade.arcade.flows import slots
from ttycade.arcade.flows.common import explained
from ttycade.arcade.live_view import LiveView
from ttycade.arcade.referee import PAUSE_SECONDS
from ttycade.arcade.scenes.dialog import Dialog
from ttycade.arcade.scenes.help import Help
from ttycade.arcade.scenes.results import DEAF_SECONDS
from ttycade.arcade.seat import Seat
from ttycade.arcade.visit import Visit
from ttycade.engine.keymaps import Layout
from ttycade.engine.resolve import mode_named


class PauseMenu:
    def __init__(
        self, visit: Visit, seat: Seat, view: LiveView, layouts: Mapping[int, Layout]
    ) -> None:
        self._visit, self._seat, self._view = visit, seat, view
        self._match, self._layouts = seat.match, list(layouts.values())

    async def follow(self, command: str | None) -> str | None:
        """Show dialogs until the player decides: "restart", "leave", "end", or None to play on."""
        steps = {
            "pause": self._pause,
            "milestone": self._milestone,
            "help": self._help,
            "save": self._save,
        }
        while command in steps and not self._match.over:
            command = await steps[command]()
        return command

    async def _pause(self) -> str | None:
        # The game's own keys work here too, unless they are those that choose in every menu.
        keys = {
            command: [key for key in bound if key not in ("space", "enter")]
            for command, bound in self._layouts[0].items()
        }
        go_on = Item(None, "Continue", keys=keys["pause"])
        get_help = Item("help", "Help", keys=["?", "f1"])
        if self._seat.remote:
            title = "Paused" if self._seat.paused else "No pause left: the game goes on"
            rule = f"Each player may pause for {PAUSE_SECONDS:.0f} s in all."
            return await self._ask(title, [go_on, get_help, Item("end", "Forfeit")], rule)
        leave = "Save and leave" if self._visit.account else "Leave"
        items = [
            go_on,
            Item("restart", "Restart", keys=keys.get("restart", ())),
            get_help,
            Item("save", "Save to a slot", keys=keys.get("save", ())),
            Item("leave", leave, keys=keys.get("leave", ["q"])),
            Item("end", "End game"),
        ]
        return await self._ask("Paused", items)

    async def _milestone(self) -> str | None:
        items = [Item(None, "Play on", keys=["y"]), Item("end", "End game", keys=["n"])]
        title = self._match.simulation.game.milestone() or ""
        # It comes unasked, so the next few keys are still meant for the game.
        return await self._ask(title, items, deaf_seconds=DEAF_SECONDS)

    async def _help(self) -> str | None:
        spec = self._match.spec
        headings = ["Keys"] if len(self._layouts) == 1 else ["Left player", "Right player"]
        layouts = dict(zip(headings, self._layouts, strict=True))
        mode = mode_named(spec, self._match.header.setup.mode)
        await self._visit.show(Help(self._visit.session, spec, mode, layouts))
        return "pause"

    async def _save(self) -> str | None:
        async with explained(self._visit, self._view):
            await slots.save(self._visit, self._seat.table, self._view)
        return "pause" if self._match.spec.timed else None

    async def _ask(
        self, title: str, items: list[Item], *text: str, deaf_seconds: float = 0.0
    ) -> str | None:
        session = self._visit.session
        dialog = Dialog(session, title, items, text, self._view, deaf_seconds=deaf_seconds)
        answer: str | None = (await self._visit.show(dialog)).id
        return answer
