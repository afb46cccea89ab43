"""One game at one keyboard, from the countdown until it is over or left."""

import contextlib

import trio

from ttycade.arcade.flows.coaching import Coach
from ttycade.arcade.flows.pausing import PauseMenu
from ttycade.arcade.ghost import Ghost
from ttycade.arcade.live_view import LiveView
from ttycade.arcade.scenes.play import Play
from ttycade.arcade.seat import Seat
from ttycade.arcade.stage import stage_for
from ttycade.arcade.visit import SILENT_SECONDS, Visit
from ttycade.engine import keymaps
from ttycade.engine.keymaps import Layout
from ttycade.engine.resolve import mode_named
from ttycade.errors import UserError
from ttycade.graphics.view import Hints
from ttycade.store import boards

RECHECK_SECONDS = 0.25  # for a silent link to come back
SOLO_ONLY = ("hint", "save")


class Sitting:
    def __init__(self, visit: Visit, seat: Seat, ghost: Ghost | None = None) -> None:
        self.visit, self.seat, self.table, self.match = visit, seat, seat.table, seat.match
        layouts = _layouts(visit, seat)
        names, keys = self.match.header.names, _keys_shown(seat, layouts)
        stage = stage_for(visit.settings, names, keys, self.table.tally)
        self.view = LiveView(visit.session, self.match, stage, secret=self.table.secret)
        self.view.ghost = ghost
        self._coach = Coach(visit, seat, layouts)
        handlers = {"mute": visit.toggle_sound, "hint": self._coach.ask_for_hint}
        self._scene = Play(visit.session, seat, self.view, layouts, handlers)
        self._menu = PauseMenu(visit, seat, self.view, layouts)
        self._menu_scope = trio.CancelScope()
        self._was_paused, self._stalls = False, self.match.stalls
        playing_alone = len(names) == len(seat.seats) == 1
        self._milestone_ahead = playing_alone and not self.match.simulation.game.milestone()

    async def run(self) -> str:
        """Returns "over", "restart" or "leave"."""
        visit, match, ending = self.visit, self.match, None
        visit.sit_at(self.table)
        match.viewers.append(self._changed)
        try:
            await self._look_up_best()
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._coach.run)
                nursery.start_soon(self._guard_link)
                ending = await self._play()
                nursery.cancel_scope.cancel()
            return ending
        finally:
            match.viewers.remove(self._changed)
            self.seat.leave(on_purpose=bool(ending) or visit.session.left_on_purpose)
            visit.last_game = self.table.id, match.over
            visit.sit_at(None)

    async def _play(self) -> str:
        while not self.match.over:
            if self.match.closed:
                raise UserError("the match has crashed: it is saved, and the host's log has more")
            self.seat.resume()
            command, decision = await self.visit.show_with_every_key(self._scene), None
            with trio.CancelScope() as self._menu_scope:
                if not self.match.closed:
                    decision = await self._menu.follow(command)
            if decision == "end":
                self.match.end(forfeited_by=self.seat.seats[0] if self.seat.remote else None)
            elif decision in ("restart", "leave") and not self.match.over:
                return decision
        return "over"

    def _changed(self) -> None:
        """Keep the right scene on the screen, whatever has just happened to the match."""
        match, seat = self.match, self.seat
        pause_ran_out = self._was_paused and not seat.paused
        stalled = match.stalls != self._stalls and not seat.remote
        self._was_paused, self._stalls = seat.paused, match.stalls
        if match.over or match.closed or pause_ran_out:
            self._scene.finish("dismissed")
            self._menu_scope.cancel()
        elif seat.paused or stalled:
            self._scene.interrupt()
        elif self._milestone_ahead and match.simulation.game.milestone():
            self._milestone_ahead = False
            self._scene.stop("milestone")
        self.visit.session.redraw()

    async def _look_up_best(self) -> None:
        header = self.match.header
        if header.setup.players == 1:
            for board in boards.boards_for(self.match.spec, header.setup, header.daily)[:1]:
                with contextlib.suppress(UserError):  # the game goes on without a database
                    for best in await self.visit.services.read(boards.top, board, None, 1):
                        self.view.stage.best = board.text(best.value)

    async def _guard_link(self) -> None:
        connection, was_silent = self.visit.session.connection, False
        while (silence := connection.silence()) is not None:
            silent = silence >= SILENT_SECONDS
            if silent != was_silent:
                self.seat.link_changed(was_silent := silent)
            await trio.sleep(RECHECK_SECONDS if silent else SILENT_SECONDS - silence + 0.01)


def _layouts(visit: Visit, seat: Seat) -> dict[int, Layout]:
    """The keys of each seat at this keyboard. Somebody who only watches a bot has the first's."""
    spec, setup = seat.match.spec, seat.match.header.setup
    names = keymaps.layout_names(mode_named(spec, setup.mode), len(seat.seats))
    bound, unwanted = visit.settings.layouts(spec), SOLO_ONLY if setup.players > 1 else ()
    return {
        number: {action: keys for action, keys in bound[name].items() if action not in unwanted}
        for number, name in zip(seat.seats or [0], names, strict=True)
    }


def _keys_shown(seat: Seat, layouts: dict[int, Layout]) -> list[Hints]:
    keys: list[Hints] = [(), ()]
    for number, layout in layouts.items():
        usable = layout if seat.seats else {"pause": layout["pause"]}
        keys[number] = keymaps.hints(seat.match.spec, usable)
    return keys
