"""The manual's links lead somewhere, and its settings and files are as it shows them."""

import json
import re
import subprocess
import sys

import pytest

from tests.support.manual import DOCS, PAGES, code_blocks
from tests.support.programs import ROOT, TTYCADE
from ttycade.config import reading
from ttycade.config.settings import HOST_OPTIONS, PLAYER_OPTIONS
from ttycade.engine import catalog, keymaps


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^)]+)\)", page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / (name or page.name)
        assert target.is_file(), link
        text = target.read_text() if anchor else ""
        headings = [
            re.sub(r"[^\w -]", "", h).lower().replace(" ", "-")
            for h in re.findall(r"^#+ (.*)", text, re.M)
        ]
        assert not anchor or anchor in headings, link


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(
        re.findall(r"\((.*?)\)", PAGES[0].read_text())
    )


def test_the_example_reader_agrees_with_inspect():
    [reader] = code_blocks(DOCS / "replay-format.md", "python")
    replay = min((ROOT / "replays" / "tetris").glob("*hold-keys.replay"))
    printed = subprocess.check_output([sys.executable, "-c", reader, replay], text=True)
    inputs = json.loads(subprocess.check_output([*TTYCADE, "inspect", replay, "--json"]))["inputs"]
    assert printed.splitlines() == [" ".join(map(str, row)) for row in inputs]
    assert "release" in printed


def test_the_example_config_is_read():
    [example] = code_blocks(DOCS / "settings.md", "toml")
    assert reading.parse_text(example).settings("alice").get("theme") == "colour-blind"


def test_every_setting_and_limit_is_described_with_its_default():
    settings, hosting = (
        (ROOT / "docs" / page).read_text() for page in ("settings.md", "hosting.md")
    )
    assert all(f"`{name}`" in settings for name in PLAYER_OPTIONS)
    assert all(
        f"| `{name}` | {option.default} |" in hosting for name, option in HOST_OPTIONS.items()
    )


def test_every_key_name_and_preset_is_described():
    settings = (ROOT / "docs" / "settings.md").read_text()
    numbered = {f"f{number}" for number in range(2, 12)}  # given as a range
    assert all(f"`{name}`" in settings for name in set(keymaps.NAMED_KEYS) - numbered)
    for spec in catalog.games():
        for layout in keymaps.default_layouts(spec):
            assert all(preset in settings for preset in keymaps.presets(spec, layout))
