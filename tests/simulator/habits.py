"""Which keys a random player presses. They look at the scene, or they would never get far."""

from tests.support.screens import KEYS
from ttycade.arcade.editors.settings import KeyCapture
from ttycade.arcade.menus.home_screen import HomeScreen
from ttycade.arcade.menus.welcome import Welcome
from ttycade.arcade.online.room_screen import RoomScreen
from ttycade.arcade.playing.ready import Ready
from ttycade.gameplay.controls import Controls
from ttycade.gameplay.help import Help
from ttycade.gameplay.results import Results
from ttycade.gameplay.watching import Watching
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.invitations import Invitation
from ttycade.rooms.members import Member
from ttycade.viewer.viewer import Viewer
from ttycade.widgets.chart import Chart
from ttycade.widgets.dialog import Dialog
from ttycade.widgets.listing import Listing
from ttycade.widgets.menu import Menu
from ttycade.widgets.prompt import Prompt

NAMES = ("alice", "bob", "张伟", "Zoë 🎮")
REGULAR, PASSWORD, F3 = "pat", "secret", "\x1bOR"
TEXTS = (*NAMES, "secret", "secret", "secret", "", "x" * 40, "\x1b[200~a\x1b[2Jb\x07\x1b[201~")
NOISE = (
    *(name for name in KEYS if name != "ctrl+c"),
    *"abcdfhijklmnopqrstuvwxyz0159?,.[]+-/é",
    *("\x1b", "\x1b[5~", "\x1b[6~", "\x1b[3~", "\x1b[O", "\x1b[I", "\x1b[Z", b"\xff"),
)
KITTY_ARROWS = {"up": "A", "down": "B", "right": "C", "left": "D"}
ANY_SCENE_KEYS = ("enter", "down", "up", "right", "tab", "t", "escape", "escape", "escape")
SCENE_KEYS = {
    Results: ("y", "y", "n", "n", "n", "t", "v", "v", "tab", *"mmmbcl"),
    Viewer: ("t", "t", "t", "escape", "space", "up", "left", "right", *",.[]159?mm", "end"),
    Listing: (*["enter"] * 5, "down", "down", "up", "right", "escape", "escape", *"rrmfopxc"),
    RoomScreen: (*["enter"] * 12, "escape", *"sswimm"),
    Watching: ("escape", "x", "x"),
    Chart: ("escape", "right"),
    KeyCapture: ("escape", "enter", "f2", "up", *"bgpw"),
    **dict.fromkeys((Help, Welcome, type(None)), ("escape",)),
}
LIKINGS = {"Play": 8, "Continue": 2, "End game": 4, "Accept": 8, "Load a slot": 5, "Quit": 0.1}
LIKINGS |= {"Tetris": 2, "Snake": 2, "2048": 2, "Done": 3, "Help": 0.4}
LIKINGS |= dict.fromkeys(("Open a room", "Private room", "Use this set-up"), 3)
LOBBY_LIKINGS = {Invitation: 60, HostedRoom: 30, Member: 3, str: 1}
# Each run dwells on one part of the arcade: spread evenly, a short run would go deep in none.
MOODS = {
    "anything": (),
    "records": ("Leaderboards", "Leaderboard", "Replays", "Statistics", "End game"),
    "peeking": ("Save and leave", "Replays", "Continue", "Unrank it"),
    "saves": ("Save to a slot", "Save and leave", "Load a slot", "Continue", "Restart"),
    "daily": ("Today's daily", "Restart", "Save and leave", "Leaderboard"),
    "company": ("Players", "Mode", "Second player", "Teams"),
    "contests": ("Members", "Dailies", "Contests", "Send it, and play", "End game"),
    "accounts": ("Player", "Register", "Switch player", "Log out"),
    "settings": ("Settings", "Tetris…", "2048…", "Keys…", "Left player's keys…"),
    "lobby": ("Lobby", *(f"Invite {name}" for name in NAMES)),
    "rooms": (
        "Lobby",
        "Open a room",
        "Use this set-up",
        "Free seats",
        "Add a second player",
        "Teams",
    ),
}


class Habits:
    def __init__(self, chance):
        self._chance, self._dwells_on = (
            chance,
            chance.choice([*MOODS, "lobby", "records", "company"]),
        )
        self.wants_a_regular = self._dwells_on in ("company", "rooms", "contests")
        """A member to challenge, or to sign in as the second player."""
        self.mood = "lobby" if self._dwells_on == "rooms" else self._dwells_on

    def keys(self, session):
        """They arrive together, as from a quick typist on a slow link."""
        chance, scene = self._chance, session.scene
        if chance.random() < 0.06:
            return chance.choices(NOISE, k=chance.choice((1, 1, 2, 6)))
        if session.footer and chance.random() < 0.1:
            return ["tab", chance.choice(TEXTS), chance.choice(("enter", "enter", "up", "escape"))]
        if isinstance(scene, Ready) and chance.random() < 0.3:
            return [F3]
        if isinstance(scene, HomeScreen) and chance.random() < 0.1:
            return chance.choice(
                (["n"], ["c"], ["right", "down", "enter"], ["right", "up", "enter"])
            )
        if isinstance(scene, Prompt) and "sign in" in scene._title and not scene.secret:
            return ["\x15", REGULAR, "enter"]  # Ctrl+U first empties the line
        if isinstance(scene, Ready):
            return chance.choices([*scene.seat_of_key, "tab", "escape"], k=chance.choice((1, 4)))
        if isinstance(scene, RoomScreen) and scene.room.ready and chance.random() < 0.8:
            waits = scene.room.ready & set(scene.room.seated(scene.member.id))
            return [] if waits else ["enter"]  # give the others time to come
        if isinstance(scene, Menu | Dialog):
            return self._choose(scene.choices)
        if isinstance(scene, Controls):
            return self._play(scene, session.display.releases)
        if isinstance(scene, Prompt):
            text = PASSWORD if scene.secret and chance.random() < 0.8 else chance.choice(TEXTS)
            return [text, "escape" if chance.random() < 0.1 else "enter"]
        if isinstance(scene, Listing) and scene.title.startswith("Lobby"):
            return self._browse(scene)
        return [chance.choice(SCENE_KEYS.get(type(scene), ANY_SCENE_KEYS))]

    def _browse(self, lobby):
        chance, rows = self._chance, lobby._rows
        (at,) = chance.choices(range(len(rows)), [LOBBY_LIKINGS.get(type(row), 1) for row in rows])
        last = chance.choice(["enter"] * 20 + ["i", "w", "b", "escape"])
        return [*["down"] * ((at - lobby.index) % len(rows)), last]

    def _choose(self, choices):
        chance, items = self._chance, choices.items
        keen = {"lobby": 40, "company": 8, "contests": 15}.get(self.mood, 5)
        weights = [
            LIKINGS.get(item.label, 0.7)
            * (keen if item.label in MOODS[self._dwells_on] + MOODS[self.mood] else 1)
            for item in items
        ]
        if chance.random() < 0.08:
            return ["escape"]
        (at,) = chance.choices(range(len(items)), weights)
        last = chance.choice(("left", "right")) if items[at].adjustable else "enter"
        return [*["down"] * ((at - choices.index) % len(items)), last]

    def _play(self, scene, releases):
        chance, actions = self._chance, scene.match.spec.actions
        if chance.random() < 0.3:
            return [chance.choice(("p", "p", "p", "p", "escape", *"qri?"))]
        moves = [key for key, (_, action) in scene.bindings.items() if action in actions]
        drops = [key for key, (_, action) in scene.bindings.items() if action == "hard"]
        if drops and chance.random() < 0.4:
            return [chance.choice(drops)] * 12
        keys = chance.choices(moves, k=chance.choice((1, 3, 8)))
        return [self._with_edge(key) for key in keys] if releases else keys

    def _with_edge(self, key):
        edge = self._chance.choice((1, 1, 2, 3))  # press, repeat or release, in any order
        if key in KITTY_ARROWS:
            return f"\x1b[1;1:{edge}{KITTY_ARROWS[key]}"
        text = KEYS.get(key, key)
        return f"\x1b[{ord(text)};1:{edge}u" if len(text) == 1 else key
