import pytest
import trio

from ttycade.runtime.turns import SAVED_TURNS, TURN_SECONDS, take_turn


async def test_frames_wait_only_in_a_crowd_and_a_quiet_spell_saves_few_turns(autojump_clock):
    for _ in range(2):
        await trio.sleep(60)
        waits = [take_turn() - trio.current_time() for _ in range(SAVED_TURNS + 101)]
        assert max(waits[:SAVED_TURNS]) < 0
        assert waits[-1] == pytest.approx(100 * TURN_SECONDS)
