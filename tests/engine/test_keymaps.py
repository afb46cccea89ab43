import pytest

from ttycade.engine import catalog, keymaps

TETRIS = catalog.find("tetris")


@pytest.mark.parametrize("spec", catalog.games(), ids=lambda spec: spec.id)
def test_no_preset_makes_a_clash(spec):
    for name in keymaps.default_layouts(spec):
        for layouts in keymaps.presets(spec, name).values():
            assert keymaps.clash(layouts) is None


def test_azerty_moves_with_zqsd_and_q_does_not_leave():
    snake = catalog.find("snake")
    solo = keymaps.presets(snake, "solo")["AZERTY"]["solo"]
    assert (solo["up"][1], solo["left"][1], solo["leave"]) == ("z", "q", ("a",))
    solo = keymaps.presets(TETRIS, "solo")["ZQSD"]["solo"]
    assert [solo[action][0] for action in ("cw", "left", "soft", "right")] == list("zqsd")
    left = keymaps.presets(snake, "left")["AZERTY"]["left"]
    assert keymaps.hints(snake, left)[0] == ("move", "ZQSD")


def test_azerty_gives_the_right_player_keys_that_need_no_shift():
    right = keymaps.presets(TETRIS, "right")["AZERTY"]["right"]
    assert [right[action][0] for action in ("hold", "wall_left", "wall_right", "ccw")] == [*",;:!"]


def test_shift_and_ctrl_are_keys():
    names = [keymaps.key_named(text) for text in ("Shift", "control", "right_ctrl", "_")]
    assert list(map(keymaps.key_label, names)) == ["Shift", "Ctrl", "RCtrl", "_"]


def test_the_two_sides_share_a_keyboard_but_solo_does_not():
    layouts = keymaps.default_layouts(TETRIS)
    layouts["solo"]["hold"] = ("m",)
    assert keymaps.clash(layouts) is None
    layouts["left"]["hold"] = ("m",)
    assert keymaps.clash(layouts) == (
        "m",
        "the key m cannot be both hold (left player) and hold (right player)",
    )


def test_restart_and_leave_are_for_playing_alone():
    layouts = keymaps.default_layouts(TETRIS)
    assert (layouts["solo"]["restart"], layouts["solo"]["leave"]) == (("r",), ("q",))
    assert not {"restart", "leave"} & {*layouts["left"], *layouts["right"]}
    assert layouts["classic"]["pause"] == ("space", "p", "escape")


def test_hints_merge_actions_that_share_a_label():
    assert keymaps.hints(TETRIS, keymaps.default_layouts(TETRIS)["left"])[:2] == (
        ("move", "A D"),
        ("turn", "W Q"),
    )
    snake = catalog.find("snake")
    assert keymaps.hints(snake, keymaps.default_layouts(snake)["left"])[0] == ("move", "WASD")
