"""What the site holds, and what a second run does."""

import re
import time

import pytest

from tests.support.data_folders import attempt, finished, run
from ttycade.engine import catalog
from ttycade.errors import UserError

GAME = catalog.find("2048")


@pytest.fixture
def site(tmp_path):
    """Runs the command, and gives each file's text by its path."""

    def written():
        run("site", tmp_path / "www")
        found = (path for path in (tmp_path / "www").rglob("*") if path.is_file())
        return {str(path.relative_to(tmp_path / "www")): path.read_text() for path in found}

    return written


def enter(folder, contest, name, moves=12):
    async def play(store):
        await finished(recording := await attempt(store, contest, name), moves)
        return recording.id

    return folder.ask(play)


def test_every_link_leads_to_a_page_and_only_the_best_games_have_one(folder, site, tmp_path):
    worse, better = folder.play("ann", moves=4), folder.play("ann", moves=20)
    folder.players.create("../é ?#", "password")
    folder.play("../é ?#")
    pages = site()
    assert f"games/{better}.html" in pages and f"games/{worse}.html" not in pages
    assert pages["players/ann.html"].count("<circle") == 4  # two games, by score and by moves
    linked = {
        ((tmp_path / "www" / page).parent / link).resolve()
        for page, text in pages.items()
        for link in re.findall(r'<a [^>]*href="([^"]*)"', text)
    }
    assert linked == {tmp_path / "www" / page for page in pages}


def test_a_contests_games_are_playable_only_after_its_close(folder, site, monkeypatch):
    daily = folder.ask(lambda store: store.contests.daily(GAME))
    (cup,) = folder.ask(lambda store: store.contests.open_cup("<b>Cup", [(GAME, {})], 1))
    games = [enter(folder, contest, "ann", 30) for contest in (daily, cup)]
    pages = site()
    assert all(">ann<" in pages[f"{name}.html"] for name in ("dailies", "cups", "season"))
    assert "&lt;b&gt;Cup" in pages["cups.html"] and "<b>Cup" not in str(pages)
    assert not any(game in str(pages) for game in games)
    monkeypatch.setattr("ttycade.store.clock.now", lambda: time.time() + 2 * 86_400)
    assert {f"games/{game}.html" for game in games} <= set(site())


def test_challenges_chat_private_matches_and_open_games_change_nothing(folder, site):
    folder.play("ann")
    before = site()
    sent = folder.ask(lambda store: store.challenges.send("ann", ["bob"], GAME, {}, "hello"))
    enter(folder, sent, "ann", 30)
    assert site() == before
    enter(folder, sent, "bob")
    folder.play("ann", "cy", audience=("ann", "cy"))
    folder.play("cy", end=None)
    folder.ask(lambda store: store.news.post_waiting("key", "ann", "2048", "den"))
    assert site() == before
    assert {"challenge closed", "waiting"} <= {event.kind for event in folder.news.visible(None)}


def test_a_second_run_writes_what_changed_and_deletes_only_its_own(folder, site, tmp_path):
    anns, bobs, root = folder.play("ann"), folder.play("bob"), tmp_path / "www"
    first = site()
    (root / "games" / "copy.html").write_text(first[f"games/{bobs}.html"])
    (root / "about.html").write_text("mine")
    files = {page: (root / page).stat().st_ino for page in first}
    assert "0 written, 0 deleted" in run("site", root)
    folder.admin.remove_player("bob")
    second = site()
    assert set(first) - set(second) == {"players/bob.html", f"games/{bobs}.html"}
    assert {"about.html", "games/copy.html"} <= set(second)
    same = {page for page in files if page in second and (root / page).stat().st_ino == files[page]}
    assert {f"games/{anns}.html", "cups.html"} <= same and "leaderboards.html" not in same


def test_a_new_name_replaces_the_old_one_everywhere(folder, site):
    folder.players.create("rudeword", "password")
    folder.play("rudeword")
    site()
    folder.admin.rename("rudeword", "di")
    assert "players/di.html" in (pages := site()) and "rudeword" not in str(pages)


@pytest.mark.parametrize("harm", ["deleted", "damaged"])
def test_a_result_stays_without_its_replay(folder, site, harm):
    game = folder.play("ann")
    if harm == "deleted":
        folder.games.delete(game, "ann")
    else:
        path = folder.paths.replay(game)
        path.write_bytes(path.read_bytes().replace(b"left", b"lift"))
    assert ">ann<" in (pages := site())["leaderboards.html"] and game not in str(pages)


def test_the_owners_own_page_is_not_overwritten(folder, tmp_path):
    folder.play("ann")
    (root := tmp_path / "www").mkdir()
    (root / "index.html").write_text("mine")
    with pytest.raises(UserError, match="not one of the site's pages"):
        run("site", root)
    assert [path.read_text() for path in root.iterdir()] == ["mine"]
