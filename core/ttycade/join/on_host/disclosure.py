"""All that a joined client is told of a game's past and of its chance."""

from collections.abc import Iterator

import msgpack

from ttycade.engine import seeds
from ttycade.join.messages import MAX_DRAWS, MAX_REPLAY_BYTES, MAX_REPLAY_MS, Draws
from ttycade.match.match import Match
from ttycade.replay.codec import encode_header
from ttycade.replay.records import Header

DRAWS_AHEAD = 6  # of each stream: one more bag of Tetris, or three foods of Snake
DRAWS_IN_A_MESSAGE = 2000


def may_run_on_client(match: Match) -> bool:
    """A short seed cannot be hidden. A contest's is others' secret, whatever this game is."""
    spec, seed = match.spec, match.simulation.seed
    if isinstance(seed, seeds.LongSeed):
        cost = sum(used + DRAWS_AHEAD + len(stream) for stream, used in seed.used.items())
        seed_is_safe = cost <= MAX_DRAWS
    else:
        seed_is_safe = not (match.stakes.counts or match.header.contest)
    short = match.recorder.size <= MAX_REPLAY_BYTES and match.now_ms <= MAX_REPLAY_MS
    only_keys = spec.timed and not (spec.clicks or spec.text_action)
    return seed_is_safe and short and only_keys and not spec.hidden_information


def without_secrets(replay: bytes, header: Header) -> bytes:
    """The same records, under a header that has only what running them takes."""
    (unpacker := msgpack.Unpacker()).feed(replay)
    unpacker.skip()
    seed, nobody = header.setup.seed, (None,) * len(header.names)
    setup = header.setup._replace(seed=0 if seeds.is_long(seed) else seed)
    plain = Header(
        "game", header.game, setup, header.actions, header.started, header.names, nobody, nobody
    )
    return encode_header(plain) + replay[unpacker.tell() :]


class DrawsTold:
    """How much of each stream a client has been told in one stretch."""

    def __init__(self, match: Match) -> None:
        self._seed = match.simulation.seed
        self._told: dict[str, int] = {}

    def more(self) -> Iterator[Draws]:
        """Those that the recorded game has used since, and DRAWS_AHEAD beyond them."""
        if not isinstance(seed := self._seed, seeds.LongSeed):
            return
        for stream, used in seed.used.items():
            told, self._told[stream] = self._told.get(stream, 0), used + DRAWS_AHEAD
            for start in range(told, used + DRAWS_AHEAD, DRAWS_IN_A_MESSAGE):
                stop = min(start + DRAWS_IN_A_MESSAGE, used + DRAWS_AHEAD)
                yield Draws(stream, start, tuple(seed.draws(stream, start, stop)))
