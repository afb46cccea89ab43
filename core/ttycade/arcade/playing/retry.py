"""Where a retry starts. A worker runs `moves_back`, because it simulates the game again."""

from pathlib import Path

from ttycade.engine.spec import GameSpec
from ttycade.replay.resuming import Place
from ttycade.replay.timeline import Timeline
from ttycade.runtime.replay_jobs import survey_file

SECONDS_BACK = MOVES_BACK = 5
MOST_INPUTS_BACK = 100  # for a game whose facts do not show its moves


def label(spec: GameSpec) -> str:
    return f"retry last {SECONDS_BACK} s" if spec.timed else f"retry last {MOVES_BACK} moves"


def seconds_back(end_ms: int) -> Place:
    ms = end_ms - 1000 * SECONDS_BACK
    return Place(ms) if ms >= 0 else Place(0, inputs=0)


def moves_back(path: Path, end_ms: int) -> Place:
    """An input that changed nothing, such as a push against a wall, is not a move."""
    timeline = Timeline(survey_file(path))
    timeline.seek(end_ms)
    facts, moves = timeline.simulation.facts(), 0
    for _ in range(min(MOST_INPUTS_BACK, timeline.inputs)):
        timeline.step(-1)
        later, facts = facts, timeline.simulation.facts()
        if (moves := moves + (facts != later)) == MOVES_BACK:
            break
    return Place(timeline.now_ms, timeline.inputs)
