"""One game at one keyboard, from the countdown until it is over or left."""

import contextlib
import math

import trio

from ttycade.arcade.choices import Item
from ttycade.arcade.flows import slots
from ttycade.arcade.flows.common import explained
from ttycade.arcade.ghost import Ghost
from ttycade.arcade.live_view import LiveView
from ttycade.arcade.scenes.dialog import Dialog
from ttycade.arcade.scenes.help import Help
from ttycade.arcade.scenes.play import Play
from ttycade.arcade.seat import Seat
from ttycade.arcade.stage import stage_for
from ttycade.arcade.visit import SILENT_SECONDS, Visit
from ttycade.engine import keymaps
from ttycade.engine.resolve import mode_named
from ttycade.errors import UserError
from ttycade.graphics.view import Hints
from ttycade.runtime.alarm import Alarm
from ttycade.runtime.bot_seat import plan_for
from ttycade.storage import boards

ANSWER_SECONDS = 0.6  # by now a terminal that can report releases has said so
RECHECK_SECONDS = 0.25  # for a silent link to come back


class Sitting:
    def __init__(self, visit: Visit, seat: Seat, ghost: Ghost | None = None) -> None:
        self.visit, self.seat, self.table, self.match = visit, seat, seat.table, seat.match
        spec, header = self.match.spec, self.match.header
        self._mode = mode_named(spec, header.setup.mode)
        names = keymaps.layout_names(self._mode, len(seat.seats))
        everything = visit.settings.layouts(spec)
        self._layouts = {
            n: everything[name] for n, name in zip(seat.seats or [0], names, strict=True)
        }
        keys: list[Hints] = [(), ()]
        for number, layout in self._layouts.items():
            if header.setup.players > 1:  # help and slots are for playing alone
                layout.pop("hint", None)
                layout.pop("save", None)
            shown = layout if seat.seats else {"pause": layout["pause"]}
            keys[number] = keymaps.hints(spec, shown)
        stage = stage_for(visit.settings, header.names, keys, self.table.tally)
        self.view = LiveView(visit.session, self.match, stage, secret=self.table.secret)
        self.view.ghost = ghost
        self._hint_wanted = Alarm()
        handlers = {"mute": visit.toggle_sound, "hint": self._hint_wanted.ring}
        self._scene = Play(visit.session, seat, self.view, self._layouts, handlers)
        self._menu_scope = trio.CancelScope()
        self._stalls, self._moment = self.match.stalls, self.match.simulation.game.moment()
        self._milestone = self.match.simulation.game.milestone()
        self._disk_error: str | None = None
        self._was_paused = False

    async def run(self) -> str:
        """Returns "over", "restart" or "leave"."""
        visit, match = self.visit, self.match
        hotkeys, visit.session.hotkeys = visit.session.hotkeys, {}  # the layout has its own
        visit.table = self.table
        match.viewers.append(self._changed)
        try:
            await self._look_up_best()
            async with trio.open_nursery() as nursery:
                for task in (self._guard_link, self._give_hints, self._advise):
                    nursery.start_soon(task)
                ending = await self._play()
                nursery.cancel_scope.cancel()
            self.seat.leave(on_purpose=True)
            return ending
        except BaseException:
            self.seat.leave(visit.session.left_on_purpose)
            raise
        finally:
            match.viewers.remove(self._changed)
            visit.session.hotkeys, visit.table = hotkeys, None
            visit.last_game = self.table.id, match.over
            visit.speaker.music(None)
            if visit.lobby:
                visit.lobby.changed()

    async def _play(self) -> str:
        if self.visit.lobby:
            self.visit.lobby.changed()
        while not self.match.over:
            if self.match in self.match.paused_by:
                raise UserError("the match has crashed: it is saved, and the host's log has more")
            self.seat.resume()
            command: str | None = await self.visit.show(self._scene)
            with trio.CancelScope() as self._menu_scope:
                while command in ("pause", "milestone", "save", "help") and not self.match.over:
                    command = await self._menu(command)
            if command == "end":
                self.match.end(self.seat.seats[0] if self.seat.remote else None)
            elif command in ("restart", "leave") and not self.match.over:
                return command
        return "over"

    async def _menu(self, command: str) -> str | None:
        """Show what a command calls for, and return the next."""
        visit, session, spec = self.visit, self.visit.session, self.match.spec
        if command == "help":
            headings = ["Keys"] if len(self._layouts) == 1 else ["Left player", "Right player"]
            layouts = dict(zip(headings, self._layouts.values(), strict=True))
            await visit.show(Help(session, spec, self._mode, layouts))
            return "pause"
        if command == "save":
            async with explained(visit, self.view):
                await slots.save(visit, self.table, self.view)
            return "pause" if spec.timed else None
        if command == "milestone":
            items = [Item(None, "Play on", keys=["y"]), Item("end", "End game", keys=["n"])]
            dialog = Dialog(session, self._milestone or "", items, backdrop=self.view)
        else:
            dialog = self._pause_dialog()
        answer: str | None = (await visit.show(dialog)).id
        return answer

    def _pause_dialog(self) -> Dialog:
        layout, session = next(iter(self._layouts.values())), self.visit.session
        # Keys that choose in every menu go on doing so.
        keys = {name: set(keys) - {"space", "enter"} for name, keys in layout.items()}
        go_on = Item(None, "Continue", keys=list(keys["pause"]))
        if self.seat.remote:
            items = [go_on, Item("help", "Help"), Item("end", "Forfeit")]
            title = "Paused" if self.seat.paused else "No pause left: the game goes on"
            return Dialog(
                session, title, items, ["Each player may pause for 60 s in all."], self.view
            )
        leave = "Save and leave" if self.visit.account else "Leave"
        items = [
            go_on,
            Item("restart", "Restart", keys=list(keys.get("restart", ()))),
            Item("help", "Help", keys=["?", "f1"]),
            Item("save", "Save to a slot", keys=list(keys.get("save", ()))),
            Item("leave", leave, keys=list(keys.get("leave", ["q"]))),
            Item("end", "End game"),
        ]
        return Dialog(session, "Paused", items, backdrop=self.view)

    def _changed(self) -> None:
        visit, match, seat, game = self.visit, self.match, self.seat, self.match.simulation.game
        visit.session.redraw()
        paused = seat.paused if match.paused_by else False
        if match.over or match in match.paused_by or (self._was_paused and not paused):
            self._scene.finish("over")
            self._menu_scope.cancel()
        elif paused or (match.stalls != self._stalls and not seat.remote):
            self._stalls = match.stalls
            if not self._scene.finished.is_set():
                self._scene.interrupt()
        elif (
            not self._milestone
            and len(match.header.names) == 1
            and seat.seats
            and (milestone := game.milestone())
        ):
            self._milestone = milestone
            self._scene.finish("milestone")
            seat.pause()
        self._was_paused = seat.remote and paused
        if self.table.disk_error != self._disk_error:
            self._disk_error = self.table.disk_error
            if self._disk_error:
                visit.session.announce(f"Not saving: {self._disk_error}. The game goes on", 8)
        if visit.speaker.on:
            visit.speaker.music(match.spec.id if match.clock.starts_at < math.inf else None)
            if (moment := game.moment()) != self._moment and moment:
                self._moment = moment
                visit.speaker.effect(moment.kind)

    async def _look_up_best(self) -> None:
        header = self.match.header
        if header.setup.players == 1:
            for board in boards.boards_for(self.match.spec, header.setup, header.daily)[:1]:
                with contextlib.suppress(UserError):  # the game goes on without a database
                    for best in await self.visit.services.read(boards.top, board, None, 1):
                        self.view.stage.best = board.text(best.value)

    async def _advise(self) -> None:
        visit, spec = self.visit, self.match.spec
        if len(self.seat.seats) > 1 and spec.held and spec.tap_tip:
            await trio.sleep(ANSWER_SECONDS)
            if not visit.session.display.releases:
                visit.say_once(f"This terminal cannot hold two keys at once: {spec.tap_tip}")
        elif self.seat.seats and f"played {spec.id}" not in visit.notes:
            visit.remember(f"played {spec.id}", "yes")
            for key in next(iter(self._layouts.values()))["pause"][-2:][:1]:
                visit.session.notify(f"New here? {keymaps.key_label(key)} pauses, and has Help", 3)

    async def _give_hints(self) -> None:
        match = self.match
        while match.spec.bot:
            await self._hint_wanted.wait()
            self.table.unrank("a hint was used")
            asked_at = match.recorder.inputs
            plan = await plan_for(match, 0, "best", self.visit.services.workers)
            advice = next((action for _, action in plan if action), None)
            if advice and match.recorder.inputs == asked_at:
                self.visit.session.announce(f"Hint: {advice}", 0.01)

    async def _guard_link(self) -> None:
        connection, was_silent = self.visit.session.connection, False
        while (silence := connection.silence()) is not None:
            silent = silence >= SILENT_SECONDS
            if silent != was_silent:
                self.seat.link_changed(was_silent := silent)
            await trio.sleep(RECHECK_SECONDS if silent else SILENT_SECONDS - silence + 0.01)
