"""Games at one keyboard, one after another, until the player has had enough."""

from ttycade.arcade.flows import seating
from ttycade.arcade.flows.ending import show_results, tally_after
from ttycade.arcade.flows.sitting import Sitting
from ttycade.arcade.seat import Seat
from ttycade.arcade.starts import Start
from ttycade.arcade.visit import Visit
from ttycade.store.indexing import RESTARTED


async def play(visit: Visit, start: Start) -> None:
    tally: tuple[int, ...] = ()
    while True:
        table, ghost = await seating.open_table(visit, start)
        table.tally = tally
        async with table.running():
            people = [seat for seat, bot in enumerate(table.match.header.bots) if not bot]
            sitting = Sitting(visit, Seat(table, people), ghost)
            ending = await sitting.run()
            if ending == "restart" and table.match.header.daily:
                table.match.end()  # or starting the daily game again would continue this attempt
            table.leaving_because = RESTARTED if ending == "restart" else ""
        answer = await show_results(sitting) if ending == "over" else ending
        if answer == "leave":
            return
        if isinstance(answer, str):
            start, tally = seating.again(table, start), tally_after(table)
        else:
            start, tally = answer, ()
