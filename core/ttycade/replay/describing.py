"""What `inspect` says about a replay."""

from collections.abc import Sequence
from typing import Any

from ttycade.engine.simulation import Simulation
from ttycade.engine.teams import side_name
from ttycade.graphics.text import duration, listed, printable
from ttycade.replay.records import Replay


def as_json(replay: Replay, simulation: Simulation) -> dict[str, Any]:
    return simulation.result() | {
        "status": replay.status,
        "id": replay.header.id,
        "started": replay.header.started.isoformat(),
        "names": list(replay.header.names),
        "inputs": [list(item.row()) for item in replay.inputs()],
    }


def who_wins(simulation: Simulation, names: Sequence[str]) -> str | None:
    if not (winners := simulation.winners()):
        return None
    if simulation.cooperative:
        return f"{listed([names[seat] for seat in winners])} win{'s' * (len(winners) == 1)}"
    return f"{side_name(simulation.teams, names, winners[0])} wins"


def _places(names: tuple[str, ...], simulation: Simulation) -> str | None:
    if len(names) <= 2 or not (places := simulation.places()):
        return None
    return ", ".join(f"{place} {name}" for place, name in sorted(zip(places, names, strict=False)))


def as_lines(replay: Replay, simulation: Simulation, unranked: str | None = None) -> list[str]:
    header, setup = replay.header, simulation.setup
    scores = zip(header.names, simulation.game.facts(), strict=True)
    rows = {
        "Game": f"{header.game}, rules version {setup.rules_version}",
        "Options": " ".join(
            f"{name}={value}" for name, value in setup.options.items() if value != ""
        ),
        "Seed": setup.seed,
        "Started": f"{header.started:%Y-%m-%d %H:%M:%S %z}",
        "Status": replay.status,
        "Length": f"{duration(simulation.now_ms, precise=True)}, {len(replay.times)} inputs",
        "Score": ", ".join(f"{name} {facts['score']}" for name, facts in scores),
        "Winner": ", ".join(header.names[seat] for seat in simulation.winners()) or None,
        "Places": _places(header.names, simulation),
        "Unranked": replay.unranked() or unranked,
        "Hash": simulation.hash(),
    }
    return [printable(f"{label:9}{value}") for label, value in rows.items() if value is not None]
