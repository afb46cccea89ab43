"""What a command does not need is not loaded before it starts."""

import subprocess
import sys

import pytest

# A module that is only waiting to be loaded has a class of its own.
LOADED = "print(*(name for name, each in sys.modules.items() if type(each) is type(sys)))"
NOT_FOR_A_GAME = (
    *("arcade.menus.", "arcade.editors.", "arcade.online", "arcade.playing.results"),
    *("rooms.lobby", "rooms.hosted_room", "join", "viewer", "store.contests"),
)


@pytest.mark.parametrize(
    ("use", "needed", "unneeded"),
    [
        ("", "cli.interactive", ("arcade.user", "runtime.session", "store.store")),
        ("cli.keyboard.play, cli.local.run", "gameplay.gameplay", NOT_FOR_A_GAME),
    ],
    ids=["any command", "play"],
)
def test_only_what_is_used_is_loaded(use, needed, unneeded):
    program = f"import sys, ttycade.cli.interactive as cli\n{use}\n{LOADED}"
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    loaded = [name[8:] for name in printed.split() if name.startswith("ttycade.")]
    assert needed in loaded
    assert [name for name in loaded if name.startswith(unneeded)] == []
