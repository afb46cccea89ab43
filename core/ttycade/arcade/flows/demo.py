"""A bot plays on the idle title screen. It is nobody's game, so it is not recorded."""

import random

import trio

from ttycade.arcade.live_view import LiveView
from ttycade.arcade.scenes.watch import Watch
from ttycade.arcade.stage import stage_for
from ttycade.arcade.visit import Visit
from ttycade.engine import catalog
from ttycade.engine.layout import size_needed
from ttycade.engine.resolve import resolve
from ttycade.errors import UserError
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header
from ttycade.runtime.bot_seat import play_seat
from ttycade.runtime.match import Match

DEMO_SECONDS = 40


async def show(visit: Visit) -> None:
    specs = [spec for spec in catalog.games() if spec.bot and 1 in spec.modes[0].players]
    if not specs:
        return
    spec = random.choice(specs)
    header = Header.new(spec, resolve(spec, random.getrandbits(32)))
    match = Match(Recorder.start(header, spec, lambda record: None))
    needed, size = size_needed(spec, match.simulation.game), visit.session.connection.size
    if needed[0] > size[0] or needed[1] > size[1]:
        return
    stage = stage_for(visit.settings, ["Demo"], [(("menu", "any key"),)])
    view = LiveView(visit.session, match, stage, secret=False)
    try:
        async with trio.open_nursery() as nursery:
            nursery.cancel_scope.relative_deadline = DEMO_SECONDS
            nursery.start_soon(match.run)
            nursery.start_soon(play_seat, match, 0, "best", visit.services.workers)
            match.resume()
            await visit.show(Watch(visit.session, match, view, any_key_leaves=True))
            nursery.cancel_scope.cancel()
    except* UserError:
        pass  # nobody asked for a demo, so nobody is told that it failed
