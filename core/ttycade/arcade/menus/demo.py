"""A bot plays on the idle title screen. It is nobody's game, so it is not recorded."""

import random

import trio

from ttycade.arcade.user import User
from ttycade.engine import catalog
from ttycade.engine.layout import size_needed
from ttycade.engine.resolve import resolve
from ttycade.engine.spec import GameSpec
from ttycade.errors import BrokenGameError, UserError
from ttycade.gameplay.drawing import base_view
from ttycade.gameplay.watching import watch_match
from ttycade.match.match import Match
from ttycade.match.pause_policy import TWO_SCREENS
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header
from ttycade.runtime.ticker import Ticker

DEMO_SECONDS = 40


async def show(user: User) -> None:
    specs = [spec for spec in catalog.games() if spec.bot and 1 in spec.modes[0].players]
    try:
        if specs:
            await _show(user, random.choice(specs))
    except* (UserError, BrokenGameError):
        pass  # nobody asked for a demo, so nobody is told that it failed


async def _show(user: User, spec: GameSpec) -> None:
    header = Header.new(spec, resolve(spec, random.getrandbits(32)), bots=("best",))
    recorder = Recorder.start(header, spec, lambda record: None)
    # As a remote match, it starts again by itself after a stall.
    ticker = Ticker(Match(recorder, TWO_SCREENS), user.store.workers)
    needed, size = size_needed(spec, recorder.simulation.game), user.session.connection.size
    if needed[0] > size[0] or needed[1] > size[1]:
        return
    base = base_view(user.settings, ["Demo"], [(("menu", "any key"),)])
    with trio.move_on_after(DEMO_SECONDS):
        async with ticker.running():
            await watch_match(user.session, ticker, base, any_key_leaves=True)
