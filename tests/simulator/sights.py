"""What a screen's text tells somebody who looks at it."""

import re
from typing import NamedTuple

DASH = re.compile(r"#(\d{9}) seats=([\d/]*) steps=([\d/]+)\nticks (\d+).*\n(.*)")
TIMELINE = re.compile(r"\d:\d\d/\d+:\d\d")
ROOM = re.compile(r"Room (.+?)( \(by invitation\))?: ")
TAG, SCORE = re.compile(r"#(\d{9})"), re.compile(r"Score +(\d+)")
TIME = re.compile(r"Time +(\d+):(\d\d)\.(\d\d)")
WINNER = re.compile(r"(\w+(?: \d+)?) wins(?: by forfeit)?!")
SERIES = re.compile(r"(\w+(?: \d+)?) (\d) - (\d) (\w+(?: \d+)?)\.")
CHAT_WORD = re.compile(r"zz[juz]{10}")


class Play(NamedTuple):
    """A game of Dash. A watcher has no seats."""

    tag: str
    seats: tuple
    steps: tuple
    ticks: int
    running: bool
    counting_down: bool


class Viewing(NamedTuple):
    """A replay of Dash."""

    tag: str


class Result(NamedTuple):
    tag: str | None
    score: int | None
    hundredths: int | None
    won: bool
    placed: bool
    """Whether it was given a number on a leaderboard."""
    winner: str | None
    series: tuple | None
    """Names and their wins, unless the series is over."""


class Room(NamedTuple):
    name: str
    private: bool
    words: tuple


class Elsewhere(NamedTuple):
    """The main menu or the lobby, which nobody in a room sees."""

    words: tuple
    text: str = ""
    """Of the main menu, with its news."""

    def __repr__(self):
        return f"Elsewhere({self.words})"


class Question(NamedTuple):
    about: str


def sight_of(text):
    """None for any other screen."""
    if "Unrank it" in text or "Delete it" in text:
        return Question("unranking" if "Unrank it" in text else "deleting")
    if "Decline?" in text:
        return Question("declining")
    if "Play again?" in text:
        return _result(text)
    if found := DASH.search(text):
        tag, seats, steps, ticks, field = found.groups()
        if TIMELINE.search(text):
            return Viewing(tag)
        state = field.startswith("[running]"), bool(re.match(r"[\[s ]+[123]", field))
        return Play(tag, _numbers(seats), _numbers(steps), int(ticks), *state)
    if found := ROOM.search(text):
        return Room(found[1], bool(found[2]), tuple(CHAT_WORD.findall(text)))
    if "Lobby: " in text or ("Leaderboards" in text and "Statistics" in text):
        return Elsewhere(tuple(CHAT_WORD.findall(text)), "" if "Lobby: " in text else text)
    return None


def _result(text):
    tag, score, time, winner, series = (p.search(text) for p in (TAG, SCORE, TIME, WINNER, SERIES))
    goes_on = series and "wins the series" not in text
    return Result(
        tag and tag[1],
        score and int(score[1]),
        time and int(time[1]) * 6000 + int(time[2]) * 100 + int(time[3]),
        "You win!" in text,
        bool(re.search(r"Number \d+ in", text)),
        winner and winner[1],
        ((series[1], int(series[2])), (series[4], int(series[3]))) if goes_on else None,
    )


def _numbers(text):
    return tuple(int(number) for number in text.split("/") if number)
