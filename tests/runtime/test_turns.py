import pytest
import trio

from ttycade.runtime.turns import SAVED_TURNS, SHORTEST_TURN, take_turn


async def test_frames_wait_only_in_a_crowd_and_a_quiet_spell_saves_few_turns(autojump_clock):
    for _ in range(2):
        await trio.sleep(60)
        waits = [take_turn() - trio.current_time() for _ in range(SAVED_TURNS + 101)]
        assert max(waits[:SAVED_TURNS]) < 0
        assert waits[-1] == pytest.approx(100 * SHORTEST_TURN)


async def test_a_slow_frame_takes_a_longer_turn_up_to_a_limit():
    turns = [take_turn(seconds) for seconds in [0] * (SAVED_TURNS + 1) + [0.002, 60]]
    assert turns[-2] - turns[-3] == pytest.approx(0.01)
    assert turns[-1] - turns[-2] == pytest.approx(0.02)
