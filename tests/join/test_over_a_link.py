"""Whole games over a slow link on the mock clock, from a plain terminal and from `join`."""

import gc
import random
import re
import weakref
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import pytest
import trio

from tests.support.slow_links import (
    SlowLink,
    enter_over,
    framed,
    is_drawn_by_client,
    plain_bytes,
    playing_over,
)
from ttycade.arcade.playing import keyboard
from ttycade.arcade.playing.starts import NewGame
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.gameplay.drawing import base_view
from ttycade.gameplay.gameplay import Gameplay
from ttycade.gameplay.pause_menu import MenuOffers
from ttycade.gameplay.watching import watch_match
from ttycade.join.wire import ProtocolError
from ttycade.match.match import Match
from ttycade.match.messages import State
from ttycade.match.pause_policy import TWO_SCREENS
from ttycade.replay.playback import load, play
from ttycade.replay.records import Header
from ttycade.runtime.ticker import Ticker

BOTH_WAYS = pytest.mark.parametrize("joined", [False, True])


def replay_of(arcade, match):
    return load(arcade.store.paths.replay(match.header.id))


def score(visitor):
    return int(re.search(r"Score\D+(\d+)", visitor.text)[1])


@BOTH_WAYS
@pytest.mark.parametrize("round_trip_ms", [40, 150])
async def test_a_turn_on_the_last_cell_is_in_time(
    arcade, nursery, joined, round_trip_ms, autojump_clock
):
    link, options = SlowLink(round_trip_ms, joined=joined), {"body": "20,9/19,9/18,9"}
    alice, match = await playing_over(arcade, nursery, "snake", link, options=options)
    await trio.sleep_until(match.clock.time_of(11 * 110 + 45) + round_trip_ms / 2000)
    await alice.press("up")
    await trio.sleep(0.6)
    await alice.press("p")
    await alice.expect("Paused")
    assert match.simulation.facts()[0]["body"][0][0] == 31 and not match.over


async def test_the_setting_turns_compensation_off(arcade, nursery, autojump_clock):
    arcade.store.config.everyone["compensation",] = "off"
    alice, match = await playing_over(arcade, nursery, "tetris", SlowLink(80, jitter=0))
    pressed_ms = match.clock.ms_at(trio.current_time())
    await alice.press("left")
    await trio.sleep(0.1)
    assert replay_of(arcade, match).times[0] == pressed_ms + 40
    assert "80 ms" in alice.text


async def test_a_short_round_trip_is_not_shown(arcade, nursery, autojump_clock):
    alice, _ = await playing_over(arcade, nursery, "tetris", SlowLink(12))
    assert "Score" in alice.text and " ms" not in alice.text


@BOTH_WAYS
async def test_nothing_crosses_the_link_in_a_pause(arcade, nursery, joined, autojump_clock):
    alice, _ = await playing_over(arcade, nursery, "tetris", link := SlowLink(80, joined=joined))
    await alice.press("p")
    await trio.sleep(1)
    before = len(link.far.output), len(link.client_end.output)
    await trio.sleep(600)
    assert (len(link.far.output), len(link.client_end.output)) == before and "Paused" in alice.text


async def test_a_joined_key_shows_and_sounds_at_once_and_the_game_is_ranked(
    arcade, nursery, autojump_clock
):
    alice, match = await playing_over(arcade, nursery, "tetris", link := SlowLink(150, joined=True))
    sent = len(link.far.output)
    await alice.press("space")
    assert score(alice) > 0 and link.heard.tune == "tetris"
    assert link.heard.effects == [(trio.current_time(), "step")]
    await trio.sleep(3)
    assert b"\x1b[" not in b"".join(plain_bytes(link.far.output[sent:]))  # it draws nothing
    assert len(link.heard.effects) == 1
    while not match.over:
        await alice.press("space")
        await trio.sleep(0.1)
    await alice.expect("NEW RECORD")
    assert "over" in [name for _, name in link.heard.effects]


@pytest.mark.parametrize("game", ["tetris", "snake"])
@pytest.mark.parametrize("seed", range(3))
async def test_alone_every_joined_key_is_recorded_as_it_was_shown(
    arcade, nursery, game, seed, autojump_clock
):
    link, chance, shown = SlowLink(150, joined=True, seed=seed), random.Random(seed), []
    options = {"wrap": "on"} if game == "snake" else {"level": 4}
    alice, match = await playing_over(arcade, nursery, game, link, options=options)
    for count in range(60):
        if count == 30:
            await alice.press("p")
            await alice.expect("Paused")
            await alice.press("p")
            await trio.sleep(1.6)
        await trio.sleep(chance.random() / 3)
        await alice.press(chance.choice(["left", "right", "up", "down"]))
        assert is_drawn_by_client(alice)
        shown.append(link.client.game.mirror.now_ms)
    await alice.press("ctrl+c")
    await alice.gone.wait()
    assert list(replay_of(arcade, match).times) == shown


async def test_a_stalled_link_pauses_a_joined_snake_alive(arcade, nursery, autojump_clock):
    link = SlowLink(80, joined=True)
    alice, match = await playing_over(
        arcade, nursery, "snake", link, options={"body": "3,9/2,9/1,9"}
    )
    link.stall(True)
    await trio.sleep(30)  # which would never pass, if the client's ticker spun meanwhile
    link.stall(False)
    await alice.expect("Paused")
    assert not match.over


async def test_on_a_disagreement_the_host_draws_again(arcade, nursery, autojump_clock):
    alice, match = await playing_over(arcade, nursery, "tetris", link := SlowLink(80, joined=True))
    link.client.game.mirror.simulation.game.boards[0].score += 1000
    await trio.sleep(7)
    assert not is_drawn_by_client(alice) and score(alice) == 0
    await alice.press("space")
    await trio.sleep(0.2)
    assert score(alice) == match.simulation.facts()[0]["score"] > 0


@pytest.mark.parametrize("why", ["untimed", "lacked", "hidden"])
async def test_some_games_are_drawn_by_the_host_and_their_seed_is_not_sent(
    arcade, nursery, why, autojump_clock
):
    link, game = SlowLink(80, joined=True), "2048" if why == "untimed" else "tetris"
    spec = replace(catalog.find(game), hidden_information=why == "hidden")
    program = partial(keyboard.play, start=NewGame(spec))
    alice = await enter_over(arcade, nursery, link, program=program)
    with patch("ttycade.join.on_client.connection.MAX_GAMES", 0 if why == "lacked" else 40):
        await trio.sleep(2)
    assert link.client.greeted and "Score" in alice.text and not is_drawn_by_client(alice)
    assert b"seed" not in link.far.output


@pytest.mark.parametrize("seed", range(6))
async def test_every_viewer_of_a_match_ends_on_the_same_screen(
    arcade, nursery, seed, autojump_clock
):
    chance, spec = random.Random(seed), catalog.find(["tetris", "snake"][seed % 2])
    options = {"mode": "arena", "wrap": "on"} if spec.id == "snake" else {"level": 9}
    header = Header.new(spec, resolve(spec, seed, 2, options))
    recording = await arcade.store.games.start(spec, header)
    match = Match(recording.recorder, TWO_SCREENS)
    ticker = Ticker(match, arcade.workers, recording.path)

    async def take_seat(seat, user):
        elsewhere = user.draw_elsewhere
        gameplay = Gameplay(
            user.session, user.preferences, ticker, [seat], draw_elsewhere=elsewhere
        )
        await gameplay.run(MenuOffers(), lambda: None)
        await watch(user)

    async def watch(user):
        base = base_view(user.preferences.settings, header.names, ())
        await watch_match(user.session, ticker, base, user.draw_elsewhere)

    async with ticker.running():
        programs = partial(take_seat, 0), partial(take_seat, 1), watch, watch
        ways = True, seed > 3, True, False
        links = [SlowLink(chance.randrange(220), joined=joined, seed=seed) for joined in ways]
        viewers = [
            await enter_over(arcade, nursery, link, f"p{n}", program)
            for n, (link, program) in enumerate(zip(links, programs, strict=True))
        ]
        await trio.sleep(1.6)
        for count in range(70):
            if count == 20:
                await viewers[1].press("p")
                await trio.sleep(1)
                await viewers[1].press("p")
                await trio.sleep(1.8)
            await chance.choice(viewers[:2]).press(chance.choice(["left", "right", "up", "down"]))
            await trio.sleep(chance.random() / 4)
            if match.state is State.RUNNING:
                assert [is_drawn_by_client(viewer) for viewer in viewers] == list(ways)
        await viewers[0].press("p")
        await trio.sleep(1)
        if match.live:
            await viewers[0].press("up", "enter")
        await trio.sleep(5)
    recording.close()
    for viewer in viewers:
        await viewer.press("ctrl+l")
    await trio.sleep(1)
    assert match.over and len({viewer.text for viewer in viewers}) == 1
    assert play(replay_of(arcade, match), spec).result() == match.simulation.result()


NONSENSE = {
    "cannot be read": b"\0\0\1\xc1",
    "over \\d+ bytes": b"\0\xff\xff",
    "makes no sense": framed("run", "/bin/sh"),
}


@pytest.mark.parametrize(
    ("cause", "data"),
    [
        *NONSENSE.items(),
        ("makes no sense", framed("input", 5, 1, "left", "tap")),
        ("makes no sense", framed("input", 1 << 60, 0, "left", "tap")),
        ("more than 100 messages", framed("passed", 0) * 500),
    ],
)
async def test_a_bad_client_is_sent_away_and_its_game_is_kept(
    arcade, nursery, cause, data, autojump_clock
):
    alice, match = await playing_over(arcade, nursery, "tetris", SlowLink(0, joined=True))
    with pytest.raises(ProtocolError, match=f"the client sent .*{cause}"):
        alice.session.keys_in(data)
    assert replay_of(arcade, match).status == "unfinished"


@pytest.mark.parametrize(
    ("cause", "data"),
    [
        *NONSENSE.items(),
        ("makes no sense", framed("ticket", "x; rm -rf ~")),
        ("makes no sense", framed("report", [[0, 0, "nothing", "tap"]], 0, [0], 0, "")),
        ("makes no sense", framed("report", [], 0, [1 << 40], 0, "")),
        ("makes no sense", framed("stop") + framed("start", {"seats": "all"})),
        (
            "a replay of over",
            framed("stop") + b"".join(framed("replay", n << 14, bytes(1 << 14)) for n in range(20)),
        ),
        ("makes no sense", framed("draws", "pieces", 99, [1])),
        ("makes no sense", framed("report", [], 0, [0], -(2**63), "")),
        ("too many random", b"".join(framed("draws", str(n), 0, [1] * 30_000) for n in range(14))),
        ("more than 500 messages", framed("music", "") * 3000),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_host_ends_the_connection(arcade, cause, data, autojump_clock):
    with pytest.RaisesGroup(
        pytest.RaisesExc(ProtocolError, match=f"the host sent .*{cause}"), flatten_subgroups=True
    ):
        async with trio.open_nursery() as nursery:
            await playing_over(arcade, nursery, "tetris", link := SlowLink(0, joined=True))
            link.far.write(data)
            await trio.sleep(1)
            nursery.cancel_scope.cancel()


@pytest.mark.parametrize("keys_before", [0, 3])
async def test_ctrl_c_reaches_the_host_as_it_takes_the_screen_back(
    arcade, nursery, keys_before, autojump_clock
):
    alice, _ = await playing_over(arcade, nursery, "snake", SlowLink(80, joined=True))
    game = alice.link.client.game
    for data in [b"w"] * keys_before + [b"\x03"]:
        game.terminal.keys.send_nowait(data)
    game.stop()
    await trio.sleep(2)
    assert alice.gone.is_set()


@BOTH_WAYS
async def test_a_key_held_through_a_countdown_is_charged(arcade, nursery, joined, autojump_clock):
    link = SlowLink(80, joined=joined)
    alice, match = await playing_over(arcade, nursery, "tetris", link, options={"queue": "O"})
    await alice.press("\x1b[?0u\x1b[?31u", "p")
    await alice.expect("Paused")
    await trio.sleep(1)
    await alice.press("enter")
    await trio.sleep(0.5)
    await alice.press("\x1b[1;1:1D")
    await trio.sleep_until(match.clock.starts_at + 0.04 + 0.15)  # less than the delay of a repeat
    await alice.press("\x1b[1;1:3D")
    await trio.sleep(1)
    assert is_drawn_by_client(alice) == joined
    assert min(x for x, _ in match.simulation.facts()[0]["piece"]["cells"]) == 0


@BOTH_WAYS
async def test_bots_finish_once_the_player_is_out(arcade, nursery, joined, autojump_clock):
    link, choices = SlowLink(80, joined=joined), {"players": 3, "bot": "normal", "seed": 1}
    with patch("ttycade.runtime.playing_out.THINKING_SECONDS", 0.05):
        alice, match = await playing_over(arcade, nursery, "tetris", link, **choices)
        await alice.press(*["space"] * 15)
        await alice.expect("Play again", seconds=2)
    assert play(replay_of(arcade, match), match.spec).places()[0] == 3


async def test_moves_go_with_the_answers_to_reports_until_somebody_watches(
    arcade, nursery, autojump_clock
):
    link = SlowLink(0, joined=True)
    alice, match = await playing_over(arcade, nursery, "tetris", link)
    ticker = alice.user.playing.ticker

    async def arrive_at_once(*keys):
        count = 0
        for key in keys:
            before = match.recorder.inputs
            await alice.press(key)
            await trio.sleep(0.01)
            count += match.recorder.inputs > before
            await trio.sleep(0.5)
            assert match.recorder.inputs == before + 1
        return count

    assert await arrive_at_once(*["left", "right"] * 4) <= 1
    assert await arrive_at_once(*["space"] * 3) == 3
    base = base_view(alice.user.settings, match.header.names, ())
    await arcade.enter("bob", lambda user: watch_match(user.session, ticker, base))
    await trio.sleep(0.5)
    assert await arrive_at_once(*["left", "right"] * 4) == 8


@BOTH_WAYS
async def test_a_finished_game_leaves_no_screen_for_the_collector(
    arcade, nursery, joined, autojump_clock
):
    alice, match = await playing_over(arcade, nursery, "snake", SlowLink(0, joined=joined))
    gc.disable()
    try:
        controls = weakref.ref(alice.user.session.scene)
        await trio.sleep(10)
        await alice.expect("again?")
        results = weakref.ref(alice.user.session.scene)
        await alice.press("y")
        await trio.sleep(1.5)
        assert alice.match is not match
        assert (controls(), results()) == (None, None)
    finally:
        gc.enable()
