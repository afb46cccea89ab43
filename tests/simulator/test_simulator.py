from unittest.mock import patch

import pytest
import trio

from tests.simulator.run import SeedFailedError, scene_event, simulate
from ttycade import ranking
from ttycade.arcade.menus.key_test import KeyTest
from ttycade.join.on_client.connection import HostConnection
from ttycade.replay.recorder import Recorder
from ttycade.runtime.scene import Scene
from ttycade.runtime.session import Session
from ttycade.store import players
from ttycade.store.index import judging
from ttycade.store.index.indexer import Indexer
from ttycade.terminal.encoder import Encoder
from ttycade.widgets.menu import Menu

# Seeds drift as the arcade changes, so each of these bugs has a test of its own as well.
FOUND_BUGS = (346, 1297, 8774, 15281)
# Tried first, only to save time: they reach the rarest screens, and the rarest planted bug.
FAR_REACHING, REVEALING = (14, 152, 0, 66), (0, 1, 6, 30)


@pytest.mark.parametrize("seed", [*range(15), *FOUND_BUGS])
def test_a_seed_passes(seed):
    assert simulate(seed).tally["arrival"]


@pytest.mark.parametrize("seed", range(20, 23))
def test_a_seed_repeats_exactly(seed):
    assert simulate(seed) == simulate(seed)


def test_the_seeds_reach_every_screen_and_every_check():
    """Otherwise a change to the arcade could leave the simulator testing less, unnoticed."""
    wanted = {scene_event(kind) for kind in (*Scene.__subclasses__(),) if kind is not KeyTest}
    wanted |= {"replays verified", "scores listed", "daily games", "finished tetris remote"}
    wanted |= {"over a slow link", "games run by a client", "games of more than two", "clicks"}
    for seed in (*FAR_REACHING, *range(200)):
        if not (wanted := wanted - set(simulate(seed).tally)):
            break
    assert not wanted


def crash(*_):
    raise ZeroDivisionError


def spin(*_):
    while True:
        pass


async def never(*_):
    await trio.sleep_forever()


def lose_the_marker(encoder, *arguments, encode=Encoder.encode, **options):
    return encode(encoder, *arguments, **options).replace("▸".encode(), b" ")


def play_unrecorded(recorder, *arguments):
    recorder.simulation.apply(*arguments)
    recorder.advance(0)


def list_no_score(sql, summary, store=judging.store):
    store(sql, summary._replace(result=summary.result._replace(values={})))


def drop_the_colours(encoder, canvas, colours, ascii, encode=Encoder.encode, **options):
    return encode(encoder, canvas, 0, ascii, **options)


def press_without_redrawing(session, *arguments, deliver=Session._deliver):
    with patch.object(session.painter, "redraw"):
        deliver(session, *arguments)


@pytest.mark.parametrize(
    ("owner", "name", "bug", "complaint"),
    [
        (Menu, "press", crash, "ZeroDivisionError"),
        (players.Players, "note", crash, "crash: only logged"),
        (Indexer, "settled", never, "hang: no scene came"),
        (Encoder, "encode", lose_the_marker, "screen: row"),
        (Encoder, "encode", drop_the_colours, "screen: row"),
        (Session, "_deliver", press_without_redrawing, "screen: row"),
        (Recorder, "apply", play_unrecorded, "replay: "),
        (ranking, "client_may_simulate", lambda *_, **__: True, "fairness: a .* was sent"),
        (ranking, "is_secret", lambda *_: False, "fairness: .* its future was shown"),
        (HostConnection, "resized", lambda _: None, "screen: "),
        (judging, "store", list_no_score, "score: "),
    ],
)
def test_a_planted_bug_is_found(monkeypatch, owner, name, bug, complaint):
    monkeypatch.setattr(owner, name, bug)
    with pytest.raises(SeedFailedError, match=complaint) as failure:
        for seed in (*REVEALING, *range(150)):
            simulate(seed)
    assert f"python -m tests.simulator {seed} 1" in str(failure.value)


def test_a_loop_that_never_waits_is_found(monkeypatch):
    monkeypatch.setattr(Menu, "press", spin)
    with pytest.raises(SeedFailedError, match="hang: still running"):
        simulate(0, real_seconds=0.5)
