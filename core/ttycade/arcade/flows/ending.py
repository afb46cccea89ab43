"""What happens when a game is over."""

import contextlib
from functools import partial

import trio

from ttycade.arcade.flows.common import explained
from ttycade.arcade.flows.sitting import Sitting
from ttycade.arcade.scenes.results import Results, Verdict
from ttycade.arcade.starts import Branch, Start
from ttycade.arcade.table import Table
from ttycade.arcade.visit import Visit
from ttycade.errors import UserError
from ttycade.graphics.text import duration
from ttycade.graphics.widgets import sentence
from ttycade.replay.resuming import Place
from ttycade.store import boards, players

RETRY_MS = 5000
CUT_OFF = "cut off"  # the note that names a game which ended while its link was dead
NOTE_SECONDS = 1.0


def tally_after(table: Table) -> tuple[int, ...]:
    outcome = table.match.simulation.outcome
    wins = table.tally or (0,) * len(table.match.header.names)
    return tuple(count + (outcome == (seat,)) for seat, count in enumerate(wins))


async def show_results(sitting: Sitting) -> Start | str:
    """Returns "again", "leave", or another game to play."""
    visit, table, simulation = sitting.visit, sitting.table, sitting.match.simulation
    extras = {"v": ("watch", "watch")}
    if not sitting.seat.remote and simulation.now_ms:
        extras = {"t": ("retry", "retry from 5 seconds before"), **extras}
    if table.match.header.daily:
        visit.remember(f"daily {simulation.spec.id}", table.match.header.daily)
    scene = Results(
        visit.session,
        sitting.view,
        *_headline(sitting),
        _figures(table),
        extras,
        partial(_verdict, visit, table),
        animated=visit.settings.on("effects"),
    )
    visit.speaker.effect("over")
    while (answer := await _shown_or_cut_off(sitting, scene)) == "watch":
        from ttycade.arcade.flows.replays import watch  # not loaded before a game's first screen

        await table.filing.done.wait()
        async with explained(visit):
            if start := await watch(visit, table.path):
                return start
    if answer == "retry":
        back_ms = simulation.now_ms - RETRY_MS
        place = Place(back_ms) if back_ms >= 0 else Place(0, inputs=0)
        return Branch(table.path, place, "it was retried from an earlier moment")
    return answer


async def _shown_or_cut_off(sitting: Sitting, scene: Results) -> str:
    """If nothing is heard from the player after the end, they may play on at their next login."""
    visit, match, over_at = sitting.visit, sitting.match, trio.current_time()
    connection, services = visit.session.connection, visit.services
    by_timer = match.recorder.last_input_ms < match.simulation.now_ms and match.ended_by == "rules"
    if connection.silence() is None or not (visit.account and by_timer) or sitting.seat.remote:
        return await visit.show(scene)

    async def note(replay: str) -> None:
        with trio.move_on_after(NOTE_SECONDS, shield=True), contextlib.suppress(UserError):
            await services.write(players.note, visit.account or "", CUT_OFF, replay)

    def unheard() -> bool:
        return (connection.silence() or 0) >= trio.current_time() - over_at

    async def listen() -> None:
        await note(sitting.table.id)
        try:
            while unheard():
                await trio.sleep(NOTE_SECONDS)
        finally:
            if not unheard():
                await note("")

    async with trio.open_nursery() as nursery:
        nursery.start_soon(listen)
        answer = await visit.show(scene)
        nursery.cancel_scope.cancel()
    return answer


def _headline(sitting: Sitting) -> tuple[str, str]:
    """The words, and the name of the picture."""
    simulation, names = sitting.match.simulation, sitting.match.header.names
    assert simulation.outcome
    if len(names) == 1:
        won = simulation.game.facts()[0].get("won")
        return ("You win!", "won") if won else ("Game over", "lost")
    if (winner := simulation.outcome.winner) is None:
        return "A draw", "drawn"
    how = " by forfeit" if sitting.match.ended_by == "forfeit" else ""
    return f"{names[winner]} wins{how}!", "won" if winner in sitting.seat.seats else "lost"


def _figures(table: Table) -> list[tuple[str, ...]]:
    simulation, names = table.match.simulation, table.match.header.names
    columns = [
        {
            **({"": names[seat]} if len(names) > 1 else {}),
            "Score": str(facts["score"]),
            "Time": duration(simulation.now_ms, precise=True),
            **simulation.game.figures(seat, simulation.now_ms),
        }
        for seat, facts in enumerate(simulation.game.facts())
    ]
    return [(label, *(column.get(label, "") for column in columns)) for label in columns[0]][:9]


async def _verdict(visit: Visit, table: Table) -> Verdict:
    if len(names := table.match.header.names) > 1:
        wins = tally_after(table)
        why = f". Unranked: {table.unranked}." if any(table.match.header.bots) else ""
        return Verdict(f"{names[0]} {wins[0]} - {wins[1]} {names[1]}{why}")
    await table.filing.done.wait()
    summary = table.filing.summary
    if not summary:
        return Verdict(sentence(f"not listed yet: {table.filing.fault or 'it is still pending'}"))
    if table.filing.fault:
        return Verdict(sentence(f"not ranked: {table.filing.fault}"))
    if not summary.values:
        return Verdict(sentence(f"unranked: {summary.entries[0].unranked}"))
    try:
        placing = await visit.services.read(boards.placing, next(iter(summary.values)), table.id)
    except UserError as error:
        return Verdict(sentence(error))
    if placing is None:
        return Verdict("")
    text = f"Number {placing.rank} on the board for {placing.board.title}."
    if placing.personal_best:
        visit.speaker.effect("record")
        text = f"{'NEW RECORD' if placing.rank == 1 else 'PERSONAL BEST'}! {text}"
    return Verdict(text, placing.personal_best)
