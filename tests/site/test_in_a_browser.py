"""An exported page and the site, in chromium."""

import io
import re

import pytest
from PIL import Image

from tests.support.browser import open_browser
from tests.support.data_folders import run
from tests.support.recordings import record, with_header

PHONE = 360, 640
HOSTILE = "</script><img src=x onerror=alert(1)>"
NOW = "Number(seek.value)"
SHOWN = "document.querySelector('canvas').textContent"
FITS = f"document.documentElement.scrollWidth <= {PHONE[0]}"


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    with open_browser(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def browser(started):
    started.events.clear()
    yield started
    assert started.told("Runtime.exceptionThrown") + started.told("Log.entryAdded") == []
    requests = started.told("Network.requestWillBeSent")
    assert {(each["type"], each["request"]["url"][:5]) for each in requests} == {
        ("Document", "file:")
    }


def test_a_page_plays_seeks_and_keeps_a_name_as_text(browser, tmp_path):
    well = {"board": "/".join(["#########."] * 4), "queue": "IO"}
    keys = [(9000, 0, "cw"), (9000, 0, "wall_right"), (10_000, 0, "hard")]
    data = with_header(record("tetris", keys, until_ms=20_000, **well), names=[HOSTILE])
    (tmp_path / "a.replay").write_bytes(data)
    run("export", tmp_path / "a.replay", "-o", tmp_path / "a.html")
    browser.open(tmp_path / "a.html", *PHONE)
    browser.until(f"{NOW} > 100")
    assert browser.value(FITS)
    assert browser.value("document.querySelector('h1').innerText") == HOSTILE
    assert browser.value("document.images.length") == 0

    browser.click("#play")
    browser.click("#seek", 0.75)
    assert 14_000 < (paused_at := browser.value(NOW)) < 16_000
    assert re.search(r"Lines +4\b", browser.value(SHOWN))
    picture = Image.open(io.BytesIO(browser.picture())).convert("RGB")
    assert dict(map(reversed, picture.getcolors(1 << 20)))[255, 215, 0] > 1000  # the O piece
    assert browser.value(NOW) == paused_at
    browser.click("#seek", 0.1)
    assert re.search(r"Lines +0\b", browser.value(SHOWN))

    browser.value("speed.value = 0.25")
    browser.click("#highlights button")
    assert 8500 <= browser.value(NOW) < 10_000 and browser.value("play.innerText") == "Pause"
    began = browser.value("speed.value = 16, performance.now()")
    browser.until(f"{NOW} == 20000 && play.innerText == 'Play'")
    assert browser.value("performance.now()") - began < 9000


def test_the_site_fits_a_phone_and_leads_to_a_game(browser, folder, tmp_path):
    folder.players.create(name := "<img src=x>&lt;W", "password")
    folder.play(name)
    run("site", tmp_path / "www")
    browser.open(tmp_path / "www" / "index.html", *PHONE)
    assert browser.value(FITS) and name in browser.value("document.body.innerText")
    browser.click("td a")
    browser.until("document.querySelector('svg') != null && document.readyState == 'complete'")
    assert browser.value(FITS) and browser.value("document.querySelector('h1').innerText") == name
    browser.click("a.watch")
    browser.until("document.querySelector('canvas')?.textContent.includes('Score')")
    assert browser.value(FITS) and browser.value("document.images.length") == 0
