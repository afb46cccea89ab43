"""Every version must open whole what any released version stored.

Each folder in tests/released is a TTYCADE_HOME made by playing that version, with an
expected.json that says what is in it. They are never changed: a new format adds a folder.
v2 also has replays with clicks and text under own_games/, beside the games that made them.
v3 has contests that were open when it was made, so its own tests set the clock.
"""

import contextlib
import json
import shutil
import sqlite3
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from tests.support.data_folders import Folder, attempt, change_2048, daily, finished, left, ttycade
from tests.support.recordings import objects_of
from ttycade.config import editing, reading
from ttycade.contests import is_challenge
from ttycade.errors import UserError
from ttycade.replay.playback import load
from ttycade.runtime import replay_jobs
from ttycade.store import admin, leases, passwords, ssh_keys
from ttycade.store.index import attempts, matches, rows

RELEASES = sorted((Path(__file__).parent / "released").iterdir())
V2 = Path(__file__).parent / "released" / "v2"
from_v2 = pytest.mark.parametrize("folder", [V2], indirect=True, ids=["v2"])
V3 = V2.with_name("v3")
from_v3 = pytest.mark.parametrize("folder", [V3], indirect=True, ids=["v3"])
V3_MADE = datetime.fromisoformat("2026-11-02T13:00Z")


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def folder(request, home):
    folder = Folder(shutil.copytree(request.param, home))
    yield folder
    folder.database.close()
    assert folder.database.messages == []


@pytest.fixture
def expected(folder):
    return json.loads((folder.paths.data / "expected.json").read_text("utf-8"))


def assert_holds(rows, expected_rows):
    """A later version may add fields."""
    assert len(rows) == len(expected_rows)
    for row, wanted in zip(rows, expected_rows, strict=True):
        assert {name: row[name] for name in wanted} == wanted


def assert_games_and_scores(folder, expected):
    result = ttycade(folder.paths.data, "scores", "--json")
    assert (result.returncode, result.stderr) == (0, "")
    assert_holds(json.loads(result.stdout), expected["scores"])
    replays = sorted(each for each in folder.read(admin.replays_of) if not is_challenge(each))
    assert_holds([folder.read(rows.entry, each)._asdict() for each in replays], expected["games"])


def test_games_and_scores(folder, expected):
    assert leases.pending(folder.paths) == expected["pending"]
    assert_games_and_scores(folder, expected)


def test_each_players_best(folder, expected):
    best, kind = {}, ("game", "mode", "difficulty", "ranking", "daily", "name")
    for row in expected["scores"]:
        best.setdefault(tuple(map(row.get, kind)), row["replay"])
    rows = json.loads(ttycade(folder.paths.data, "scores", "--best", "--json").stdout)
    assert [row["replay"] for row in rows] == list(best.values())


def test_every_replay_still_gives_its_score(folder, expected):
    assert [summary.fault for summary in folder.rebuild().values() if summary.fault] == []
    assert_games_and_scores(folder, expected)


def test_it_is_migrated_to_the_schema_of_a_new_database(folder, tmp_path):
    def schema(sql):
        return sql.execute("SELECT name, sql FROM sqlite_master ORDER BY name").fetchall()

    new = Folder(tmp_path / "new")
    assert folder.read(schema) == new.read(schema), "a released step has been edited"
    new.database.close()


def test_players(folder, expected):
    found = [
        {
            **player._asdict(),
            "keys": folder.read(ssh_keys.keys_of, player.account),
            "notes": folder.players.notes(player.account),
        }
        for player in [player for player, _ in folder.admin.players()]
    ]
    assert_holds(found, expected["players"])
    for name, password in expected["passwords"].items():
        assert passwords.matches(password, folder.players.find(name).password)


def test_saved_games_go_on(folder, expected):
    folder.catch_up()
    for wanted in expected["slots"]:
        (slot,) = folder.games.slots(wanted["account"], wanted["game"])
        assert_holds([slot._asdict()], [wanted])
        assert replay_jobs.from_end(folder.paths.replay(slot.replay)).inputs == slot.inputs
    for account, replay in expected["continue"].items():
        assert folder.games.latest_unfinished(account).replay == replay
        assert replay_jobs.from_end(folder.paths.replay(replay)).unranked is None


@pytest.mark.parametrize("database", ["kept", "lost"])
async def test_the_daily_game(folder, expected, monkeypatch, database):
    account, game, day, replay = expected["daily attempt"]
    if database == "lost":
        folder.lose_database()
        folder.catch_up()
    assert folder.read(attempts.begun, f"daily-{game}-{day}", account).replay == replay
    header, seeds = replay_jobs.header_of(folder.paths.replay(replay)), []
    async with folder.store() as store:
        for days in (0, 1):
            now = datetime.fromisoformat(f"{day}T12:00Z") + timedelta(days)
            monkeypatch.setattr("ttycade.store.clock.now", now.timestamp)
            begun = await left(await daily(store, "newcomer", game))
            seeds.append(begun.recorder.header.setup.seed)
    assert seeds[0] == header.setup.seed and seeds[1] >= 2**64


async def test_listed_games_get_results_and_then_need_no_replay_or_database(folder, expected):
    await folder.upgrade()
    rivals = folder.scores.head_to_head("alice")
    folder.lose_database()
    shutil.rmtree(folder.paths.replays)
    folder.rebuild()
    assert_holds(json.loads(folder.report(None, True, 99)), expected["scores"])
    after = folder.scores.head_to_head("alice")
    assert sorted(row[2:] for row in after) == sorted(row[2:] for row in rivals)


def test_a_changed_default_takes_no_score_off(folder, expected, monkeypatch):
    change_2048(monkeypatch, goal=512)
    folder.rebuild()
    listed = json.loads(folder.report(None, True, 99))
    wanted = [
        row["replay"] for row in expected["scores"] if row["replay"] not in expected["pending"]
    ]
    assert [row["replay"] for row in listed] == wanted


def test_settings_are_read_and_survive_an_edit(folder, expected):
    limits = {name: value for name, value in expected["host"].items() if name != "rank_joined"}
    for _ in range(2):
        loaded = reading.load(folder.paths.config)
        assert (loaded.require_login, loaded.host) == (expected["require_login"], limits)
        assert loaded.warnings == []
        for account, wanted in expected["settings"].items():
            values = {".".join(place): v for place, v in loaded.settings(account).values.items()}
            assert json.loads(json.dumps(values)) == wanted
        editing.save(folder.paths.config, "newcomer", {("theme",): "light"})


@from_v2
async def test_what_a_host_keeps(folder):
    async with folder.store(hosted=True) as store:
        assert (await store.settings.load("alice")).values == {
            ("compensation",): "off",
            ("games", "tetris", "arr"): 35,
        }
        assert await store.admin.bans() == [("address", "192.0.2.0/24")]
        assert await store.players.blocked("alice") == {"dave"} == await store.players.silenced()
        assert await store.players.motd() == "Welcome back"
        assert (await store.players.find("Caroline")).account == "carol"


@from_v2
def test_places_are_kept_and_ratings_are_counted_again_once(folder, expected):
    def table():
        return [list(row) for row in folder.scores.ratings("tetris", 9)]

    assert table() == expected["ratings"], "the old ones stand until the new ones are ready"
    folder.catch_up()
    counted = table()
    assert counted != expected["ratings"] and not folder.read(matches.next_uncounted)
    assert [row[:2] + row[3:] for row in counted] == [r[:2] + r[3:] for r in expected["ratings"]]
    for _ in range(2):
        (entry,) = folder.games.page("alice", "tetris", "all", "date", 9)
        seats = zip(folder.read(matches.stored, entry.replay).seats, entry.names, strict=True)
        assert [[s.account, name, s.place] for s, name in seats] == expected["match"]["seats"]
        assert ttycade(folder.paths.data, "admin", "rebuild").returncode == 0
        assert table() == counted


@from_v2
@pytest.mark.parametrize(
    "change",
    [
        "UPDATE games SET ms = 0 WHERE players > 1",
        "INSERT INTO keys SELECT account, 'one key', 1 FROM players",
    ],
    ids=["never begun", "one key"],
)
def test_the_upgrade_stops_rating_what_should_not_have_been(folder, change):
    with contextlib.closing(sqlite3.connect(folder.paths.database)) as sql, sql:
        sql.execute(change)
    folder.rebuild()
    assert folder.scores.ratings("tetris", 9) == []
    assert len(folder.scores.head_to_head("alice")) == 3


def assert_inspects_as(home, expected_path, path, *options):
    result = ttycade(home, "inspect", str(path), "--json", *options)
    assert (result.returncode, result.stderr) == (0, "")
    assert objects_of(path.read_bytes())[0]["version"] == 2
    assert_holds([json.loads(result.stdout)], [json.loads(expected_path.read_text("utf-8"))])


def test_a_match_of_four_that_went_on_after_a_forfeit(home):
    (path,) = V2.glob("replays/tetris-*")
    assert_inspects_as(home, V2 / "match.json", path)
    replay = load(path)
    (forfeit,) = (mark for mark in replay.marks if mark.name == "forfeit")
    assert forfeit.text == "2" and 0 < forfeit.inputs < len(replay.times)


@pytest.mark.parametrize("name", ["minesweeper", "word_duel"])
def test_inputs_with_values(name, home):
    game = V2 / "own_games" / f"{name}.py"
    expected, path = game.with_suffix(".json"), game.with_suffix(".replay")
    assert_inspects_as(home, expected, path, "--game", str(game))


@pytest.mark.parametrize("fault", ["forfeited before it began", "gone"])
def test_a_rating_rescued_from_a_damaged_database_needs_a_rated_match(home, fault):
    folder = Folder(shutil.copytree(V2, home))
    for path in folder.paths.replays.glob("tetris-*"):
        path.unlink()
    if fault != "gone":
        folder.record("alice", "bob", game="tetris", moves=0, end=lambda game: game.forfeit(1))
    folder.damage("seats")
    folder.catch_up()
    folder.database.close()
    assert "set aside" in folder.database.messages[0]
    assert folder.scores.ratings("tetris", 9) == []


@pytest.fixture
def days_after_v3(monkeypatch):
    def set_clock(days):
        monkeypatch.setattr("ttycade.store.clock.now", (V3_MADE + timedelta(days)).timestamp)

    set_clock(0)
    return set_clock


async def standings(store, contest_id, account="carol"):
    table = await store.contests.table(await store.contests.find(contest_id, account), account)
    return [(row.name, table.value_text(row), row.points) for row in table.rows]


async def ratings(store, game):
    return {row.name: row.rating for row in await store.scores.ratings(game, 9)}


@from_v3
@pytest.mark.parametrize("database", ["kept", "lost"])
async def test_contests_ratings_and_head_to_head(folder, days_after_v3, database):
    if database == "lost":
        folder.lose_database()
    folder.rebuild()
    async with folder.store(hosted=True) as store:
        assert await standings(store, "daily-2048-2026-10-31") == [
            ("alice", "128", 100),
            ("bob", "48", 100 * 48 / 128),
        ]
        assert await standings(store, "challenge-3a0e54290d") == [
            ("bob", "148", 0),
            ("alice", "20", 0),
            ("dave", "declined", 0),
        ]
        assert await standings(store, "cup-e3ed280da0-1") == [("carol", "56", 100)]
        rounds = await store.contests.rounds("cup-e3ed280da0")
        assert [(each.name, each.game_text) for each in rounds] == [
            ("Autumn cup, round 1", "2048 standard"),
            ("Autumn cup, round 2", "Tetris sprint"),
        ]
        trophies = await store.contests.trophies(["alice", "bob"])
        assert [(t.season, t.place) for own in trophies.values() for t in own] == [
            ("2026-10", 1),
            ("2026-10", 2),
        ]
        # As openskill gives them. The match of alice and bob at one keyboard is not rated.
        assert await ratings(store, "2048") == {"bob": 1138, "alice": 927}
        wanted = {"alice": 1097, "bob": 1097, "dave": 1074, "carol": 868}
        assert await ratings(store, "tetris") == wanted
        assert sorted(await store.scores.head_to_head("alice")) == [
            ("2048", "bob", 0, 1, 0),
            ("tetris", "bob", 0, 1, 0),  # they were also teammates, which counts for nothing
            ("tetris", "carol", 1, 0, 0),
            ("tetris", "dave", 1, 0, 0),
        ]


@from_v3
async def test_an_open_challenge_goes_on_and_closes(folder, days_after_v3):
    async with folder.store(hosted=True) as store:
        challenge = await store.contests.find("challenge-22f5747040", "dave")
        assert challenge.lines == {"carol": "Your turn"}
        await finished(answer := await attempt(store, challenge, "dave"), moves=0)
        seed = replay_jobs.header_of(folder.paths.replay("2048-20261102-1cb9372bfe")).setup.seed
        assert answer.recorder.header.setup.seed == seed == 288111154636663850040932119634264664956
        days_after_v3(30)
        assert await standings(store, challenge.id) == [("carol", "28", 0), ("dave", "0", 0)]
        assert (await ratings(store, "2048"))["carol"] == 1138
        trophies = await store.contests.trophies(["carol"])
        assert [(each.season, each.place) for each in trophies["carol"]] == [("2026-11", 1)]


@from_v3
async def test_news_the_notice_board_and_an_invited_key(folder, expected, days_after_v3):
    async with folder.store(hosted=True) as store:
        public = [event.text for event in await store.news.visible(None)]
        assert public[:4] == [
            "alice won the 2048 standard daily with 128",
            "October 2026 trophies: 1. alice, 2. bob",
            "bob beat alice's record in 2048 standard: 156",
            "bob beat alice in a 2048 standard challenge, 148 to 20",
        ]
        assert public[-1] == "alice and bob beat carol and dave at Tetris"
        own = {event.text for event in await store.news.visible("dave")}
        assert "carol challenges dave to 2048 standard" in own - set(public)
        (line,) = await store.notice_board.lines()
        assert (line.name, line.text) == ("dave", "Anyone for Friday?")
        assert (await store.settings.load("dave")).values == {("games", "snake", "boost"): "on"}
        (key,) = expected["players"][-1]["keys"]
        assert await store.logins.sponsors(key) == {key: [""]}


@from_v3
async def test_who_may_see_or_continue_a_match(folder, days_after_v3):
    private, cut_short = "tetris-20261102-413d879551", "2048-20261102-b497b1e613"
    async with folder.store(hosted=True) as store:
        assert await store.games.viewable(private, "carol") == folder.paths.replay(private)
        with pytest.raises(UserError, match="no replay"):
            await store.games.viewable(private, "alice")
        assert private in folder.games_of("carol") - folder.games_of("dave"), "he deleted it"
        assert await store.games.partner("tetris-20261102-f20e9b2300", "alice") == "bob"
        assert await store.games.is_secret(cut_short)
        recording = await left(await store.games.resume(cut_short, ["alice", "dave"]), moves=0)
        assert recording.recorder.header.names == ("alice", "dave")
        assert await store.games.waits_for_others(cut_short, "dave")
