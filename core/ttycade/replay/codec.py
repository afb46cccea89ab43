"""Records to bytes and back.

No record ends in a zero byte. So the zeros that a crash can leave at the end of a file are never
mistaken for part of one.
"""

import re
from collections.abc import Callable
from datetime import date, datetime
from typing import Any

import msgpack

from ttycade.engine import seeds
from ttycade.engine.game import EDGES, Edge, InputValue
from ttycade.engine.inputs import is_cell, is_text
from ttycade.engine.options import MAX_TEXT, Setup
from ttycade.engine.simulation import MAX_GAME_MS
from ttycade.engine.spec import MAX_SEATS
from ttycade.errors import quoted
from ttycade.replay.records import (
    EVERYBODY,
    FORMAT,
    MAX_FILE_BYTES,
    VERSION,
    Header,
    Mark,
    Replay,
    ReplayError,
    contest_in,
)

MAX_ITEMS = 256  # in any array or map: actions, options, the fields of a later version
REPLAY_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
KNOWN_MARKS = frozenset(
    ("check", "pause", "resume", "quit", "unranked", "stop", "forfeit", "end", "facts")
) | {"interruption", "rewound", "away", "awaited"}
_NUMBERS = {"rewound": r"[0-9]{1,8}", "awaited": r"[0-9]{1,8} [0-9]{1,8} [0-9]{1,8}"}
_SIGNATURE = msgpack.packb("format") + msgpack.packb(FORMAT)
_UNREADABLE = (ValueError, TypeError, msgpack.UnpackException)


def encode_header(header: Header) -> bytes:
    return msgpack.packb(
        {
            "format": FORMAT,
            "version": header.version,
            "game": header.game,
            "rules": header.setup.rules_version,
            "seed": seeds.written(header.setup.seed),
            "players": header.setup.players,
            "options": dict(header.setup.options),
            "actions": header.actions,
            "names": header.names,
            "accounts": header.accounts,
            "bots": header.bots,
            "unranked": header.unranked,
            "daily": header.daily,
            "started": header.started.isoformat(),
            "id": header.id,
        }
        | ({"contest": header.contest} if header.contest else {})
        | ({"values": True} if header.has_values else {})
        | ({"audience": header.audience} if header.audience is not None else {})
        | ({"keyboards": header.keyboards} if header.keyboards else {})
    )


def encode_input(
    delta_ms: int, seat: int, action_index: int, edge: Edge, value: InputValue | None = None
) -> bytes:
    record = (delta_ms, seat, action_index + 1, EDGES.index(edge))
    if value is not None:  # it is not last, because a cell may end in a zero
        return msgpack.packb((*record[:2], value, record[2]))
    return msgpack.packb(record[:3] if edge == "tap" else record)


def encode_mark(delta_ms: int, name: str, text: str = "") -> bytes:
    return msgpack.packb((delta_ms, name, text) if text else (delta_ms, name))


def decode(data: bytes) -> Replay:
    """Read as many whole records as there are. Raises ReplayError for anything but a torn end."""
    if not data:
        raise ReplayError("it is empty: nothing was recorded in it")
    if len(data) > MAX_FILE_BYTES:
        raise too_large()
    unpacker = msgpack.Unpacker(
        use_list=False,
        max_buffer_size=MAX_FILE_BYTES,
        max_str_len=4 * MAX_TEXT,
        max_bin_len=MAX_TEXT,
        max_ext_len=MAX_TEXT,
        max_array_len=MAX_ITEMS,
        max_map_len=MAX_ITEMS,
    )
    unpacker.feed(data.rstrip(b"\0"))
    try:
        fields = next(unpacker, None)
    except _UNREADABLE:
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        if looks_like_replay(data):
            raise ReplayError("it is damaged: its header is cut short or unreadable")
        raise ReplayError("it is not a ttycade replay")
    replay = Replay(_header(fields), whole_bytes=unpacker.tell())
    try:
        _read_records(unpacker, replay)
    except ReplayError:
        raise
    except (*_UNREADABLE, LookupError, OverflowError):
        raise ReplayError(f"it is damaged: a bad record at byte {replay.whole_bytes}") from None
    if replay.status == "finished" and data[replay.whole_bytes :].strip(b"\0"):
        raise ReplayError("it is damaged: something follows the end of the game")
    if replay.status != "finished" and replay.whole_bytes < len(data):
        replay.status = "torn"
    return replay


def looks_like_replay(start: bytes) -> bool:
    return _SIGNATURE in start[:64]


def too_large() -> ReplayError:
    return ReplayError(f"it is past the limit of {MAX_FILE_BYTES >> 20} MiB a file")


def _read_records(unpacker: "msgpack.Unpacker", replay: Replay) -> None:
    codes: dict[tuple[int, ...], int] = {}
    for code, (seat, action, edge) in enumerate(replay.meanings):
        number = replay.header.actions.index(action) + 1
        codes[seat, number, EDGES.index(edge)] = code
        codes.setdefault((seat, number), code)
    ms, has_values = 0, replay.header.has_values
    for record in unpacker:
        if type(record) is not tuple or type(record[0]) is not int or record[0] < 0:
            raise ValueError(record)
        ms += record[0]
        if ms > MAX_GAME_MS:
            raise ReplayError("it is past the limit of 24 hours of game time")
        if type(record[1]) is not str:
            if has_values and type(record[2]) is not int:
                _, seat, value, number = record
                replay.values[len(replay.times)], record = _value(value), (0, seat, number)
            replay.codes.append(codes[record[1:]])
            replay.times.append(ms)
        elif record[1] in KNOWN_MARKS:
            replay.marks.append(_mark(len(replay.times), ms, *record[1:3]))
        replay.end_ms, replay.whole_bytes = ms, unpacker.tell()
        if record[1] == "end":
            replay.status = "finished"
            return


def _value(value: Any) -> InputValue:
    if isinstance(value, str) and is_text(value):
        return value
    if isinstance(value, tuple) and is_cell(value):
        return value
    raise ValueError(value)


def _mark(inputs: int, ms: int, name: str, text: object = "") -> Mark:
    if not isinstance(text, str) or (name in ("resume", "away") and not _is_time(text)):
        raise ValueError(text)
    if name in _NUMBERS and not re.fullmatch(_NUMBERS[name], text):
        raise ValueError(text)
    return Mark(inputs, ms, name, text)


def _header(fields: dict[str, Any]) -> Header:
    def field(name: str, valid: Callable[[Any], object]) -> Any:
        try:
            if valid(fields.get(name)):
                return fields.get(name)
        except (TypeError, ValueError, AttributeError):
            pass
        raise ReplayError(f"it is damaged: its header's {name} is {quoted(fields.get(name))}")

    def by_seat(name: str, kind: Any) -> Any:
        return field(name, lambda v: _all_are(v, kind) and len(v) == players)

    def are_groups_of_seats(groups: Any) -> bool:
        if groups is None:
            return True
        seats = [seat for group in groups for seat in group]
        return _all_are(groups, tuple) and all(type(n) is int and 0 <= n < players for n in seats)

    if (version := field("version", lambda v: type(v) is int and v >= 1)) > VERSION:
        raise ReplayError(f"it is from a newer ttycade (format version {version}): upgrade")
    players = field("players", lambda v: type(v) is int and 1 <= v <= MAX_SEATS)
    field("daily", lambda v: v is None or date.fromisoformat(v))
    field("contest", lambda v: v is None or REPLAY_ID.fullmatch(v))
    return Header(
        id=field("id", REPLAY_ID.fullmatch),
        game=field("game", lambda v: isinstance(v, str)),
        setup=Setup(
            seed=int(field("seed", lambda v: type(v) is int or seeds.checked_seed(v))),
            players=players,
            options=field("options", lambda v: isinstance(v.get("mode", 0), str)),
            rules_version=field("rules", lambda v: type(v) is int and v >= 1),
        ),
        actions=field("actions", lambda v: _all_are(v, str)),
        started=datetime.fromisoformat(field("started", _is_time)),
        names=by_seat("names", str),
        accounts=by_seat("accounts", str | None),
        bots=by_seat("bots", str | None),
        unranked=field("unranked", lambda v: isinstance(v, str | None)),
        contest=contest_in(fields),
        has_values=version > 1 and bool(field("values", lambda v: isinstance(v, bool | None))),
        audience=field("audience", lambda v: v in (None, EVERYBODY) or _all_are(v, str)),
        keyboards=field("keyboards", are_groups_of_seats) or (),
    )


def _all_are(values: object, kind: Any) -> bool:
    return isinstance(values, tuple) and all(isinstance(value, kind) for value in values)


def _is_time(text: str) -> bool:
    """With an offset, and far enough from the calendar's ends that sums cannot overflow."""
    moment = datetime.fromisoformat(text)
    return moment.tzinfo is not None and 1900 < moment.year < 9000
