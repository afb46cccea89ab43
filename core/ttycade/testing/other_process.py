"""Playing trials again where Python orders sets of strings differently.

That order is fixed for the life of a process, so only another process can show that a game
depends on it.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import warnings
from collections.abc import Iterator, Sequence

import cloudpickle  # type: ignore[import-untyped]

from ttycade.engine import catalog
from ttycade.engine.spec import GameSpec
from ttycade.testing.trial import History, Trial

HASH_SEEDS = ("1", "2", "3")
_PROGRAM = "from ttycade.testing.other_process import answer; answer()"


def check_in_other_processes(spec: GameSpec, trials: Sequence[Trial]) -> None:
    plans = [(trial.setup, len(trial.inputs)) for trial in trials]
    for game in _ways_to_send(spec):
        request = pickle.dumps((game, plans))
        if (first := _histories(request, HASH_SEEDS[0])) is None:
            continue
        for histories in [first, *(_histories(request, seed) for seed in HASH_SEEDS[1:])]:
            for trial, history in zip(trials, histories or (), strict=False):
                trial.compare(history, "in another process (does it iterate over a set?)")
        return
    warnings.warn(f"{spec.id} could not be played in another process", stacklevel=3)


def answer() -> None:
    """The other process. It answers on the standard output, which the game does not get."""
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    game, plans = pickle.load(sys.stdin.buffer)
    spec = pickle.loads(game) if isinstance(game, bytes) else catalog.from_file(game)
    with output:
        pickle.dump([Trial(spec, setup, count).history() for setup, count in plans], output)


def _ways_to_send(spec: GameSpec) -> Iterator[object]:
    """Best first: a module that is imported afresh also shows what it computes on import."""
    if path := catalog.file_of(spec):
        yield path
    with contextlib.suppress(pickle.PicklingError, TypeError):
        yield cloudpickle.dumps(spec)
    # A test runner may have loaded the game's module under a name that cannot be imported.
    names = {getattr(part, "__module__", "") for part in (spec.create, spec.draw, spec.size)}
    with contextlib.suppress(pickle.PicklingError, TypeError), contextlib.ExitStack() as stack:
        for module in filter(None, map(sys.modules.get, names)):
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        by_value = cloudpickle.dumps(spec)
        stack.close()
        yield by_value


def _histories(request: bytes, hash_seed: str) -> list[History] | None:
    path = os.pathsep.join(os.path.abspath(folder) for folder in sys.path)
    environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": path}
    command = [sys.executable, "-P", "-c", _PROGRAM]
    done = subprocess.run(command, input=request, capture_output=True, env=environment)
    return None if done.returncode else list(pickle.loads(done.stdout))
