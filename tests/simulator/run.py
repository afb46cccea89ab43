"""One seed: a host and some local programs that share a data folder, and what people do to them."""

import contextlib
import json
import math
from itertools import product

import trio
import trio.testing

from tests.simulator import errands, wire
from tests.simulator.dash import DASH, KEYS, NEWER_DASH
from tests.simulator.disk import DISK_FAULTS
from tests.simulator.habits import NOISE, PASSWORD, REGULAR
from tests.simulator.host import open_host
from tests.simulator.listing import read_listing, read_ratings
from tests.simulator.replay_files import ReplayFiles
from tests.simulator.screen import QuickTerminal
from tests.simulator.sights import Play, Result, Room, sight_of
from tests.simulator.visit import Visit
from tests.simulator.world import DAY, HOUR, SlowWorkers
from tests.support.in_memory import open_arcade
from tests.support.slow_links import SlowLink
from ttycade.engine import catalog
from ttycade.gameplay.controls import Controls
from ttycade.gameplay.results import Results
from ttycade.store.paths import Paths
from ttycade.store.records import StorageError

PATIENCE = 10  # seconds on the mock clock, for a scene to come or a session to end
SHORT_ABSENCE = 4  # seconds, for which a seat is sure to be kept
TERMS = (*["xterm-256color"] * 5, "tmux-256color", "linux", "vt100")
LARGE_SIZES = (100, 30), (132, 43)
SIZES = (*[(80, 24)] * 8, *LARGE_SIZES, (79, 23), (60, 20), (30, 8), (1, 1))
WAITS = (*[0] * 6, 0.03, 0.03, 0.25, 0.25, 0.6)
KITTY_ANSWER = "\x1b[?0u\x1b[?31u"
COMPANY_COMMANDS = ("", "play snake --players 2", "play tetris --players 2")
COMPANY_COMMANDS += ("play snake --mode arena --players 4 --bot easy --set team=1,1,2,2",)
USUAL_ERRANDS = {"racer": "race", "duellist": "duel", "snoop": "watch", "entrant": "contest"}


def scene_event(kind):
    return f"scene {kind.__name__}"


class Run:
    def __init__(self, world, cast, evidence, folder, check_log, trace):
        self.world, self.cast, self.evidence, self._folder = world, cast, evidence, folder
        self._chance, self._check_log, self._trace = world.chance, check_log, trace
        self._files = ReplayFiles(world.disk, world.awake)
        self._restarting = self._stays_full = False
        evidence.people = cast.people
        evidence.storage_is_limited = any("storage" in line for line in cast.settings)
        Paths.under(folder).config.write_text("\n".join(cast.settings))

    async def main(self, steps):
        chance, cast = self._chance, self.cast
        steps = math.ceil(steps * cast.length)
        restart_at = chance.choice((0, 0, chance.randrange(steps))) if cast.habits else 0
        games = catalog.Selection() if cast.habits else catalog.Selection((DASH,), False)
        with catalog.selected(games):
            while steps:
                async with self.hosting():
                    if not self.evidence.visits:
                        await self.prepare()
                    while steps and not self._restarting:
                        await self._step(self._next_person())
                        steps -= 1
                        self._restarting |= steps == restart_at
                    if not steps or (not self._stays_full and chance.random() < 0.7):
                        self.make_room()
                if chance.random() < 0.7:
                    self.make_room()
            if cast.club and chance.random() < 0.6:
                self.pass_time(chance.choice((8, 40)) * DAY)
            await self.take_stock()

    async def prepare(self):
        """Those who are to be challenged or to sign in must be members first."""
        store, cast = self._host.store, self.cast
        if cast.habits and cast.habits.wants_a_regular:
            await store.logins.register(REGULAR, PASSWORD)
        if cast.club:
            for person in cast.people:
                if person.role == "entrant":
                    await store.players.local(person.name)
            self.evidence.cup_days = days = self._chance.choice((1, 7))
            await store.contests.open_cup("Cup", [(DASH, {})] * 2, days)

    def contests(self):
        """The terms of each by its id, from the files. The oldest is first."""
        for path in Paths.under(self._folder).contests.glob("*.json"):
            if path.stem not in self.evidence.terms:
                self.evidence.terms[path.stem] = json.loads(path.read_bytes())
        return dict(sorted(self.evidence.terms.items(), key=lambda c: (c[1]["opens"], c[0])))

    def pass_time(self, seconds):
        """As on a machine that was suspended."""
        self.note("days pass", f"{seconds / DAY:.4f}")
        self.evidence.note("freeze")
        self.evidence.note("away")
        self.world.freeze(seconds)

    def _seconds_to_a_deadline(self):
        """To just before or after midnight, the end of its overtime, or a contest's close."""
        now, chance = self.world.time(), self._chance
        deadlines = [now + (hour * HOUR - now) % DAY for hour in (0, 1)]
        deadlines += [each["closes"] for each in self.contests().values() if each["closes"] > now]
        return max(0, chance.choice(deadlines) - now + chance.choice((-3, -1, -0.01, 1, HOUR)))

    async def ask(self, person):
        """For the news and the contests."""
        for command in ("news", "contests --json"):
            text, _ = await self._host.printed(command, person.name)
            self.evidence.printed.append((self.world.awake(), person.name, text.decode()))

    @contextlib.asynccontextmanager
    async def hosting(self):
        self.note("start")
        self._restarting = self._stays_full = False
        async with trio.open_nursery() as self._outside:
            async with open_host(self._folder, SlowWorkers(self.world)) as self._host:
                yield
                self.evidence.note("shutdown")
                self._note_ending()
                for visit in self.evidence.visits:
                    visit.end()
            self._outside.cancel_scope.cancel()

    async def take_stock(self):
        """After one more start: what is listed, and what is listed after `admin rebuild`."""
        if any(0 < each["closes"] - self.world.time() < 60 for each in self.contests().values()):
            self.pass_time(60)  # or a close between the two would look like the rebuild's doing
        async with open_host(self._folder, SlowWorkers(self.world)) as self._host:
            self.evidence.files = files = self._files.readable()
            self.evidence.unwritten_files = self._files.unwritten()
            await self.read_listing()
            if self._chance.random() < self.cast.newer_rules:
                self.note("newer rules")
                catalog.select(catalog.Selection((NEWER_DASH,), False))
            if any(file.finished or file.contest for file in files):
                self.evidence.was_rebuilt = True
                await self.rebuild()
                await self.read_listing()

    async def read_listing(self):
        seated = (account for file in self.evidence.files for account in file.accounts)
        accounts = sorted({*seated, *(visit.account for visit in self.evidence.visits)} - {None})
        about = self._game_ids(), accounts, self.contests(), self.world.awake()
        listing = await read_listing(self._host, *about)
        self.evidence.listings.append(listing)
        self.evidence.ratings.append(listing.rated)

    async def rebuild(self):
        async with trio.open_nursery() as nursery:
            if await read_ratings(self._host, self._game_ids()):
                nursery.start_soon(self.keep_reading_ratings, 0.15)
            await self._host.store.admin.rebuild(lambda replay, fault: None)
            nursery.cancel_scope.cancel()

    async def keep_reading_ratings(self, seconds):
        while True:
            self.evidence.ratings.append(await read_ratings(self._host, self._game_ids()))
            await trio.sleep(seconds)

    def _game_ids(self):
        return sorted({replay.partition("-")[0] for replay in self._files.ids})

    def note(self, event, detail=""):
        self.evidence.tally[event] += 1
        self._trace(f"{self.world.awake():8.3f} {event} {detail}")

    def _note_ending(self):
        if self.world.disk.refuses_files:
            self.note("ended on a full disk")
            self.evidence.note("ended on a full disk")

    async def _step(self, person):
        chance, cast = self._chance, self.cast
        if not (visits := person.open_visits):
            if person.role == "snoop" or (person.visits and chance.random() < 0.3):
                await self.download(person)
            if person.role == "snoop" and (cast.club or cast.private):
                await self.ask(person)
            if person.visits and chance.random() < person.meddling:
                visit = await self.arrive(person, "", chance.choice(("delete", "delete", "peek")))
            else:
                visit = await self.arrive(person, self.usual_command(person))
        elif self._is_time_for_trouble(visit := chance.choice(visits)):
            (kind,) = chance.choices(list(cast.troubles), list(cast.troubles.values()))
            self.note(f"fault {kind}", person)
            await self.make_trouble(kind, visit)
        else:
            if chance.random() < (0.4 if cast.habits else 0.8):
                self.recover(visit)
            await (self._wander(visit) if cast.habits else self._follow_errand(visit))
        await trio.sleep(
            chance.choice(WAITS) + (visit.link.round_trip_ms / 1000 if visit.link else 0)
        )
        await trio.testing.wait_all_tasks_blocked()
        self._check_log()
        if visit.open:
            visit.look()
            if cast.habits or visit.terminal.size != (80, 24) or chance.random() < 0.2:
                self.check_screen(visit)

    def check_screen(self, visit):
        self._check_log()
        self.evidence.tally["screens compared"] += visit.check_screen()

    def _next_person(self):
        """Steps are not wasted on those who wait for somebody, or have nothing to snoop on."""

        def keenness(person):
            if person.role == "snoop":
                return 0.4 if self._files.ids else 0.01
            return 0.1 if any("Waiting" in visit.text for visit in person.open_visits) else 1

        people = self.cast.people
        return self._chance.choices(people, list(map(keenness, people)))[0]

    def _is_time_for_trouble(self, visit):
        """Most of a plot's troubles come in a game, or just after one."""
        sight = visit.latest_sight
        moving = isinstance(sight, Play) and (sight.running or sight.counting_down)
        ripe = self.cast.habits or moving or isinstance(sight, Result)
        return self._chance.random() < (self.cast.trouble if ripe else 0.04)

    async def _wander(self, visit):
        chance, terminal = self._chance, visit.terminal
        if chance.random() < 0.9:  # the others type ahead
            await _until(lambda: visit.scene or not visit.open, "no scene came")
        if not (session := visit.find_session()):
            return
        if isinstance(session.scene, Results):
            await trio.sleep(chance.choice((0, 0.5, 0.5)))
            visit.look()
        elif isinstance(session.scene, Controls) and chance.random() < 0.9:
            countdown = session.scene.match.clock.starts_at - trio.current_time()
            await trio.sleep(countdown if 0 < countdown < math.inf else 0)
        if not visit.silent:
            habits = self.cast.habits
            keys = [self._click(terminal)] if chance.random() < 0.05 else habits.keys(session)
            self.note(scene_event(type(session.scene)), f"{visit.person} {keys}")
            if keys:
                terminal.send(*keys)

    async def _follow_errand(self, visit):
        chance = self._chance
        await _until(lambda: visit.scene or not visit.open, "no scene came")
        await self._wait_for_countdown(visit)
        sight = sight_of(visit.text)
        if isinstance(sight, Result):
            await trio.sleep(0.5)
            if chance.random() < 0.2 and not self.world.disk.refused:
                await self.read_listing()
        if not visit.open or (
            (visit.silent or visit.far.congested) and not isinstance(sight, Play)
        ):
            return
        keys = errands.keys_for(visit, chance, private=self.cast.private)
        if isinstance(sight, Room) and sight.private and keys and chance.random() < 0.6:
            keys = [*self.chat(sight), *keys]
        self.note(f"errand {visit.errand}", f"{visit.person} {keys} at {sight}")
        if keys is None:
            await self.drop(visit)
        elif keys:
            if sight is None and "escape" in keys:  # a game may be about to appear
                self.evidence.note("pause", visit.person)
                if not visit.text.strip("?\n"):  # or, before the first frame, their room
                    self.evidence.note("away", visit.person)
            visit.terminal.send(*keys)

    def chat(self, room):
        """The keys that say a word in it."""
        word = errands.chat_word(self._chance)
        self.evidence.said[word] = self.world.awake(), room.name
        return ["tab", word, "enter"]

    async def _wait_for_countdown(self, visit):
        for _ in range(4):
            if isinstance(sight := sight_of(visit.text), Play) and sight.counting_down:
                await trio.sleep(0.41)

    def _click(self, terminal):
        chance, (columns, rows) = self._chance, terminal.size
        self.evidence.tally["clicks"] += 1
        x, y = chance.randint(columns // 3, columns * 2 // 3) + 1, chance.randint(1, rows)
        return f"\x1b[<{chance.choice((0, 0, 0, 2, 64, 65))};{x};{y}M"

    def recover(self, visit):
        if visit.silent:
            self.evidence.note("away", visit.person)
            visit.set_silent(False)
        visit.far.stall(False)
        if visit.terminal.size < (80, 24):
            visit.terminal.resize(80, 24)
        if self._chance.random() < (0.3 if self.cast.habits else 0.12):
            self.make_room()

    def fill_disk(self, refused, spare_bytes=0):
        self.evidence.note("full disk")
        self.world.disk.refused, self.world.disk.spare_bytes = set(refused), spare_bytes

    def make_room(self):
        if self.world.disk.refused:
            self.note("room on the disk")
            self.evidence.note("room")
            self.world.disk.refused.clear()

    async def make_trouble(self, kind, visit):
        chance, person, disk = self._chance, visit.person, self.world.disk
        note = self.evidence.note
        if kind in ("pause", "noise"):
            await self._wait_for_countdown(visit)
            note(kind, person)
            visit.terminal.send("p" if kind == "pause" else chance.choice(NOISE))
        elif kind == "resize":
            note(kind, person)
            visit.terminal.resize(*chance.choice(SIZES if self.cast.habits else LARGE_SIZES))
        elif kind == "shrink":
            note("resize", person)
            for size in ((30, 8), (80, 24)):
                visit.terminal.resize(*size)
                await trio.sleep(0.3)
        elif kind == "seat theft":
            await self._wait_for_countdown(visit)
            for each in self.cast.people[1].open_visits:
                await self.drop(each)
            for each in self.cast.people[2].open_visits:
                await self.drop(each)
            await self.arrive(self.cast.people[2], self.stolen_resume())
        elif kind == "forfeit":
            note("pause", person)
            visit.terminal.send("p")
            await trio.sleep(0.5)
            if "Forfeit" in visit.text:
                visit.terminal.send("up", "enter")
                with trio.move_on_after(0.8):
                    await self.keep_reading_ratings(0.03)
        elif kind == "restart on a full disk":
            await self._wait_for_countdown(visit)
            self.fill_disk({"writes", "new files"})
            visit.terminal.send(KEYS[person.number] * 2)
            await trio.sleep(0.5)
            self._restarting = self._stays_full = True
        elif kind == "stall":
            note(kind, person)
            visit.far.stall(True)
        elif kind == "silence" and person.remote:
            await self._wait_for_countdown(visit)
            note(kind, person)
            visit.set_silent(True)
            await trio.sleep(chance.choice((0, 0.6)))
            if isinstance(sight_of(visit.text), Play):
                visit.terminal.send(KEYS[person.number])
            await trio.sleep(chance.choice((0, 1, 3)))
        elif kind == "dead link":  # the host is not told, and they connect again
            note("silence", person)
            visit.set_silent(True)
            visit.abandoned = True
        elif kind == "drop":
            await self.drop(visit)
        elif kind in ("short drop", "everybody drops"):
            people = [person] if kind == "short drop" else self.cast.people
            await self._wait_for_countdown(visit)
            for each in (each for person in people for each in person.open_visits):
                await self.drop(each)
            await trio.sleep(chance.choice((0, 0.3, 2)))
            for person in people:
                await self.arrive(person, self.usual_command(person))
        elif kind == "ctrl+c":
            note(kind, person)
            visit.set_silent(False)
            visit.terminal.send("ctrl+c")
            await _until(lambda: not visit.open, "the session outlived a ctrl+c")
        elif kind == "full disk":
            faults = chance.sample(DISK_FAULTS, chance.randint(1, 3))
            self.fill_disk(faults, chance.choice((0, 1, 30)))
        elif kind in ("idle", "think"):
            await trio.sleep(chance.choice((21, 31, 61) if kind == "idle" else (0.9, 1.7, 3)))
        elif kind == "freeze":
            note(kind)
            seconds = chance.choice((0.5, 3, 100))
            if seconds > 1:
                note("away")
            self.world.freeze(seconds)
        elif kind == "days pass":
            self.pass_time(self._seconds_to_a_deadline())
        elif kind == "ask":
            await self.ask(chance.choice(self.cast.people))
        elif kind == "download":
            await self.download(person)
        elif kind == "second visit" and len(person.open_visits) == 1:
            note(kind, person)
            command = chance.choice(("", "", f"room {errands.ROOM}", self.stolen_resume()))
            await self.arrive(person, command, "watch")
        elif kind == "errand":
            await self.drop(visit)
            await self.arrive(person, "", chance.choice(("delete", "delete", "peek")))
        elif kind == "restart":
            self._restarting = True
        elif kind == "rebuild" and not disk.refused:
            await self.rebuild()

    async def drop(self, visit):
        self.evidence.note("drop", visit.person)
        if visit.link:
            visit.link.stall(False)
        visit.terminal.hang_up()
        await _until(lambda: not visit.open, "the session outlived a drop")

    async def download(self, person):
        """The ids are the true ones, however they might have been learnt."""
        replays = self._files.ids[-self._chance.choice((1, 1, 3)) :]
        for replay, name in product(replays, dict.fromkeys((person.name, None))):
            data, error = await self._host.printed(f"replay {replay}", name)
            self.note("cheat: download refused" if error else "download", f"{person} {replay}")
            self.evidence.sent.append((self.world.awake(), person, data))

    def stolen_resume(self):
        self.note("cheat: resumes by a replay's id")
        return f"resume {self.latest_game()}"

    def usual_command(self, person):
        chance, room = self._chance, f"room {errands.ROOM}"
        last = person.visits[-1] if person.visits else None
        ticket = last and last.tap and last.tap.ticket
        if ticket and (not person.name or chance.random() < 0.6):
            return f"resume {ticket}"
        if person.role == "racer":
            if last:
                return chance.choice(("", f"resume {self.latest_game()}"))
            return "play dash --daily" if chance.random() < self.cast.daily else "play dash"
        if person.role == "entrant" or (self.cast.club and chance.random() < 0.5):
            return self._contest_command(person)
        if person.role == "duellist":
            cut_short = last and isinstance(last.latest_sight, Play)
            by_menu = last and person.name and chance.random() < (0.8 if cut_short else 0.2)
            return "" if by_menu else room
        if person.role == "snoop":
            how = chance.choice(("lobby", "knock", "resume"))
            if how == "knock" and self._room_is_shown_private():
                self.note("cheat: knocks at a private room")
                return room
            return self.stolen_resume() if how == "resume" else ""
        if self.cast.habits.mood == "company" and person.remote:
            return chance.choice(COMPANY_COMMANDS)
        return chance.choice(("", "", "", "", "", "play tetris", "play snake")) * person.remote

    def _contest_command(self, person):
        chance, contests = self._chance, self.contests()
        others = [p.name for p in self.cast.people if p.role == "entrant" and p is not person]
        names = ",".join(chance.sample(others, chance.randint(1, len(others))))
        commands = {"": 2, "play dash --daily": 2, f"contest {chance.choice([*contests])}": 2}
        challenges = [name for name, terms in contests.items() if terms["entrants"]]
        commands[f"challenge {names} dash"] = 1 if challenges else 6
        commands |= {f"contest {name}": 5 for name in challenges[-1:]}
        return chance.choices(list(commands), list(commands.values()))[0]

    def latest_game(self):
        return (self._files.ids or ["none"])[-1]

    def _room_is_shown_private(self):
        rooms = [each for visit in self.evidence.visits if visit.open for each in visit.seen(Room)]
        return bool(rooms) and max(rooms)[1].private

    async def arrive(self, person, command, errand=None):
        chance, wanders = self._chance, self.cast.habits
        term, link = chance.choice(TERMS) if wanders else TERMS[0], None
        last, continues = person.visits[-1] if person.visits else None, None
        terminal = QuickTerminal(term=term, remote=person.remote)
        if person.remote and (person.joins or chance.random() < self.cast.slow_links):
            how = {"joined": person.joins, "seed": chance.random(), "near": terminal}
            if (
                last
                and last.tap
                and last not in person.open_visits
                and command == f"resume {last.tap.ticket}"
            ):
                last.client_scope.cancel()
                await trio.testing.wait_all_tasks_blocked()
                how["cut_off"], continues = last.link.client.game, last
            link = SlowLink(chance.choice(self.cast.round_trips), **how)
            self.evidence.tally["joined" if person.joins else "over a slow link"] += 1
        visit = Visit(person, command, terminal, link, self.world.awake)
        visit.errand = errand or USUAL_ERRANDS.get(person.role)
        visit.continues = continues
        self._note_absence(visit)
        person.visits.append(visit)
        self.note("arrival", f"{person} {command!r} {link and link.round_trip_ms} {person.cheat}")
        if not wanders:
            terminal.on_change = visit.look
        if person.remote:
            await self._connect(visit, term)
            if last and visit.account and not last.account:  # a full disk had made them a guest
                self.evidence.note("away", person, at=min(last.ended, visit.began))
        else:
            await self._outside.start(self._run_locally, visit)
        terminal.send(chance.choice((KITTY_ANSWER, "")), "x")
        return visit

    def _note_absence(self, visit):
        """Somebody who is back at once, as themselves and by the usual way, keeps their place."""
        person = visit.person
        if not person.visits:
            return
        last = person.visits[-1]
        soon = 0 <= visit.began - last.ended <= SHORT_ABSENCE
        alone = not any(each.open for each in person.visits)
        same = visit.errand == last.errand and (last.account or visit.continues is last)
        visit.is_return = bool(soon and alone and same)
        if not visit.is_return:
            self.evidence.note("away", person, at=min(last.ended, visit.began))
            self.evidence.note("away", person)

    async def _connect(self, visit, term):
        host, person, link, clock = self._host, visit.person, visit.link, self.world.awake
        channel = host.channel(visit.far, term, visit.command, f"192.0.2.{person.number + 1}")
        visit.find_session = lambda: host.session_on(channel)

        def note_sent(data):
            self.evidence.sent.append((clock(), person, data))
            if visit.tap:
                visit.tap.host_sent(data)

        def hang_up():
            visit.end()
            if link:
                link.far.write(b"")

        channel.on_write, channel.on_exit = note_sent, hang_up
        if person.joins:
            self._tap(visit)
            channel.on_read = visit.tap.host_read
        if link:
            self._outside.start_soon(_run_link, visit)
        visit.account = await host.serve(channel, person.name)

    def _tap(self, visit):
        end, clock, cheat = visit.link.client_end, self.world.awake, visit.person.cheat
        visit.tap, deliver = wire.Tap(clock), end.send

        def note_delivery(data):
            visit.delivered.append(clock())
            deliver(data)

        end.send = note_delivery
        if cheat:
            tally = self.evidence.tally
            end.write = wire.tampering(
                end.write, wire.CHEATS[cheat], lambda: tally.update([f"cheat: {cheat}"])
            )

    async def _run_locally(self, visit, task_status):
        async with open_arcade(self._folder, workers=SlowWorkers(self.world)) as arcade:
            try:
                visitor = await arcade.enter(visit.person.name or "carol", terminal=visit.terminal)
            except StorageError:
                visitor = await arcade.enter(None, terminal=visit.terminal)
            visit.find_session = lambda: visitor.session
            task_status.started()
            await visitor.gone.wait()
            visit.end()
        self._note_ending()


async def _run_link(visit):
    with visit.client_scope:
        await visit.link.run()


async def _until(condition, complaint):
    waited, wait = 0, 0.002
    while not condition():
        assert waited < PATIENCE, f"hang: {complaint}"
        await trio.sleep(wait)
        waited, wait = waited + wait, min(wait * 3, 0.5)
