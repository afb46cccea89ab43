"""The actions, and their default keys."""

ACTIONS = {
    "left": "move",
    "right": "move",
    "cw": "turn",
    "ccw": "turn",
    "flip": "flip",
    "soft": "down",
    "hard": "drop",
    "hold": "hold",
    "wall_left": "wall",
    "wall_right": "wall",
    "floor": "floor",
    "undo": "undo",
}

WALLS = {"wall_left": ",", "wall_right": "."}
ALL_THE_WAY = {**WALLS, "floor": "f"}
ARROWS = {"left": "left", "right": "right", "soft": "down", "cw": "up"}
SOLO_KEYS = {
    **ARROWS,
    "cw": "up x",
    "ccw": "z",
    "flip": "a",
    "hard": "space",
    "hold": "c",
    **ALL_THE_WAY,
    "undo": "u",
}
CLASSIC_KEYS = {**ARROWS, "hard": "enter", **ALL_THE_WAY, "pause": "space"}
LADDER_KEYS = {
    "left": "a left",
    "right": "d right",
    "cw": "w up",
    "hard": "s down",
    **ALL_THE_WAY,
    "pause": "space",
}
LEFT_PLAYER = {
    "left": "a",
    "right": "d",
    "soft": "s",
    "cw": "w",
    "ccw": "q",
    "flip": "f",
    "hard": "space",
    "hold": "e",
    "wall_left": "z",
    "wall_right": "c",
    "floor": "x",
}
RIGHT_PLAYER = {
    **ARROWS,
    "ccw": "/",
    "flip": "l",
    "hard": "enter",
    "hold": "m",
    **WALLS,
    "floor": "n",
}
