import pytest

from ttycade.engine import catalog, keymaps

TETRIS = catalog.find("tetris")


@pytest.mark.parametrize("spec", catalog.games(), ids=lambda spec: spec.id)
@pytest.mark.parametrize("preset", keymaps.PRESETS)
def test_no_preset_makes_a_clash(spec, preset):
    layouts = keymaps.default_layouts(spec)
    assert (
        keymaps.clash({name: keymaps.with_preset(keys, preset) for name, keys in layouts.items()})
        is None
    )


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
