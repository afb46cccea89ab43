"""Each parser of outside input, as a function of bytes, with samples to start from.

A target may return or raise one of CLEAR_ERRORS. Anything else is a bug.
"""

import json
import tempfile
from pathlib import Path
from unittest.mock import patch

import click

from tests.fuzz import joining, stored
from tests.support.programs import ROOT
from tests.support.recordings import GAMES, mashed, packed, record, with_header
from ttycade import contests, ranking
from ttycade.cli.admin import _round
from ttycade.config import brought, editing, reading
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade.errors import UserError
from ttycade.export import svg
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.style import Style
from ttycade.graphics.text import printable
from ttycade.host.ssh import authorized_keys
from ttycade.join.on_client import ssh_command
from ttycade.remote import commands
from ttycade.replay import codec, describing, playback, script
from ttycade.replay.timeline import Timeline, survey
from ttycade.store import records
from ttycade.terminal.decoder import MAX_SEQUENCE, KeyDecoder
from ttycade.terminal.keys import Key, Mouse, Paste
from ttycade.widgets.line_editor import LineEditor, SecretEditor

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


def typing(data):
    """Into a line of text and a password. Whatever was typed is then tried as a name."""
    decoder, editors = KeyDecoder(), (LineEditor(30, "Ann's"), SecretEditor(30))
    events = decoder.feed(data) + decoder.give_up()
    for editor in editors:
        for event in events:
            if isinstance(event, Key):
                editor.press(event)
            elif isinstance(event, Paste):
                editor.paste(event.text)
            assert 0 <= editor.cursor <= len(editor.text) <= editor.limit
        editor.draw(Canvas(1 + len(data) % 20, 1), Style())
        assert not any(char < " " or "\x7f" <= char < "\xa0" for char in editor.text)
    name = records.checked_name(editors[0].text)
    assert printable(name) == name


def replay(data):
    found = codec.decode(data)
    spec = {MINES.id: MINES, WORDS.id: WORDS}.get(found.header.game)
    playback.opening(found.header, spec := spec or catalog.for_replay(found.header.game))
    if found.end_ms <= LONGEST_PLAYED_MS:
        simulation = playback.play(found, spec)
        ranking.stakes(spec, found.header, simulation.setup, found.unranked())
        ranking.status_of(found.header, simulation.outcome is not None, found.marks)
        found.clock_marks()
        json.dumps(describing.as_json(found, simulation))
        "".join(describing.as_lines(found, simulation)).encode()
        timeline = Timeline(survey(found, spec))
        svg.still(timeline, (80, 24), timeline.end_ms).encode()
        assert timeline.simulation.hash() == simulation.hash()


def scripts(data):
    spec = (catalog.find("tetris"), MINES, WORDS)[(b"open" in data) or 2 * (b"word" in data)]
    for item in script.parse(data, spec, 3).inputs:
        assert item.ms >= 0 and item.seat in (0, 1, 2)
        assert isinstance(item, script.Forfeit) or item.action in spec.actions


def options(data):
    """A line with the game and the number of players, then a line for each option."""
    first, *lines = data.decode(errors="surrogateescape").split("\n")
    spec = catalog.find(first[:-1])
    given = dict(line.partition("=")[::2] for line in lines)
    players = "123456".find(first[-1]) + 1
    simulation = Simulation(spec, resolve(spec, len(data), players, given))
    for number, action in enumerate(spec.actions):
        simulation.apply(number * 100, 0, action)
    json.dumps(simulation.result())


def settings(data):
    """The file is read, and then a setting is changed in it."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "config.toml")).write_bytes(data)
        loaded = reading.load(path)
        for account in (None, *loaded.players):
            for spec in catalog.games():
                loaded.settings(account).layouts(spec)
        editing.save(path, "ann", {("games", "tetris", "das"): 90})
        loaded.players.setdefault("ann", {})["games", "tetris", "das"] = 90
        assert reading.load(path) == loaded


def brought_settings(data):
    """Nothing is refused: what cannot be used is left out."""
    found = brought.from_environment({brought.VARIABLE: data.decode(errors="surrogateescape")})
    own = {("games", "tetris", "keys", "solo", "hold"): ("v",)}
    layered = brought.layered({("games", "snake", "keys", "solo", "up"): ("i",)}, found, own)
    assert not reading.clash_in(layered) and own.items() <= layered.values.items()
    for spec in catalog.games():
        layered.layouts(spec)
    if not found:
        raise UserError("nothing was brought")


def remote(data):
    command, parameters = commands.parse(data.decode(errors="replace"))
    if isinstance(command, commands.Draws):
        command.screens()(**parameters)


def destination(data):
    """ssh is not run."""
    text = data.decode(errors="surrogateescape")
    with patch.object(ssh_command, "_settings", return_value=({}, [])):
        *options, dashes, host = ssh_command.SshCommand.to(text, None, ["true"]).drawing([])
    assert dashes == "--" and 0 < int(options[options.index("-p") + 1]) < 1 << 16
    assert len(host) <= len(text)


def cup_round(data):
    spec, given = _round(data.decode(errors="surrogateescape"))
    contests.new("cup-0-1", "cup", spec, given, 0, 1).game_text.encode()


def invitations(data):
    authorized_keys.is_key_file(data)
    found = authorized_keys.parse(data)
    added = {authorized_keys.key_text(ADDED): [KEY.decode()]}
    if lines := found.lines_for(offer := authorized_keys.Offer(ADDED), "ann", added):
        lines.validate(ADDED, "", "192.0.2.7")
    else:
        found.why_none(offer, added)
    for line in found.lines:
        for authority in (None, line.key):
            offer = authorized_keys.Offer(line.key, authority, ["ann", "a"])
            if lines := found.lines_for(offer, "ann"):
                lines.validate(line.key, "", "192.0.2.7", offer.principals, ca=bool(authority))


KEY = b"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
ADDED = authorized_keys.parse(KEY[:-1] + b"B").lines[0].key
"""A key that a member has added, with KEY."""
MARKS = (
    *([1, "pause"], [0, "interruption"], [0, "rewound", "40"], [0, "awaited", "50 60 2"]),
    *([0, "away", "2030-01-02T03:04:05+00:00"], [0, "resume", "2030-01-02T03:04:09+00:00"]),
    *([0, "unranked", "why"], [5, "quit"]),
)
SAMPLES = {
    stored.result_file: stored.RESULT_FILES,
    stored.contest_file: stored.CONTEST_FILES,
    joining.to_host: joining.TO_HOST,
    joining.to_client: joining.TO_CLIENT,
    invitations: [
        b'from="192.0.2.0/24,!*.9",expiry-time="20300102Z",command="scores \\"x\\"" '
        + KEY
        + b" Jos\xc3\xa9\n",
        b'restrict,no-pty,environment="A=b",tunnel="1",permitlisten="80" ' + KEY + b"\r\n# end",
        (KEY.decode() + " ann").encode("utf-16"),
        b'cert-authority,principals="a,b",permitopen="h:80" ' + KEY + b"\n@revoked " + KEY,
    ],
    keys: [
        b"a\x1b[A\x1bOB\x1b[[A\x1b[97:65;2:3;65u\x1b[15~\xc3\xa9\x1b",
        b"\x1b[200~text\x1b[201~\x1b[?31u\x1b[<0;3;4M\x1b[Mabc\x1b[I",
        b"\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1bP>|x\x07\x1b[57399;129u\x1b[2$",
        b"\x1b[<64;1;1M\x1b[<18;400;150M\x1b[<0;3;4m\x1b[M !!\x1b[0n\x1b[3;2R\x1b[?62;4c",
        b"\x1b[1092::97;5u\x1b[57441;2:1u\x1b[27;5;97~\x1b[1;6:2D\x1b[0;;26446u",
    ],
    typing: [
        "Zoe\u0308 李\x1b[D\x1b[D\x7f\x01\x0b\x19\x05\x17\x19".encode(),
        "\x1b[200~a 👩\u200d💻 🇫🇷\nنی\u200cم\x1b[201~\x1bb\x1bd\x1b[3~\x1bf\x15\x19".encode(),
        b"Host\x1b[1;5D\x1b[1;5C\x1b\x7f\x19\x19\x1b[97;;97u",
    ],
    replay: [
        record("tetris", [(5, 0, "hard")], seed=1 << 100, mode="sprint") + packed(*MARKS),
        with_header(record("2048", [(5, 0, "up")], seed=1 << 64), contest="daily-2048-2030-01-02"),
        with_header(
            record("snake", until_ms=4000, players=4, mode="arena", team="1,1,2,2"),
            accounts=["ann", "bob", None, "di"],
            audience=["ann", "bob"],
            keyboards=[[0, 1]],
        ),
        record("2048", [(5, 0, "up")]) + packed([0, "facts", '[{"score":4}]']),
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
        b'\xef\xbb\xbfms,seat,action\r\n"10",0,\tCW # turn\r\n',
        b"5 0 hold = null # none\n# forfeit: 9 1\n",
        "5 0 hold\n".encode("utf-16"),
        b"5 0 open = [3, 4]\n",
        b'9 1 word = "frog" # a note\n',
        b"\nAction;Note;MS;Seat;Edge\nleft;#N/A;10.0;0;press\n;;;;\n",
    ],
    options: [
        b"tetris1\nboard=####..####/#####.####\nqueue=TIO\nplace=1,4,3\nlevel=3\ngoal=2",
        b"tetris2\nmode=classic\ndifficulty=hard\ndas=0,90\narr=0\nsdf=1000",
        b"tetris4\nteam=1,1,2,2\nqueue=tio\ngarbage=0,2,0,4\nattack=50",
        b"tetris1\nmode=puzzle\npuzzle=o-tuck",
        b"snake5\nmode=arena\nteam=1,0,2,2,1\nspeed=50",
        b"tetris2\nmode=dig\nboard=I.........\nqueue=I",
        b"snake1\nsize=9x7\nbody=5,5/4,5/3,5\nfood=7,5\nwrap=on\ndifficulty=hard",
        b"snake2\nmode=duel\nsize=4x3\nbody=1,0/0,0\nbody2=1,2/0,2\nboost=no",
        b"20481\nboard=2,2,0/0,0,0/0,0,4\nundo=on\ngoal=8",
        b"20482\nmode=endless\nsize=8",
    ],
    settings: [
        b'version = 1\nrequire_login = False\nsound = "off"\n[host]\nidle_seconds = 60\n',
        b'[games.tetris]\ndas = 100\n[games.tetris.keys.solo]\nhard = ["x", "up"]\ncw = "k l"\n',
        '[host]\r\nchat = "off" # né\r\n'.encode("utf-16"),
        b'\xef\xbb\xbfplayers = {ann = {theme = "light"}} # caf\xe9\n',
        b'[players.Ann]\nascii = true\n[players.Ann.games.snake.keys.left]\nup = "i"\n',
    ],
    brought_settings: [
        b'{"tetris das":100,"tetris keys solo hard":["x","v"],"snake keys solo left":["i"]}',
        b'{"tetris keys left cw":"k l","tetris keys right cw":["k"],"chess depth":3}',
    ],
    destination: [b"ann@arcade.example:2200", b"[2001:db8::1]:22", b"ssh://a@b:1", b"-x"],
    cup_round: [b"2048", b"tetris --mode sprint", b"snake --mode=levels"],
    remote: [
        b"ttycade challenge al's,bob tetris --mode sprint",
        b"contest daily-tetris-2030-01-02",
        b"room The 'back room'",
        b"resume tetris-20250101-00",
        b"news --json --follow",
        b"play tetris --players 4 --set team=1,1,2,2 --bot-speed 1.5",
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
