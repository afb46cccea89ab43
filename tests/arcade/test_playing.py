from unittest.mock import patch

import pytest
import trio

from tests.arcade import steps
from tests.arcade.steps import HOME, MOVES, countdown, enter_playing, replays, start, wrapping
from tests.support.recordings import play


def coloured_cells(visitor):
    rows = visitor.terminal.emulator.screen.buffer.values()
    return sum(cell.bg != "default" for row in rows for cell in row.values())


@pytest.mark.parametrize(("seed", "hidden"), [(None, True), (1, False)])
async def test_a_pause_hides_only_a_ranked_field(arcade, seed, hidden, autojump_clock):
    alice = await enter_playing(arcade, "tetris", seed=seed)
    await trio.sleep(4)  # for the tip to go
    await alice.press("p")
    empty = coloured_cells(alice)
    await alice.press("p")
    await countdown()
    await alice.press("space", "p")
    assert (coloured_cells(alice) == empty) == hidden


async def test_play_resumes_after_a_countdown(alice, autojump_clock):
    match = await start(alice, "Tetris")
    await alice.press("escape")
    paused_at = match.simulation.now_ms
    await trio.sleep(100)
    await alice.press("escape", "space")
    await trio.sleep(1)
    assert (match.clock.ms_at(trio.current_time()), match.recorder.inputs) == (paused_at, 0)
    await trio.sleep(0.5)
    assert match.clock.ms_at(trio.current_time()) == paused_at + 300


async def test_a_small_window_pauses(alice, autojump_clock):
    match = await start(alice, "Snake")
    alice.terminal.resize(30, 10)
    await alice.expect("Window too small")
    await trio.sleep(60)
    alice.terminal.resize(80, 24)
    await alice.expect("Paused")
    assert not match.over


async def test_restart_gives_a_new_game_and_nothing_to_continue(alice, autojump_clock):
    first = await start(alice, "2048")
    await alice.press(*MOVES, "r")
    assert alice.match.header.setup.seed != first.header.setup.seed
    await steps.end_game(alice)
    await steps.go_home(alice)
    assert HOME in alice.text and "Continue" not in alice.text


async def test_end_game_ranks_and_the_best_is_shown_next_time(alice, autojump_clock):
    await start(alice, "2048")
    score = await steps.score_some(alice, 100)
    await steps.end_game(alice)
    await alice.expect("NEW RECORD! Number 1")
    await alice.press("y")
    await alice.expect(rf"(?s)Best.*\b{score}\b")
    less = await steps.score_some(alice)
    await steps.end_game(alice)
    await alice.expect(wrapping(f"Number 2 in standard: {score - less} short of your best"))
    assert "RECORD" not in alice.text
    await alice.press("y")
    more = await steps.score_some(alice, score + 1)
    await steps.end_game(alice)
    await alice.expect(f"NEW RECORD by {more - score}!")


async def test_a_record_is_measured_from_the_last_one_whoever_held_it(
    arcade, alice, autojump_clock
):
    record = await steps.finish_2048(await arcade.enter("bob"), 100)
    own = await steps.finish_2048(alice, 4)
    await start(alice, "2048")
    better = await steps.score_some(alice, own + 1)
    await steps.end_game(alice)
    await alice.expect(f"PERSONAL BEST by {better - own}!")
    await alice.press("y")
    best = await steps.score_some(alice, record + 1)
    await steps.end_game(alice)
    await alice.expect(f"NEW RECORD by {best - record}!")


async def test_a_score_of_nothing_is_not_announced(alice, autojump_clock):
    await start(alice, "2048")
    await steps.end_game(alice)
    assert "Number" not in alice.text and "RECORD" not in alice.text


async def test_a_record_is_celebrated_and_then_all_is_still(alice, autojump_clock):
    await start(alice, "Tetris")
    await steps.top_out(alice)
    await alice.expect("(?s)Game over.*Score.*NEW RECORD")
    await alice.expect("◆")
    await trio.sleep(3)
    sent = len(alice.terminal.output)
    await trio.sleep(60)
    assert len(alice.terminal.output) == sent and "◆" not in alice.text


async def test_the_results_are_deaf_for_half_a_second(alice, autojump_clock):
    await start(alice, "Tetris")
    await steps.top_out(alice)
    await trio.sleep(0.499)
    await alice.press("enter", "n")
    assert "Play again" in alice.text
    await trio.sleep(0.002)
    await alice.press("n")
    assert "Play again" not in alice.text


@pytest.mark.parametrize(
    ("game", "choices", "reason"),
    [
        ("2048", {"seed": 7}, "the seed was chosen"),
        ("2048", {"options": {"undo": "on"}}, "the option undo"),
        ("2048", {"options": {"size": 7}}, "the option size"),
        ("2048", {"name": None}, "guests are not ranked"),
        ("tetris", {"options": {"mode": "sprint"}}, "the goal was not reached"),
        ("tetris", {"bot": "easy"}, "a bot played"),
        ("tetris", {"bot": "easy", "players": 2}, "a bot played"),
    ],
)
async def test_the_results_say_why_a_game_is_unranked(
    arcade, game, choices, reason, autojump_clock
):
    alice = await enter_playing(arcade, game, **choices)
    await steps.end_game(alice)
    await alice.expect(wrapping(f"Unranked: {reason}"))


async def test_rematches_keep_a_tally(arcade, autojump_clock):
    alice = await enter_playing(arcade, "tetris", players=2, second_name="bob")
    for drop, tally in (("space", "0 - 1"), ("enter", "1 - 1"), ("enter", "2 - 1")):
        await steps.top_out(alice, drop)
        await steps.results(alice)
        await alice.expect(f"alice {tally} bob")
        await alice.press("y", "space", "enter")
        await countdown()
    await alice.expect(r"alice \(2\).*bob \(1\)")


async def win_2048(arcade):
    alice = await enter_playing(arcade, "2048", seed=1, options={"goal": 16})
    alice.terminal.send(*MOVES * 20, "down", "escape")
    await alice.expect("▸ Play on")
    return alice


async def test_keys_typed_ahead_do_not_answer_the_win_dialog(arcade, autojump_clock):
    alice = await win_2048(arcade)
    match = alice.match
    await trio.sleep(0.5)
    await alice.press("y")
    won_after = match.recorder.inputs
    await alice.press(*MOVES)
    assert match.recorder.inputs == won_after + 4 and "Play on" not in alice.text


async def test_a_won_2048_can_be_ended(arcade, autojump_clock):
    alice = await win_2048(arcade)
    await trio.sleep(0.5)
    await alice.press("n")
    await alice.expect("You win")


async def test_moves_typed_ahead_of_2048_are_all_played(alice, autojump_clock):
    alice.terminal.send("down", "down", "enter", "enter", *MOVES * 3)
    await alice.expect("Score")
    assert alice.match.recorder.inputs == 12


async def test_a_hint_is_shown_and_costs_the_ranking(alice, autojump_clock):
    await start(alice, "2048")
    await alice.press("?", "enter")
    assert alice.match.stakes.unranked is None and "Hint:" not in alice.text
    await alice.press("?", "y")
    advice = (await alice.expect(r"Hint: (\w+)"))[1]
    await trio.sleep(0.1)
    await alice.press(advice)
    assert alice.match.simulation.game.facts()[0]["moves"] == 1 and "Hint:" not in alice.text
    await alice.press("?")
    await alice.expect("Hint:")
    await steps.end_game(alice)
    await alice.expect("Unranked: a hint was used")


async def test_a_hint_for_an_earlier_position_is_not_shown(arcade, autojump_clock):
    alice = await enter_playing(arcade, "2048", seed=1)
    compute = arcade.workers.compute

    async def slowly(*arguments, **keywords):
        await trio.sleep(1)
        return await compute(*arguments, **keywords)

    with patch.object(arcade.workers, "compute", slowly):
        await alice.press("?", *MOVES)
        await trio.sleep(2)
        assert b"Hint:" not in alice.terminal.output
        await alice.press("?")
        await alice.expect("Hint:")


async def test_retry_goes_back_five_seconds_and_leaves_the_original(arcade, alice, autojump_clock):
    first = await start(alice, "Tetris")
    await alice.press("space")
    await trio.sleep(8)
    await steps.top_out(alice)
    await steps.results(alice)
    path = arcade.store.paths.replay(first.header.id)
    before = path.read_bytes()
    await alice.press("t")
    second = alice.match
    assert (second.simulation.now_ms, second.recorder.inputs) == (first.simulation.now_ms - 5000, 1)
    await steps.end_game(alice)
    await alice.expect("Unranked: it was retried")
    assert path.read_bytes() == before


async def test_a_game_of_turns_is_retried_from_five_real_moves_back(arcade, autojump_clock):
    alice = await enter_playing(arcade, "2048", seed=1)
    await alice.press(*MOVES * 4, *["up"] * 8)
    moves = alice.match.simulation.facts()[0]["moves"]
    assert moves < alice.match.recorder.inputs - 5
    await steps.end_game(alice)
    await alice.expect("T retry last 5 moves")
    await alice.press("t")
    assert alice.match.simulation.facts()[0]["moves"] == moves - 5


async def test_the_third_pause_of_a_sprint_says_so(arcade, autojump_clock):
    alice = await enter_playing(arcade, "tetris", options={"mode": "sprint"})
    seen = []
    for _ in range(4):
        await alice.press("p")
        seen.append(("third interruption" in alice.text, "Unranked" in alice.text))
        await alice.press("p")
        await countdown()
    assert seen == [(False, False), (False, False), (True, False), (False, True)]


async def test_settings_are_reached_from_the_pause_menu(alice, autojump_clock):
    await start(alice, "Tetris")
    await alice.press("p")
    await alice.choose("Settings")
    await alice.expect("Theme")
    await alice.press("escape")
    await alice.expect("Paused")


@pytest.mark.parametrize("game", ["Tetris", "Snake", "2048"])
@pytest.mark.parametrize("way_out", ["q", "ctrl+c", b""])
async def test_however_a_game_is_left_it_continues_exactly(
    arcade, alice, game, way_out, autojump_clock
):
    first = await start(alice, game)
    for key in ("up", "left", "down"):
        await alice.press(key)
        await trio.sleep(0.13)
    await alice.press(way_out)
    alice = await arcade.enter("alice")
    await alice.press("enter")
    second = alice.match
    assert second.simulation.result() == first.simulation.result()
    await countdown()
    await alice.press("right")
    await steps.end_game(alice)
    assert [
        entry.unranked for entry in await arcade.store.games.page("alice", None, "all", "date", 9)
    ] == [None]
    assert [play(replay).hash() for replay in replays(arcade)] == [second.simulation.hash()]


async def save_slot(visitor, name):
    await visitor.press("i", "enter", name, "enter")
    await visitor.expect(f"Saved to {name}")
    return visitor.match.simulation.game.facts()[0]


@pytest.mark.parametrize(("slot", "verdict"), [("late", "Number 1"), ("early", "played past")])
async def test_only_a_slot_that_was_not_played_past_stays_ranked(
    alice, slot, verdict, autojump_clock
):
    await start(alice, "2048")
    saved = {}
    for name, points in (("early", 4), ("late", 60)):
        await steps.score_some(alice, points)
        saved[name] = await save_slot(alice, name)
    await alice.press("q")
    await alice.choose("2048")
    await alice.choose("Load a slot")
    await alice.expect(
        rf"{slot} +score {saved[slot]['score']}  moves {saved[slot]['moves']}  just now"
    )
    await alice.choose(slot)
    if slot == "early":
        await alice.expect("▸ Keep it ranked")
        await alice.press("y")
    assert alice.match.simulation.game.facts()[0] == saved[slot]
    await steps.end_game(alice)
    await alice.expect(wrapping(verdict))


async def test_a_slot_is_saved_from_the_pause_menu_and_no_name_is_used_twice(alice, autojump_clock):
    await start(alice, "Snake")
    await alice.press("p")
    for answer in ("Saved to mine", "There is a slot called mine"):
        await alice.choose("Save to a slot")
        await alice.press("enter", "mine", "enter")
        await alice.expect(answer)
