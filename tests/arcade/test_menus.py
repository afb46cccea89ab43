import re
from pathlib import Path

import pytest
import trio

from tests.arcade import steps
from tests.arcade.steps import HOME, countdown, replays, start
from tests.support.in_memory import open_arcade
from ttycade.arcade.menus import demo, home
from ttycade.config.settings import Settings
from ttycade.engine import catalog
from ttycade.engine.spec import BOT_LEVELS
from ttycade.errors import UserError
from ttycade.gameplay.watching import Watching
from ttycade.match.messages import State
from ttycade.replay.playback import load
from ttycade.runtime.ticker import Ticker


async def test_two_keys_lead_into_a_game(arcade, autojump_clock):
    alice = await arcade.enter()
    await alice.expect("WELCOME")
    await alice.press("enter", "enter")
    assert alice.match.spec.id == "tetris"


async def test_the_key_that_skips_the_welcome_is_not_lost(arcade, autojump_clock):
    alice = await arcade.enter()
    await alice.press("down")
    await alice.expect("▸ Snake", seconds=0)


async def test_the_welcome_moves_and_then_goes_by_itself(arcade, autojump_clock):
    alice, seen = await arcade.enter(), set()
    for _ in range(4):
        seen.add(len(alice.terminal.output))
        await trio.sleep(0.35)
    assert len(seen) > 2
    await alice.expect(HOME, seconds=0.6)


async def test_a_title_is_whole_within_two_seconds(alice, autojump_clock):
    await alice.choose("Tetris")
    first = bytes(alice.terminal.output)
    await trio.sleep(2)
    whole = bytes(alice.terminal.output)
    await trio.sleep(10)
    assert first != whole == alice.terminal.output


@pytest.mark.parametrize("keys", [("up", "down", "left", "right"), "wsad", "kjhl", "WSAD"])
async def test_menus_wrap_and_take_three_sets_of_keys(alice, keys, autojump_clock):
    up, down, left, right = keys
    await alice.press(up)
    await alice.expect("▸ Quit")
    await alice.press(down, "enter", down, left)
    await alice.expect("▸ Mode +‹ puzzle ›")
    await alice.press(right, "escape")
    await alice.expect(HOME)


async def test_escape_on_the_main_menu_only_points_at_quit(alice, autojump_clock):
    await alice.press("escape", "escape")
    await alice.expect("▸ Quit")
    await alice.press("enter")
    with trio.fail_after(2):
        await alice.gone.wait()


async def test_choices_are_remembered_after_a_restart(tmp_path, autojump_clock):
    async with open_arcade(tmp_path) as arcade:
        alice = await arcade.enter()
        await alice.choose("Snake")
        await alice.choose("Difficulty")
        await alice.choose("Players")
    async with open_arcade(tmp_path) as arcade:
        alice = await arcade.enter()
        await alice.press("enter")
        await alice.expect(r"(?s)‹ hard ›.*‹ two ›")
        assert "WASD" in alice.text
        await alice.press("enter", "space", "enter")
        setup = alice.match.header.setup
        assert (setup.players, setup.options["difficulty"]) == (2, "hard")


async def test_help_is_pointed_to_once_and_is_in_the_pause_menu(alice, autojump_clock):
    match = await start(alice, "Tetris")
    assert "New here? P pauses, and has Help" in alice.text and match.state is State.RUNNING
    await alice.press("p")
    await alice.choose("Help")
    await alice.expect("(?s)drop +Space.*Move and turn")
    await alice.press("escape")
    await alice.expect("Paused")
    await trio.sleep(4)
    await alice.choose("Restart")
    assert "New here" not in alice.text


async def test_the_second_player_picks_a_name(alice, autojump_clock):
    await alice.choose("Snake")
    await alice.choose("Players")
    await alice.choose("Second player")
    await alice.press("张伟", "enter")
    await alice.choose("Play ")
    await alice.expect("alice.*张伟")


@pytest.mark.parametrize("level", BOT_LEVELS)
@pytest.mark.parametrize("game", ["Tetris", "Snake", "2048"])
async def test_a_bot_takes_the_second_seat(arcade, alice, game, level, autojump_clock):
    await alice.choose(game)
    await alice.choose("Bots")
    assert "share this keyboard" not in alice.text
    await alice.select("Bot level")
    await alice.press(*["right"] * (2 + BOT_LEVELS.index(level)))
    await alice.expect(f"‹ {level} ›")
    await alice.press("escape", "enter", "enter")
    await countdown()
    if game == "Snake":  # circle, so that the game lasts until the bot has to turn
        for key in ("down", "left", "up", "right") * 10:
            await alice.press(key)
            await trio.sleep(0.22)
    await trio.sleep(3)
    await alice.press("ctrl+c")
    (replay,) = replays(arcade)
    assert replay.header.bots == (None, level)
    assert {item.seat for item in replay.inputs()} == ({0, 1} if game == "Snake" else {1})


async def test_six_can_play_with_bots_at_a_chosen_speed(alice, autojump_clock):
    await alice.choose("Tetris")
    await alice.select("Bots")
    await alice.press("left")
    await alice.choose("Bot speed")
    await alice.choose("Play ")
    assert alice.match.header.bots == (None, *["normal@0.3"] * 5)


async def test_a_bot_chosen_in_version_1_is_still_chosen(alice, autojump_clock):
    alice.user.remember("snake players", "against the best bot")
    await alice.choose("Snake")
    await alice.choose("Play ")
    assert alice.match.header.bots == (None, "best")


async def test_a_mode_for_two_starts_with_a_bot_in_it(alice, autojump_clock):
    await alice.choose("Snake")
    await alice.select("Mode")
    await alice.press("left")
    await alice.expect("(?s)‹ duel ›.*Bots +‹ one ›")


async def test_options_say_when_they_unrank_and_unused_keys_are_not_listed(alice, autojump_clock):
    await alice.choose("2048")
    await alice.choose("Size")
    assert "‹ 5 ›" in alice.text and "unranked" not in alice.text
    assert not re.search("undo +U", alice.text)
    await alice.choose("Undo")
    await alice.expect(r"(?s)Play +unranked.*Undo \(unranked\)")
    await alice.expect("undo +U")
    await alice.choose("Play ")
    options = alice.match.header.setup.options
    assert (options["size"], options["undo"]) == (5, "on")


async def test_each_mode_remembers_its_own_goal(alice, autojump_clock):
    await alice.choose("Tetris")
    await alice.choose("Mode")
    await alice.choose("Goal")
    await alice.select("Mode")
    await alice.expect("(?s)‹ sprint ›.*‹ 100 lines ›")
    await alice.press("right", "right")
    await alice.expect("(?s)‹ dig ›.*‹ 10 rows ›")


async def test_a_solved_puzzle_is_ticked(alice, autojump_clock):
    await alice.choose("Tetris")
    await alice.select("Mode")
    await alice.press("left")
    await alice.select("Puzzle")
    await alice.expect(r"(?s)‹ o-tuck ›.*\b0 of")
    await alice.choose("Play ")
    await countdown()
    match, keys = alice.match, Settings().layouts(catalog.find("tetris"))["solo"]
    for item in load(Path(__file__).parents[2] / "replays/tetris/puzzles/o-tuck.replay").inputs():
        await alice.press(keys[item.action][0])
    assert match.over
    await steps.results(alice)
    await alice.press("x")
    assert alice.match.header.setup.options["puzzle"] == "l-tuck"
    await steps.end_game(alice)
    await alice.press("n")
    await alice.select("Puzzle")
    await alice.expect("‹ l-tuck ›")
    await alice.press("left")
    await alice.expect(r"(?s)‹ ✓ o-tuck ›.*\b1 of")


@pytest.mark.parametrize("spec", catalog.games(), ids=lambda spec: spec.id)
async def test_every_mode_fits_a_small_window_from_its_menu_to_its_results(
    arcade, spec, autojump_clock
):
    alice = await arcade.enter(size=(46, 19))
    await alice.choose(spec.title)
    for mode in spec.modes:
        await alice.expect(rf"(?s)▸ Play.*‹ {mode.name} ›.*Help", seconds=0)
        await alice.press("enter")
        assert alice.match.header.setup.mode == mode.name
        await alice.expect("Score", seconds=0)
        await countdown()
        await steps.end_game(alice)
        await alice.press("n")
        await alice.choose("Mode")
        await alice.press("up")


async def test_the_demo_plays_when_idle_but_not_for_ever(
    arcade, alice, monkeypatch, autojump_clock
):
    monkeypatch.setattr(demo, "DEMO_SECONDS", 1.5)
    for _ in range(home.DEMOS):
        await trio.sleep(home.IDLE_SECONDS - 1)
        await alice.expect("any key")
        await alice.expect(HOME)
    await trio.sleep(3)
    quiet = len(alice.terminal.output)
    await trio.sleep(3600)
    assert len(alice.terminal.output) == quiet and not replays(arcade)


async def test_any_key_ends_the_demo(alice, autojump_clock):
    await trio.sleep(home.IDLE_SECONDS + 0.1)
    assert isinstance(alice.session.scene, Watching)
    await alice.press("enter")
    await alice.expect(HOME, seconds=0)


async def test_a_demo_that_fails_leaves_the_arcade_open(alice, monkeypatch, autojump_clock):
    async def fail(*_):
        raise UserError("a worker process was ended from outside")

    monkeypatch.setattr(Ticker, "plan", fail)
    await trio.sleep(home.IDLE_SECONDS + 1)
    await alice.expect(HOME)


async def test_a_host_shows_no_demo(tmp_path, autojump_clock):
    async with open_arcade(tmp_path, hosted=True) as arcade:
        alice = await arcade.enter()
        await trio.sleep(home.IDLE_SECONDS + 5)
        assert HOME in alice.text
