"""Screens say things once, rightly, and in a player's words."""

from datetime import UTC, datetime, timedelta

import pytest
import trio

from tests.arcade import steps
from tests.support.recordings import record
from ttycade.config.settings import Settings
from ttycade.engine import catalog
from ttycade.replay.codec import decode
from ttycade.replay.timeline import survey
from ttycade.rooms.room_setup import RoomSetup
from ttycade.terminal.zones import in_zone
from ttycade.viewer.review import show_review
from ttycade.viewer.side_by_side import view_pair

# Each piece that is dropped where it enters clears a line.
ONE_LINE = {"mode": "sprint", "goal": 1, "board": "###....###", "queue": "I"}
TEN_LINES = ONE_LINE | {"goal": 10, "board": "/".join(["###....###"] * 10), "queue": "I" * 10}


async def sprint(arcade, name, seconds, **choices):
    visitor = await steps.enter_playing(arcade, "tetris", name, **choices)
    await trio.sleep(seconds)
    await steps.top_out(visitor)
    await steps.results(visitor)
    return visitor


@pytest.mark.parametrize(
    ("seconds", "headline"),
    [(7, "The ghost wins by 5.00 s"), (1, "You beat the ghost by 1.00 s!"), (2, "A dead heat")],
)
async def test_a_race_says_who_won(arcade, autojump_clock, seconds, headline):
    await sprint(arcade, "ann", 2, options=ONE_LINE)
    (ghost,) = arcade.store.paths.replays.iterdir()
    bob = await sprint(arcade, "bob", seconds, race=ghost)
    await trio.sleep(3)  # for the notice to a newcomer to go
    bob.session.redraw()
    await bob.expect(rf"(?s){headline}.*bob +ann.*you +ghost.*Time +0:0{seconds}\.\d\d +0:02\.\d\d")


async def test_a_sprint_has_one_time_and_its_restarts_have_no_rows(arcade, autojump_clock):
    ann = await sprint(arcade, "ann", 2, options=TEN_LINES)
    time = (await ann.expect(r"Time +(0:02\.\d\d)"))[1]
    assert "10 lines" not in ann.text
    await ann.press("y")
    await steps.countdown()
    await ann.press("left", "r")
    await steps.countdown()
    await steps.end_game(ann)
    await ann.press("n", "x")
    await ann.choose("Replays")
    await ann.expect(rf"(?s)just now.*stopped at 0:00.*sprint +{time}")
    assert len(steps.lines_with(ann, "Tetris sprint")) == 2
    await ann.press("f", "f", "f")
    await ann.expect("Tetris sprint.*abandoned")


async def test_time_is_compared_with_the_best_game(arcade, autojump_clock):
    for seconds in (5, 3):
        ann = await steps.enter_playing(arcade, "tetris", "ann", options={"mode": "survival"})
        await trio.sleep(seconds)
        await steps.top_out(ann)
        await steps.results(ann)
    await ann.expect(r"Survived +0:03\.\d\d +-2\.00")


def test_a_rooms_terms_name_only_what_is_not_assumed():
    assert RoomSetup("tetris", {"mode": "marathon"}).terms() == "first to 3"
    sprint = RoomSetup("tetris", {"mode": "sprint", "garbage": "4"}, first_to=0)
    assert sprint.terms() == "endless, goal 40 lines, garbage 4 rows"


@pytest.mark.parametrize("zone", ["", "Nowhere/Much", "../../etc/passwd", "/etc", "Asia", "a\0"])
def test_a_time_in_an_unknown_zone_is_in_utc(zone):
    noon_in_tokyo = datetime.fromisoformat("2026-07-01T12:00:00+09:00")
    assert in_zone(noon_in_tokyo, zone).isoformat() == "2026-07-01T03:00:00+00:00"


@pytest.mark.parametrize(("zone", "offset"), [("Asia/Tokyo", 9), ("", None)])
async def test_snakes_clock_is_the_players_or_is_labelled(arcade, autojump_clock, zone, offset):
    ann = await arcade.enter("ann", environment={"TZ": zone}, size=(100, 30))
    await ann.press("x")
    match = await steps.start(ann, "Snake")
    hour, label = (await ann.expect(r"(\d\d):\d\d:\d\d( UTC)?")).groups()
    if offset:
        assert (int(hour), label) == ((match.started.astimezone(UTC).hour + offset) % 24, None)
    else:
        assert label


@pytest.mark.parametrize("screen", ["pair", "review"])
async def test_a_replayed_snakes_clock_is_the_viewers(arcade, autojump_clock, screen):
    ann = await arcade.enter("ann", environment={"TZ": "Pacific/Marquesas"}, size=(200, 40))
    replay = decode(record("snake", [], until_ms=9000))
    game, settings = survey(replay, catalog.find("snake")), Settings()

    async def compute(function, finder):
        return function(finder)

    async with trio.open_nursery() as nursery:
        if screen == "pair":
            nursery.start_soon(view_pair, ann.session, game, game, settings)
        else:
            nursery.start_soon(show_review, ann.session, game, settings, [0], "ann", compute)
        clock, label = (await ann.expect(r"(\d\d:\d\d:\d\d)( UTC)?")).groups()
        nursery.cancel_scope.cancel()
    started = in_zone(replay.header.started, "Pacific/Marquesas")
    assert not label
    assert clock in [f"{started + timedelta(seconds=n):%H:%M:%S}" for n in range(10)]
