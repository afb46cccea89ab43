"""Which keys somebody with a purpose presses. They play Dash, and go by the screen's text alone."""

import re

from tests.simulator.dash import KEYS, SECOND_SEAT_KEYS
from tests.simulator.sights import Play, Result, Room, sight_of

ROOM = "den"
# Patterns for the rows of menus, lists and dialogs, and how much each is liked.
ANY_ERRAND = {"Continue": 30, "Accept": 30, "Play on from": 1, "Let it go": 1, "Keep it ranked": 1}
LIKINGS = {
    "race": {"Dash$": 8, "Play$": 8, "Today's daily": 2, "Save and leave": 4, "Restart": 1},
    "duel": {"Lobby": 6, ".* answer$": 30, "#.* enter$": 10, "Forfeit": 5, "Entry +open": 1},
    "watch": {"Lobby": 900, ".* watch$": 10, "#.* enter$": 1},
    "contest": {"Dailies": 2, "Contests": 4, "Send it": 30, "Decline": 30, "Keep it": 10}
    | {"Challenge: ": 1, "Restart": 3, "End game": 4, "Save and leave": 4},
    "delete": {"Replays$": 900, "Delete it": 1},
    "peek": {"Replays$": 900, "Unrank it": 20, "Save and leave": 30},
}
# In a contest's lists and after an attempt: play, watch, race, take over, decline or send one back.
CONTEST_KEYS = (*["enter"] * 5, "down", "tab", "escape", *"bbrrccxl")
AFTER_ATTEMPT = "ynbbcclvt"
CONTEST_LIST = re.compile(r"Daily: |Challenge: D|Challenges and|Today's dailies|Dailies of|Cup")
POINTER = re.compile(r"[▸>] +")


def keys_for(visit, chance, *, private):
    """None if the errand is at an end. A `private` room is closed as soon as it is opened."""
    text, errand = visit.text, visit.errand
    sight = sight_of(text)
    if text.lstrip().startswith("Replays:"):
        moves = ["down"] * chance.randrange(2)
        return None if chance.random() < 0.3 else [*moves, "x" if errand == "delete" else "enter"]
    if errand == "contest" and (keys := _contest_keys(text, sight, chance)) != []:
        return keys
    if POINTER.search(text):
        likings = ANY_ERRAND | LIKINGS[errand]
        if not private:
            likings.pop("Entry +open", None)
        return choose(text, likings, chance) or (None if "Lobby: " in text else ["escape"])
    match sight:
        case Play(seats=()):
            return [] if chance.random() < 0.5 else None
        case Play(seats=seats):
            number = visit.person.number
            keys = KEYS[number] + SECOND_SEAT_KEYS[number] * (len(seats) > 1)
            return [*keys] * chance.choice(visit.person.strides)
        case Result():
            return [chance.choice("yyyyyyyynt" if errand == "race" else "yyyn")]
        case Room() if errand != "duel":
            return None
        case Room(private=False) if private and visit.person.number == 0:
            return [] if "free" in text else ["m"]
        case Room():
            return ["enter"] if "Press Enter" in text or "A game is on" in text else []
    return [chance.choice(("escape", "escape", "t"))] if text.strip() else []


def _contest_keys(text, sight, chance):
    """None if the errand is at an end, and no keys on a screen that is not a contest's."""
    if isinstance(sight, Result):
        return None if chance.random() < 0.5 else [chance.choice(AFTER_ATTEMPT)]
    if "Say a line" in text:
        return ["hello", "enter"]
    if "C accept" in text and chance.random() < 0.7:
        return ["c"]
    if not sight and CONTEST_LIST.match(text.lstrip()):
        return None if chance.random() < 0.25 else [chance.choice(CONTEST_KEYS)]
    return []


def chat_word(chance):
    return "zz" + "".join(chance.choices("juz", k=10))


def choose(text, likings, chance):
    lines = text.split("\n")
    at, column = next((y, m.end()) for y, line in enumerate(lines) if (m := POINTER.search(line)))
    labels = [line[column:].rstrip(" │|") for line in lines]
    rows = {
        y: liking
        for y, label in enumerate(labels)
        for pattern, liking in likings.items()
        if label and re.match(pattern, label)
    }
    if not rows:
        return None
    (y,) = chance.choices(list(rows), list(rows.values()))
    return [*["down" if y > at else "up"] * abs(y - at), "enter"]
