"""Each parser of outside input, as a function of bytes, with samples to start from.

A target may return or raise one of CLEAR_ERRORS. Anything else is a bug.
"""

import json

import click

from tests.fuzz import joining
from tests.support.programs import ROOT
from tests.support.recordings import GAMES, mashed, packed, record
from ttycade.command_options import checked_game
from ttycade.config import reading
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade.errors import UserError
from ttycade.export import svg
from ttycade.host.ssh import authorized_keys
from ttycade.remote import commands
from ttycade.replay import codec, describing, playback, script
from ttycade.replay.timeline import Timeline, survey
from ttycade.terminal.decoder import MAX_SEQUENCE, KeyDecoder
from ttycade.terminal.keys import Mouse

CLEAR_ERRORS = (UserError, click.UsageError)
MINES, WORDS = (
    catalog.from_file(ROOT / "docs/examples" / name) for name in ("minesweeper.py", "word_duel.py")
)
LONGEST_PLAYED_MS = 60_000  # a snake may rightly circle for a day, which would look like a hang


def keys(data):
    whole, split = KeyDecoder(), KeyDecoder()
    whole.releases = split.releases = len(data) % 2 == 1
    events = whole.feed(data) + whole.give_up()
    pieces = [event for byte in data for event in split.feed(bytes([byte]))] + split.give_up()
    assert events == pieces or len(data) > MAX_SEQUENCE
    assert all(min(event.x, event.y) >= 0 for event in events if isinstance(event, Mouse))


def replay(data):
    found = codec.decode(data)
    spec = {MINES.id: MINES, WORDS.id: WORDS}.get(found.header.game)
    playback.opening(found.header, spec := spec or catalog.for_replay(found.header.game))
    if found.end_ms <= LONGEST_PLAYED_MS:
        simulation = playback.play(found, spec)
        json.dumps(describing.as_json(found, simulation))
        "".join(describing.as_lines(found, simulation)).encode()
        timeline = Timeline(survey(found, spec))
        svg.still(timeline, (80, 24), timeline.end_ms).encode()
        assert timeline.simulation.hash() == simulation.hash()


def scripts(data):
    spec = catalog.find("tetris")
    for item in script.parse(data, spec, 2).inputs:
        assert item.ms >= 0 and item.seat in (0, 1) and item.action in spec.actions


def options(data):
    """A line with the game and the number of players, then a line for each option."""
    first, *lines = data.decode(errors="surrogateescape").split("\n")
    spec = catalog.find(first[:-1])
    given = dict(line.partition("=")[::2] for line in lines)
    simulation = Simulation(spec, resolve(spec, len(data), 1 + first.endswith("2"), given))
    for number, action in enumerate(spec.actions):
        simulation.apply(number * 100, 0, action)
    json.dumps(simulation.result())


def settings(data):
    loaded = reading.parse_text(data.decode(errors="surrogateescape"))
    for account in (None, *loaded.players):
        for spec in catalog.games():
            loaded.settings(account).layouts(spec)


def remote(data):
    command, parameters = commands.parse(data.decode(errors="replace"))
    if command.name == "play":
        checked_game(**parameters)


def invitations(data):
    found = authorized_keys.parse(data)
    for line in found.lines:
        for authority in (None, line.key):
            offer = authorized_keys.Offer(line.key, authority, ["ann", "a"])
            if lines := found.lines_for(offer, "ann"):
                lines.validate(line.key, "", "192.0.2.7", offer.principals, ca=bool(authority))


KEY = b"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
SAMPLES = {
    joining.to_host: joining.TO_HOST,
    joining.to_client: joining.TO_CLIENT,
    invitations: [
        b'from="192.0.2.0/24,!*.9",expiry-time="20300102Z",command="scores \\"x\\"" '
        + KEY
        + b" Jos\xc3\xa9\n",
        b'cert-authority,principals="a,b",permitopen="h:80" ' + KEY + b"\n@revoked " + KEY,
    ],
    keys: [
        b"a\x1b[A\x1bOB\x1b[[A\x1b[97:65;2:3;65u\x1b[15~\xc3\xa9\x1b",
        b"\x1b[200~text\x1b[201~\x1b[?31u\x1b[<0;3;4M\x1b[Mabc\x1b[I",
        b"\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1bP>|x\x07\x1b[57399;129u\x1b[2$",
        b"\x1b[<64;1;1M\x1b[<18;400;150M\x1b[<0;3;4m\x1b[M !!\x1b[0n\x1b[3;2R\x1b[?62;4c",
        b"\x1b[1092::97;5u\x1b[57441;2:1u\x1b[27;5;97~\x1b[1;6:2D\x1b[0;;26446u",
    ],
    replay: [
        *(mashed(game, 6, players=players) for game in GAMES for players in (1, 2)),
        record("2048", [(5, 2, "left")], players=4) + packed([1, "forfeit", "1"]),
        record("snake", [(5, 5, "up")], players=6) + packed([1, "forfeit", "4"], [300, 4, 1]),
        record(MINES, [(5, 0, "open", "tap", (3, 0))]),
        record(WORDS, [(5, 0, "word", "tap", "frog")], players=2),
        record("snake", until_ms=9000, players=2, mode="duel"),
        record("2048", [(5, 0, "left")], board="2,2,0/0,0,0/0,0,4"),
    ],
    scripts: [
        b"# until: 900\n0 0 left press\n50 1 hard\n",
        b'\xef\xbb\xbfms,seat,action\r\n"10";0\tCW # turn\r\n',
        b"5 0 hold = null # none\n# forfeit: 9 1\n",
        "5 0 hold\n".encode("utf-16"),
    ],
    options: [
        b"tetris1\nboard=####..####/#####.####\nqueue=TIO\nplace=1,4,3\nlevel=3\ngoal=2",
        b"tetris2\nmode=classic\ndifficulty=hard\ndas=0,90\narr=0\nsdf=1000",
        b"tetris2\nmode=dig\nboard=I.........\nqueue=I",
        b"snake1\nsize=9x7\nbody=5,5/4,5/3,5\nfood=7,5\nwrap=on\ndifficulty=hard",
        b"snake2\nmode=duel\nsize=4x3\nbody=1,0/0,0\nbody2=1,2/0,2\nboost=no",
        b"20481\nboard=2,2,0/0,0,0/0,0,4\nundo=on\ngoal=8",
        b"20482\nmode=endless\nsize=8",
    ],
    settings: [
        b'version = 1\nrequire_login = False\nsound = "off"\n[host]\nidle_seconds = 60\n',
        b'[games.tetris]\ndas = 100\n[games.tetris.keys.solo]\nhard = ["x", "up"]\ncw = "k l"\n',
        b'[players.Ann]\nascii = true\n[players.Ann.games.snake.keys.left]\nup = "i"\n',
    ],
    remote: [
        b"play tetris --mode sprint --players 2 --seed 7 --set goal=4 --bot best",
        b"play snake --set 'body=5,5/4,5' --set=size=9x9",
        b"play 2048 --daily",
        b"scores 2048 --json --limit 3",
        b'replay "tetris-20250101-00" --',
    ],
}
TARGETS = {target.__name__: target for target in SAMPLES}


def attempt(target, data):
    """Whether the input was accepted."""
    try:
        target(data)
    except CLEAR_ERRORS:
        return False
    return True
