"""What the runs should reach, by its name in their tallies."""

from tests.simulator.run import scene_event
from tests.simulator.wire import CHEATS
from ttycade.runtime.scene import Scene

CHEATING = (*CHEATS, "download refused", "knocks at a private room", "resumes by a replay's id")
JUDGED = (
    *("bytes searched for seeds", "draws", "replays viewed"),
    *("listed times", "listed times of cheats", "stretches run by a client"),
    *("joined games continued", "listed after an interruption", "daily games whose clock ran on"),
    *("seats", "returns to a game", "returns between games", "returns of guests"),
    *("series across a drop", "places shown", "wins that must be listed", "wins on a full disk"),
    *("rated matches", "wins of matches on a full disk", "counted games whose replay has gone"),
    *("attempts at a daily", "attempts at a challenge", "attempts at a cup", "rated challenges"),
    *("attempts cut off by the close", "entries downloaded after the close"),
    *("entries watched before the close", "entries that must be listed"),
    *("open challenges kept from an outsider", "values kept from an entrant"),
    "private news kept from an outsider",
    *("ratings read again", "rebuilds"),
    *("private games kept from an outsider", "private chat kept from an outsider"),
)
CHEATS_AND_CHECKS = {f"cheat: {each}" for each in CHEATING} | {f"judged: {each}" for each in JUDGED}
FAULTS_AND_GAMES = {"daily games", "finished tetris two", "games of more than two", "clicks"}
FAULTS_AND_GAMES |= {"over a slow link", "ended on a full disk", "days pass"}
FAULTS_AND_GAMES |= {"games of teams", "games of two who signed in"}


def screens():
    """Those of the host and the local program that have been loaded."""
    return {scene_event(kind) for kind in _kinds_of(Scene) if "on_client" not in kind.__module__}


def _kinds_of(scene):
    """Those that are shown, and are not only a base for others."""
    kinds = [kind for kind in scene.__subclasses__() if kind.__module__.startswith("ttycade.")]
    return [each for kind in kinds for each in _kinds_of(kind)] or [scene]
