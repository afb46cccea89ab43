"""The steps that scenarios are made of. Each waits for a screen, so none depends on timing."""

import contextlib
import random
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import trio
import trio.testing

from tests.simulator import errands
from tests.simulator.cast import Cast
from tests.simulator.dash import DASH, GOAL, KEYS
from tests.simulator.run import PATIENCE
from tests.simulator.sights import Play, Result, Room, sight_of
from ttycade.engine import catalog

BEAT = 0.25  # seconds, in which a key gets its answer over any link of a scenario


class StuckError(Exception):
    pass


class Scenario(NamedTuple):
    script: Callable
    """Takes a Stage and the people."""
    people: tuple

    def cast(self):
        people = [replace(each, number=n, visits=[]) for n, each in enumerate(self.people)]
        links = {"slow_links": 0, "round_trips": (80,)}
        club = any(each.role == "entrant" for each in people)
        return Cast(people, {}, 0, ['effects = "off"'], club=club, newer_rules=not club, **links)

    async def main(self, run):
        """Returns where it got stuck, if it did. What happened until then is still judged."""
        stuck = None
        with catalog.selected(catalog.Selection((DASH,), False)):
            async with contextlib.AsyncExitStack() as host:
                await (stage := Stage(run, host)).restart()
                await run.prepare()
                try:
                    await self.script(stage, *run.cast.people)
                except StuckError as error:
                    stuck = f"stuck: {error}"
            run.make_room()
            await run.take_stock()
        return stuck


class Stage:
    def __init__(self, run, host):
        self.run, self._host = run, host

    async def stop(self):
        await self._host.aclose()

    async def restart(self):
        await self.stop()
        await self._host.enter_async_context(self.run.hosting())

    async def arrive(self, person, command=""):
        visit = await self.run.arrive(person, command)
        await self.until(lambda: visit.text.strip("? \n") or not visit.open, visit)
        await self.wait(visit)
        return visit

    async def come_back(self, visit):
        """After a drop, as `join` or somebody at plain ssh would."""
        ticket = visit.tap and visit.tap.ticket
        return await self.arrive(visit.person, f"resume {ticket}" if ticket else "")

    async def wait(self, visit, seconds=BEAT):
        await trio.sleep(seconds)
        await trio.testing.wait_all_tasks_blocked()
        self.run.note("look", f"{visit.person} at {sight_of(visit.text) or _words(visit)}")
        if visit.open and not visit.silent:
            self.run.check_screen(visit)

    async def until(self, condition, visit):
        for _ in range(int(PATIENCE / BEAT)):
            if condition():
                return
            await trio.sleep(BEAT)
        raise StuckError(f"{visit.person} is at: {_words(visit)}")

    async def press(self, visit, *keys):
        self.run.note("keys", f"{visit.person} {keys}")
        visit.terminal.send(*keys)
        await self.wait(visit)

    async def choose(self, visit, *patterns):
        """A row of each menu, list or dialog in turn."""
        for pattern in patterns:
            await self.until(lambda pattern=pattern: _keys_to(visit, pattern), visit)
            await self.press(visit, *_keys_to(visit, pattern))

    async def try_to_choose(self, visit, pattern):
        await self.press(visit, *_keys_to(visit, pattern) or ())

    async def pause(self, visit):
        self.run.evidence.note("pause", visit.person)
        await self.press(visit, "p")

    async def step(self, visit, count=1):
        await self.press(visit, *KEYS[visit.person.number] * count)

    async def play_on(self, *visits):
        """Through pauses, rooms and results, until the game is running for all of them."""

        def all_running():
            for visit in visits:
                if keys := _keys_to_play_on(visit):
                    self.run.note("keys", f"{visit.person} {keys}")
                    visit.terminal.send(*keys)
            return all(map(is_running, visits))

        await self.until(all_running, visits[0])

    async def win(self, visit, *others):
        await self.play_on(visit, *others)
        await self.step(visit, GOAL)
        await self.until(lambda: isinstance(sight_of(visit.text), Result), visit)
        await self.wait(visit, 1)

    async def enter(self, person, command):
        """Begin an attempt, and take a step in it."""
        await self.play_on(visit := await self.arrive(person, command))
        await self.step(visit)
        return visit

    def latest(self, kind):
        """The command for the latest contest of that kind."""
        return f"contest {[each for each in self.run.contests() if each.startswith(kind)][-1]}"

    async def open_room(self, one, other):
        return [await self.arrive(each, f"room {errands.ROOM}") for each in (one, other)]

    async def open_private_room(self, one, other):
        """With a word of chat in it."""
        first, second = await self.open_room(one, other)
        await self.press(first, "m")
        await self.choose(first, "Entry +open")
        while not isinstance(sight_of(first.text), Room) and first.open:
            await self.press(first, "escape")
        await self.press(first, *self.run.chat(sight_of(first.text)))
        return first, second


def is_running(visit):
    return isinstance(sight := sight_of(visit.text), Play) and sight.running


def _keys_to(visit, pattern):
    text = visit.text
    return errands.POINTER.search(text) and errands.choose(text, {pattern: 1}, random.Random(0))


def _keys_to_play_on(visit):
    match sight_of(visit.text):
        case Result():
            return ["y"]
        case Room() if "Press Enter" in visit.text or "A game is on" in visit.text:
            return ["enter"]
    return _keys_to(visit, "Continue|Accept")


def _words(visit):
    return " ".join(visit.text.replace("─", "").replace("│", "").split())
