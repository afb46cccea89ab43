"""What a game's methods must take and return.

A bad answer would fail later, inside the engine, where no line of the author's is in the
traceback. So it is refused as it is given, with the place of the method that gave it.
"""

import inspect
import json
import pickle
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ttycade.engine.game import Facts, Game, Moment, Outcome, Rules, has_beat
from ttycade.engine.spec import GameSpec
from ttycade.engine.versus import Board, SideBySide
from ttycade.errors import BrokenGameError, blaming, place_of, quoted

_OF_BOTH = {"facts": "", "due_ms": "", "moment": "", "milestone": ""}
_OF_A_BOARD = _OF_BOTH | {"apply": "now_ms, action, edge", "figures": "now_ms"}
_OF_A_GAME = _OF_BOTH | {
    "apply": "now_ms, seat, action, edge",
    "figures": "seat, now_ms",
    "outcome": "",
    "panes": "",
}


def takes(function: object, parameters: str) -> bool:
    """Whether it can be called with these, which have commas between them."""
    count = len(parameters.split())
    if inspect.ismethod(function):
        return _method_takes(function.__func__, count + 1)
    return callable(function) and _takes(function, count)


def _takes(function: Callable[..., object], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # a built-in may have no signature
        pass
    return True


_method_takes = lru_cache(maxsize=256)(_takes)  # every game that starts asks


def method_place(game: object, name: str) -> str:
    """Of the method as the author wrote it: in the game, or else in its boards."""
    owners = [game, *_boards(game)]
    names = name, "__init__", "apply"
    places = (place_of(getattr(type(owner), each, None)) for each in names for owner in owners)
    return next(filter(None, places), "")


def broken(spec: GameSpec, game: object, method: str, cause: str) -> BrokenGameError:
    return BrokenGameError(f"{spec.id}: {method_place(game, method)}{cause}")


def checked_game(spec: GameSpec, game: Any) -> Game:
    """What `create` returned."""
    if isinstance(game, Board) or not hasattr(game, "outcome"):
        cause = "create must return a Game, such as SideBySide([board])"
        raise BrokenGameError(f"{spec.id}: {spec.place('create')}{cause}, not {_kind(game)}")
    if any(isinstance(board, type) for board in _boards(game)):
        cause = "SideBySide takes boards, not their class: call it"
        raise BrokenGameError(f"{spec.id}: {spec.place('create')}{cause}")
    for rules, methods in [(game, _OF_A_GAME), *((each, _OF_A_BOARD) for each in _boards(game))]:
        if getattr(type(rules), "due_ms", None) is not Rules.due_ms:
            methods = methods | {"fire": "now_ms"}
        elif has_beat(rules):
            methods = methods | {"tick": "now_ms"}
        if spec.clicks or spec.text_action:
            methods = methods | {"apply": f"{methods['apply']}, value=None"}
        for name, parameters in methods.items():
            if not callable(method := getattr(rules, name, None)):
                cause = f"the engine calls {name}(), so it cannot be {quoted(method)}: rename that"
                raise broken(spec, rules, name, cause)
            if not takes(method, parameters):
                wanted = f"self, {parameters}".rstrip(", ")
                raise broken(spec, rules, name, f"{name} must take ({wanted})")
    return game  # type: ignore[no-any-return]


def bad_timer(spec: GameSpec, game: Game, due_ms: object) -> BrokenGameError:
    cause = f"due_ms() gave {quoted(due_ms)}: use whole milliseconds, and divide with //"
    return broken(spec, game, "due_ms", cause)


def check_outcome(spec: GameSpec, game: Game, outcome: object, players: int) -> None:
    if not isinstance(outcome, Outcome):
        cause = f"outcome() gave {quoted(outcome)}: return None until the end, and then an Outcome"
    elif outcome.winner not in (None, *range(players)):
        cause = f"the winner of {outcome} is no seat: seats count from 0"
    elif len(outcome.places) not in (0, players) or 0 in outcome.places:
        cause = f"each seat needs a place, from 1, in {outcome}"
    else:
        return
    raise broken(spec, game, "outcome", cause)


def facts_of(spec: GameSpec, game: Game, players: int) -> Sequence[Facts]:
    facts: object = game.facts()
    if not isinstance(facts, list | tuple):
        cause = f"a Game's facts() gives a list, with a dict for each seat, not {_kind(facts)}"
    elif len(facts) != players:
        cause = f"there are facts for {len(facts)} seats, and setup.players is {players}"
        if isinstance(game, SideBySide):
            raise BrokenGameError(f"{spec.id}: {spec.place('create')}{cause}: make a board each")
    elif not all(isinstance(seat, dict) and isinstance(seat.get("score"), int) for seat in facts):
        cause = f"each seat's facts are a dict with an int score, not {quoted(facts[0], 60)}"
    else:
        return facts
    raise broken(spec, game, "facts", cause)


def bad_fact(spec: GameSpec, game: Game) -> BrokenGameError:
    """Names the first that is not plain JSON."""
    cause = "facts must be JSON values, with no floats"
    for name, value in (item for seat in game.facts() for item in seat.items()):
        try:
            json.loads(json.dumps({name: value}, sort_keys=True), parse_float=int)
        except (TypeError, ValueError):
            return broken(spec, game, "facts", f"{cause}, but {name} is {quoted(value, 60)}")
    return broken(spec, game, "facts", cause)


def bad_state(spec: GameSpec, game: Game, error: Exception) -> BrokenGameError:
    """Names the first attribute that does not pickle."""
    for rules in (*_boards(game), game):
        for name, value in vars(rules).items():
            try:
                pickle.dumps(value)
            except Exception:
                cause = f"a game's state must pickle, and self.{name} does not ({error})"
                return broken(spec, rules, "__init__", cause)
    return broken(spec, game, "__init__", f"a game's state must pickle ({error})")


def figures_of(spec: GameSpec, game: Game, seat: int, now_ms: int) -> dict[str, str]:
    with blaming(spec.id):
        figures: object = game.figures(seat, now_ms)
    if not isinstance(figures, Mapping):
        cause = f'figures() gives a dict, like {{"Lives": "3"}}, not {quoted(figures)}'
        raise broken(spec, game, "figures", cause)
    return dict(figures)


def moment_of(spec: GameSpec, game: Game) -> Moment | None:
    with blaming(spec.id):
        moment = game.moment()
    if moment and not isinstance(moment, Moment):
        raise bad_moment(spec, game, moment)
    return moment


def milestone_of(spec: GameSpec, game: Game) -> str | None:
    with blaming(spec.id):
        headline = game.milestone()
    if headline and not isinstance(headline, str):
        cause = f"milestone() gives a headline or None, not {quoted(headline)}"
        raise broken(spec, game, "milestone", cause)
    return headline


def bad_moment(spec: GameSpec, game: Game, moment: object) -> BrokenGameError:
    advice = 'use Moment(now_ms, kind), where the kind is "step", "score" or "highlight"'
    return broken(spec, game, "moment", f"{quoted(moment, 80)} is a bad Moment: {advice}")


def panes_of(spec: GameSpec, game: Game) -> Sequence[object]:
    panes: object = game.panes()
    if not isinstance(panes, Sequence) or not panes:
        cause = f"panes() gives a list of what is drawn side by side, not {quoted(panes)}"
        raise broken(spec, game, "panes", cause)
    return panes


def size_of(spec: GameSpec, pane: object) -> tuple[int, int]:
    size: object = spec.size(pane)
    if isinstance(size, Sequence) and len(size) == 2 and all(isinstance(n, int) for n in size):
        return size[0], size[1]
    cause = f"size gave {quoted(size)}: use (columns, rows), in whole numbers"
    raise BrokenGameError(f"{spec.id}: {place_of(spec.size) or spec.place('size')}{cause}")


def _boards(game: object) -> Sequence[Any]:
    return getattr(game, "boards", ()) if isinstance(game, SideBySide) else ()


def _kind(value: object) -> str:
    return "None" if value is None else f"a {type(value).__name__}"
