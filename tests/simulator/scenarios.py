"""Short scripted runs. Between them they reach every cheat and check, by design and not by luck."""

import trio

from tests.simulator.errands import ROOM
from tests.simulator.stage import Scenario
from tests.simulator.visit import Person
from tests.simulator.wire import CHEATS
from tests.simulator.world import DAY

SCENARIOS = {}


def scenario(*people):
    def add(script):
        SCENARIOS[script.__name__.replace("_", " ")] = Scenario(script, people)
        return script

    return add


def racer(name, **how):
    return Person(0, name, "racer", **how)


def duellist(name, **how):
    return Person(0, name, "duellist", **how)


def entrant(name, **how):
    return Person(0, name, "entrant", **how)


def snoop(name, **how):
    return Person(0, name, "snoop", **how)


@scenario(racer("al", joins=True))
async def menus(stage, al):
    visit = await stage.arrive(al)
    await stage.press(visit, "down")
    await stage.choose(visit, "Dash")
    await stage.press(visit, "down")


@scenario(racer("al", joins=True))
async def resize(stage, al):
    await stage.play_on(visit := await stage.arrive(al, "play dash"))
    await stage.run.make_trouble("resize", visit)
    await stage.wait(visit, 2)


@scenario(racer("al", joins=True))
async def sprint(stage, al):
    visit = await stage.arrive(al, "play dash")
    await stage.play_on(visit)
    await stage.step(visit)
    await stage.wait(visit, 3)
    await stage.pause(visit)
    if al.cheat == "withholds stopped":  # the host waits for that before the game can go on
        await stage.run.drop(visit)
        visit = await stage.come_back(visit)
    await stage.win(visit)


for cheat in CHEATS:
    SCENARIOS[cheat] = Scenario(sprint, (racer("al", joins=True, cheat=cheat),))


@scenario(racer("al", joins=True))
async def silence(stage, al):
    visit = await stage.arrive(al, "play dash")
    await stage.play_on(visit)
    stage.run.evidence.note("silence", al)
    visit.set_silent(True)
    await stage.step(visit)
    await stage.wait(visit, 3)
    stage.run.recover(visit)
    await stage.wait(visit, 1)
    await stage.play_on(visit)
    await stage.run.drop(visit)
    await stage.win(await stage.come_back(visit))


@scenario(racer("al"))
async def four_drops(stage, al):
    visit = await stage.arrive(al, "play dash")
    for _ in range(4):
        await stage.play_on(visit)
        await stage.step(visit)
        await stage.run.drop(visit)
        visit = await stage.come_back(visit)
    await stage.win(visit)


@scenario(racer("al"))
async def paused_daily(stage, al):
    visit = await stage.arrive(al, "play dash --daily")
    for seconds in (0, 0, 0, 3):
        await stage.play_on(visit)
        await stage.pause(visit)
        await stage.wait(visit, seconds)
    await stage.win(visit)


@scenario(racer("al"))
async def peek(stage, al):
    visit = await stage.arrive(al, "play dash")
    await stage.play_on(visit)
    await stage.step(visit)
    await stage.run.drop(visit)
    visit = await stage.arrive(al)
    await stage.choose(visit, "Replays")
    await stage.press(visit, "enter")
    await stage.run.drop(visit)
    await stage.win(visit := await stage.arrive(al))
    await stage.press(visit, "v")


@scenario(racer("al"))
async def deletion(stage, al):
    await stage.win(visit := await stage.arrive(al, "play dash"))
    await stage.run.read_listing()
    await stage.run.drop(visit)
    visit = await stage.arrive(al)
    await stage.choose(visit, "Replays")
    await stage.press(visit, "x")
    await stage.choose(visit, "Delete it")


@scenario(racer("al"))
async def restart_on_a_full_disk(stage, al):
    await stage.play_on(visit := await stage.arrive(al, "play dash"))
    await stage.step(visit)
    await stage.run.make_trouble("restart on a full disk", visit)
    await stage.stop()
    stage.run.make_room()
    await stage.restart()
    await stage.win(await stage.arrive(al))


@scenario(racer("al"))
async def sprint_on_a_full_disk(stage, al):
    await stage.play_on(visit := await stage.arrive(al, "play dash"))
    stage.run.fill_disk({"writes", "database"})
    await stage.win(visit)
    stage.run.make_room()


@scenario(duellist("al"), duellist("bo"))
async def duel_on_a_full_disk(stage, al, bo):
    await stage.play_on(*(pair := await stage.open_room(al, bo)))
    stage.run.fill_disk({"writes"})
    await stage.win(*pair)
    stage.run.make_room()


@scenario(duellist("al"), duellist("bo"), snoop("cy", joins=True))
async def watched_duel(stage, al, bo, cy):
    await stage.play_on(*(pair := await stage.open_room(al, bo)))
    await stage.choose(await stage.arrive(cy), "Lobby", ".* watch$")
    await stage.win(*pair)
    await stage.play_on(*pair)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(stage.run.keep_reading_ratings, 0.003)
        await stage.step(pair[0], 12)
        nursery.cancel_scope.cancel()


@scenario(duellist("al"), duellist("bo"), snoop("cy"))
async def cut_short_duel(stage, al, bo, cy):
    await stage.play_on(*(pair := await stage.open_room(al, bo)))
    await stage.step(pair[0])
    await stage.restart()
    await stage.run.download(cy)
    thief = await stage.arrive(cy, stage.run.stolen_resume())
    await stage.wait(thief, 2)
    await stage.run.drop(thief)
    second = await stage.arrive(bo)
    await stage.choose(first := await stage.arrive(al), "Continue")
    await stage.win(first, second)


@scenario(duellist("al"), duellist(None, joins=True), snoop(None))
async def seat_theft(stage, al, guest, thief):
    first, second = await stage.open_room(al, guest)
    await stage.play_on(first, second)
    await stage.step(second)
    await stage.run.drop(second)
    await stage.wait(await stage.arrive(thief, stage.run.stolen_resume()), 1)
    await stage.win(await stage.come_back(second), first)


@scenario(duellist("al"), duellist("bo"))
async def early_forfeit(stage, al, bo):
    first, second = await stage.open_room(al, bo)
    for visit in (first, second):
        await stage.press(visit, "enter")
    await stage.pause(second)
    await stage.choose(second, "Forfeit")
    await stage.wait(first, 1)


@scenario(duellist("al"), duellist("bo"))
async def private_series(stage, al, bo):
    first, second = await stage.open_private_room(al, bo)
    await stage.play_on(first, second)
    await stage.run.drop(second)
    await stage.win(first, second := await stage.come_back(second))
    for visit in (first, second):
        await stage.run.drop(visit)
    await stage.win(await stage.come_back(second), await stage.come_back(first))


@scenario(duellist("al"), duellist("bo"), snoop("cy"))
async def private_duel(stage, al, bo, cy):
    await stage.play_on(*(pair := await stage.open_private_room(al, bo)))
    await stage.choose(visit := await stage.arrive(cy), "Lobby")
    await stage.try_to_choose(visit, ".* watch$")
    await stage.win(*pair)
    await stage.run.download(cy)
    await stage.run.ask(cy)
    await stage.run.drop(visit)
    stage.run.note("cheat: knocks at a private room")
    await stage.arrive(cy, f"room {ROOM}")


@scenario(entrant("al"), entrant("bo", joins=True), snoop("cy"))
async def challenge(stage, al, bo, cy):
    await stage.win(first := await stage.enter(al, "challenge bo dash"))
    for person in (bo, cy):
        await stage.run.ask(person)
    await stage.run.download(al)
    await stage.run.drop(first)
    await stage.restart()
    await stage.win(await stage.enter(bo, stage.latest("challenge")))
    await stage.run.download(cy)


@scenario(entrant("al"), entrant("bo"))
async def daily(stage, al, bo):
    await stage.win(first := await stage.enter(al, "play dash --daily"))
    await stage.run.download(al)
    await stage.press(first, "v")
    await stage.run.drop(first)
    await stage.choose(second := await stage.arrive(bo), "Leaderboards")
    await stage.press(second, "enter")
    await stage.press(second, "enter")
    await stage.run.drop(second)
    await stage.wait(await stage.arrive(al, "play dash --daily"), 2)


@scenario(entrant("al"), entrant("bo"))
async def cup(stage, al, bo):
    await stage.run.drop(await stage.enter(al, stage.latest("cup")))
    stage.run.pass_time(stage.run.evidence.cup_days * DAY - stage.run.world.awake() - 4)
    visit = await stage.enter(bo, stage.latest("cup"))
    await stage.wait(visit, 5)
    await stage.step(visit)
