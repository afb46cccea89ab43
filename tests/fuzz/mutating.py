"""Small changes to an input: to its bytes, or to a value in it if it is msgpack or JSON."""

import json
import math

import msgpack

from tests.support.recordings import packed

SPLINTERS = (b"\0", b"\xff", b"\n", b"\x1b", b"-1", b"9" * 30, b"=", b"/", b",", b'"', b"[")
NUMBERS = (0, 1, 2, 6, -1, 4096, 86_400_001, -(1 << 63), (1 << 64) - 1, True, 0.5, math.nan)
TEXTS = (
    "",
    "x",
    "\x1b[2J\n",
    "李" * 300,
    "forfeit",
    "release",
    "../x",
    "9999-12-31T23:59:59-23:00",
)
ANYTHING = (*NUMBERS, *TEXTS, None, b"", [], [[]], {}, {"": []})


def objects_in(data):
    """Empty unless all of it is msgpack, with an array or a map among its objects."""
    unpacker, objects, end = msgpack.Unpacker(), [], 0
    unpacker.feed(data)
    try:
        for each in unpacker:
            objects.append(each)
            end = unpacker.tell()
    except (ValueError, TypeError, msgpack.UnpackException):
        return []
    structured = any(isinstance(each, list | dict) for each in objects)
    return objects if structured and end == len(data) else []


def with_bytes_changed(rng, data, others):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(data) + 1), rng.choice(others)
        start = rng.randrange(len(other))
        patches = (b"", rng.randbytes(1), rng.choice(SPLINTERS), other[start : start + 8])
        data[at : at + rng.choice((0, 1, 1, 4))] = rng.choice(patches)
    return bytes(data)


def with_a_value_changed(rng, data):
    """It is still msgpack or JSON, and so gets past the decoder. None if it was neither."""
    if objects := objects_in(data):
        return packed(*_changed(rng, objects))
    try:
        objects = _changed(rng, objects_in(packed(json.loads(data))) or [{}])
        return json.dumps(objects[0], default=repr).encode()
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return None


def _changed(rng, objects):
    places = list(_places(objects))
    holder, key = rng.choice(places)
    value, values = holder[key], [each[at] for each, at in places]
    if (chance := rng.random()) < 0.1:
        del holder[key]
    elif chance < 0.2 and isinstance(holder, list):
        holder.insert(rng.randrange(len(holder) + 1), value)
    elif chance < 0.3:
        holder[key] = rng.choice(ANYTHING)
    elif isinstance(value, bytes):
        holder[key] = with_a_value_changed(rng, value) or rng.choice(SPLINTERS)
    elif type(value) is int:
        holder[key] = rng.choice((rng.choice(NUMBERS), value // 2, value ^ 1, value % 9999 * 10))
    elif type(value) is float:
        holder[key] = rng.choice((*NUMBERS, math.inf, value * 1000, -value))
    else:
        alike = [each for each in rng.choice((values, ANYTHING)) if type(each) is type(value)]
        holder[key] = msgpack.unpackb(msgpack.packb(rng.choice(alike or ANYTHING)))
    return objects


def _places(holder):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], list | dict):
            yield from _places(holder[key])
