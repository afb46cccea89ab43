"""Who takes part in a run, and what they are up to."""

from typing import NamedTuple

from tests.simulator.dash import GOAL
from tests.simulator.habits import NAMES, Habits
from tests.simulator.visit import Person
from tests.simulator.wire import CHEATS

TROUBLES = {"resize": 4, "stall": 2, "silence": 2, "drop": 2, "ctrl+c": 1, "full disk": 4}
TROUBLES |= {"idle": 0.6, "freeze": 1, "download": 3, "days pass": 0.6}
PLOT_TROUBLES = {"pause": 2, "short drop": 3, "drop": 1, "silence": 2, "dead link": 0.7}
PLOT_TROUBLES |= {"think": 2, "full disk": 2, "download": 3, "second visit": 1, "errand": 1}
PLOT_TROUBLES |= {"stall": 0.3, "ctrl+c": 0.3, "idle": 0.1, "freeze": 0.3, "noise": 0.3}
PLOT_TROUBLES |= {"restart": 0.7, "restart on a full disk": 0.3, "rebuild": 0.2}
SLOW, BRISK, QUICK = (1, 2, 2), (2, 4, 7), (4, GOAL, GOAL)


class Scheme(NamedTuple):
    """A run dwells on a few troubles. Spread evenly, none would come again and again."""

    favourites: tuple
    trouble: float = 0.3
    """The share of steps that are troubles."""
    strides: tuple = BRISK
    joins: float = 0.5
    cheats: float = 0.4
    """The share of those who join."""
    guests: float = 0.15
    snoops: float = 0.2
    private: float = 0.3
    meddling: float = 0.05
    storage_limit: float = 0.1
    daily: float = 0.3
    second_racer: float = 0.1


RACES = (
    Scheme(("short drop", "pause", "shrink"), 0.55, SLOW, cheats=0.2, daily=0.5),
    Scheme(("think", "pause"), 0.4, SLOW, joins=1, cheats=1),
    Scheme(("silence", "dead link", "short drop"), joins=1, cheats=0),
    Scheme(("full disk", "short drop", "restart", "restart on a full disk"), joins=0.3),
    Scheme(("errand", "download", "second visit"), meddling=0.4, snoops=0.5, storage_limit=0.4),
    Scheme(("download", "second visit"), strides=QUICK, daily=1, second_racer=1),
)
DUELS = (
    Scheme(("restart",), 0.15, meddling=0.3, joins=0.2, guests=0),
    Scheme(("short drop", "everybody drops"), 0.2, QUICK, guests=0.3, private=0.7),
    Scheme(("seat theft", "short drop", "dead link"), 0.25, guests=1, snoops=1),
    Scheme(("download", "second visit"), 0.15, QUICK, snoops=1, private=1),
    Scheme(("full disk", "errand", "rebuild"), 0.15, QUICK, joins=0.2, storage_limit=0.5),
    Scheme(("pause", "silence", "forfeit"), 0.25, joins=0.8),
)
CLUBS = (
    Scheme(("days pass", "ask", "download"), 0.3, QUICK, joins=0.2, snoops=0.6),
    Scheme(("days pass", "full disk", "restart", "drop"), 0.35, joins=0.2),
    Scheme(
        ("errand", "second visit", "ask", "drop"), 0.3, joins=0.2, meddling=0.3, storage_limit=0.3
    ),
)


class Cast(NamedTuple):
    people: list
    troubles: dict
    """How likely each is, against the others."""
    trouble: float
    settings: list
    length: float = 1
    """The share of the usual number of steps."""
    habits: Habits | None = None
    """For people who wander through the real games. The others play Dash."""
    private: bool = False
    daily: float = 0
    """The share of racers who begin with the daily game."""
    slow_links: float = 0.4
    """The share of visits by plain ssh that have one."""
    round_trips: tuple = (20, 80, 150, 400)
    club: bool = False
    """Its people play contests."""
    newer_rules: float = 0
    """How likely it is that Dash is changed before the last rebuild."""


def cast_for(chance):
    return chance.choice((_wanderers, _racers, _duellists, _entrants))(chance)


def _wanderers(chance):
    habits = Habits(chance)
    social = habits.mood == "lobby"
    names = chance.sample(NAMES, chance.choice((2, 2, 3) if social else (1, 2, 2)))
    people = []
    for number, name in enumerate(names):
        name = chance.choice((name, name, name, name, NAMES[0], None))
        people.append(_person(chance, number, name, "wanderer", Scheme((), joins=0.3, meddling=0)))
        people[-1].remote = social or chance.random() < 0.6
    settings = ['effects = "off"'] * (chance.random() < 0.6)
    settings += ["require_login = true"] * (chance.random() < 0.05)
    trouble = chance.choice((0.02, 0.08, 0.2))
    return Cast(people, TROUBLES, trouble, settings + _storage(chance, 0.1), habits=habits)


def _racers(chance):
    scheme = chance.choice(RACES)
    names = ["al", "bo"][: 1 + (chance.random() < scheme.second_racer)]
    length = 0.7 if scheme.strides is SLOW else 0.45
    people = [_person(chance, n, name, "racer", scheme) for n, name in enumerate(names)]
    return _plot(chance, scheme, people, {"shrink": 0.5, "resize": 2})._replace(
        length=length, daily=scheme.daily
    )


def _duellists(chance):
    scheme = chance.choice(DUELS)
    names = "al", None if chance.random() < scheme.guests else "bo"
    people = [_person(chance, n, name, "duellist", scheme) for n, name in enumerate(names)]
    people[1].joins |= not names[1]  # a guest's way back to a seat
    cast = _plot(chance, scheme, people, {"everybody drops": 1, "forfeit": 1, "ask": 2})
    return cast._replace(length=0.6, private=chance.random() < scheme.private)


def _entrants(chance):
    scheme = chance.choice(CLUBS)
    names = ["al", "bo", "di"][: chance.choice((2, 2, 3))]
    people = [_person(chance, n, name, "entrant", scheme) for n, name in enumerate(names)]
    cast = _plot(chance, scheme, people, {"days pass": 8, "ask": 4, "restart": 3, "rebuild": 2})
    return cast._replace(length=0.5, club=True)


def _plot(chance, scheme, people, more_troubles):
    if chance.random() < scheme.snoops:
        name = chance.choice(("cy", None, None))
        people.append(_person(chance, len(people), name, "snoop", Scheme((), meddling=0)))
    troubles = PLOT_TROUBLES | more_troubles
    troubles |= {kind: 60 / len(scheme.favourites) for kind in scheme.favourites}
    settings = ['effects = "off"', *_storage(chance, scheme.storage_limit)]
    return Cast(people, troubles, scheme.trouble, settings, newer_rules=0.3)


def _person(chance, number, name, role, scheme):
    joins = chance.random() < scheme.joins
    cheat = chance.choice(sorted(CHEATS)) if joins and chance.random() < scheme.cheats else None
    person = Person(number, name, role, joins=joins, cheat=cheat, strides=scheme.strides)
    person.meddling = scheme.meddling if name else 0
    return person


def _storage(chance, how_often):
    return ["[host]\nplayer_storage_kb = 1\nguest_storage_kb = 1"] * (chance.random() < how_often)
