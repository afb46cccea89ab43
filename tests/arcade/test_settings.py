import dataclasses

import pytest

from tests.arcade import steps
from tests.arcade.steps import replays, start
from ttycade import Option
from ttycade.engine import catalog
from ttycade.gameplay.preferences import Speaker


class Jukebox:
    def __init__(self):
        self.tune, self.effects = None, []

    def music(self, source):
        self.tune = getattr(source, "id", source)

    def effect(self, name, spec):
        self.effects.append(name)


@pytest.fixture
def jukebox(alice):
    alice.user.preferences.speaker = Speaker(jukebox := Jukebox(), alice.session.bell)
    alice.user.preferences.speaker.switch(True)
    return jukebox


async def open_keys(visitor, layout="Keys…"):
    for label in ("Settings", "Tetris…", layout):
        await visitor.choose(label)


def keys_of(visitor, layout="solo"):
    return visitor.user.preferences.settings.layouts(catalog.find("tetris"))[layout]


async def test_a_setting_applies_at_once_and_stays_with_its_player(arcade, alice, autojump_clock):
    await alice.choose("Settings")
    await alice.choose("ASCII only")
    assert alice.text.isascii()
    await alice.press("escape")
    await alice.user.become(None)
    await alice.press("down")
    assert not alice.text.isascii()
    await alice.user.become(alice.user.usual_player)
    await alice.press("down")
    assert alice.text.isascii() and "ascii" in arcade.store.paths.config.read_text()


async def test_handling_reaches_the_game(alice, autojump_clock):
    for label in ("Settings", "Tetris…", "ARR"):
        await alice.choose(label)
    await alice.press("escape", "escape")
    match = await start(alice, "Tetris")
    assert str(match.header.setup.options["arr"]) == "35" and not alice.match.stakes.unranked


async def test_a_rebound_key_plays_and_is_shown(arcade, alice, autojump_clock):
    await open_keys(alice)
    await alice.choose("Drop")
    await alice.press("b", "escape", "escape", "escape")
    await start(alice, "Tetris")
    await alice.expect("drop +B")
    await alice.press("space", "B", "q")
    assert [item.action for item in replays(arcade)[0].inputs()] == ["hard"]


@pytest.mark.parametrize(
    ("label", "layout", "key"),
    [("Keys…", "solo", "c"), ("Keys…", "solo", "f2"), ("Left player", "left", "up")],
)
async def test_a_clash_is_refused(alice, label, layout, key, autojump_clock):
    before = keys_of(alice, layout)
    await open_keys(alice, label)
    await alice.choose("Drop")
    await alice.press(key)
    await alice.expect("cannot be both")
    assert keys_of(alice, layout) == before


async def test_presets_go_round_to_the_defaults(alice, autojump_clock):
    defaults = keys_of(alice)
    await open_keys(alice)
    turns = {"WASD": "a", "HJKL": "h", "AZERTY": "left", "QWERTZ": "left", "Dvorak": "left"}
    for preset, left in (turns | {"ZQSD": "q", "default": "left"}).items():
        await alice.press("right")
        assert keys_of(alice)["left"] == (left,) and f"‹ {preset} ›" in alice.text
    assert keys_of(alice) == defaults


async def test_the_two_players_can_swap_sides(alice, autojump_clock):
    await open_keys(alice, "Left player")
    await alice.press("right")
    assert (keys_of(alice, "left")["left"], keys_of(alice, "right")["left"]) == (("left",), ("a",))


async def test_a_config_that_has_gone_bad_is_named_and_never_overwritten(
    arcade, alice, autojump_clock
):
    arcade.store.paths.config.write_text("\ntheme = = dark")
    await alice.choose("Settings")
    await alice.press("right")
    await alice.expect("Not saved: config.toml, line 2")
    assert arcade.store.paths.config.read_text() == "\ntheme = = dark"


async def test_music_follows_the_game_and_stops_with_a_pause(alice, jukebox, autojump_clock):
    await start(alice, "Tetris")
    for keys, tune in (([], "tetris"), (["p"], None), (["p"], "tetris"), (["q"], "title")):
        await alice.press(*keys)
        assert jukebox.tune == tune


async def test_mute_works_in_play_in_pause_and_in_the_menus(alice, jukebox, autojump_clock):
    await start(alice, "Tetris")
    await alice.press("f2")
    assert jukebox.tune is None and "Sound off" in alice.text
    await alice.press("p", "f2")
    assert jukebox.tune is None and "Sound on" in alice.text
    await alice.press("q", "f2")
    assert jukebox.tune is None and "Sound off" in alice.text


async def test_a_record_has_its_sound(alice, jukebox, autojump_clock):
    await steps.finish_2048(alice)
    assert jukebox.effects[-2:] == ["over", "record"]


async def test_with_no_jukebox_the_bell_is_offered_and_is_off_at_first(alice, autojump_clock):
    await steps.finish_2048(alice)
    assert b"\a" not in alice.terminal.output
    await alice.choose("Settings")
    assert "Sound" not in alice.text
    await alice.choose("Terminal bell")
    await alice.press("escape")
    await steps.finish_2048(alice)
    assert b"\a" in alice.terminal.output


async def test_a_game_says_which_of_its_personal_options_need_key_releases(
    alice, monkeypatch, autojump_clock
):
    options = (
        Option("das", 1, range(9), "dots a second", personal=True),
        Option("glide", 1, range(9), "cells of glide", personal=True, for_held_keys=True),
    )
    spec = catalog.find("2048")
    spec = dataclasses.replace(spec, modes=[dataclasses.replace(spec.modes[0], options=options)])
    monkeypatch.setattr(catalog, "games", lambda: [spec])
    await alice.choose("Settings")
    await alice.choose("2048…")
    await alice.select("DAS")
    await alice.expect("dots a second")
    await alice.select("Glide")
    await alice.expect("No effect here")


async def test_snakes_boost_can_be_turned_off_and_the_game_still_counts(alice, autojump_clock):
    for label in ("Settings", "Snake…", "Boost"):
        await alice.choose(label)
    await alice.press("escape", "escape")
    match = await start(alice, "Snake")
    assert match.header.setup.options["boost"] == "off" and match.stakes.leaderboard
