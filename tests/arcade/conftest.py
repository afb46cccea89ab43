import pytest
import trio.testing

from tests.support.in_memory import open_arcade
from ttycade.store import passwords


@pytest.fixture(autouse=True)
def cheap_passwords(monkeypatch):
    monkeypatch.setattr(passwords, "COST", 2)


@pytest.fixture
async def arcade(tmp_path):
    clock = trio.lowlevel.current_clock()
    assert isinstance(clock, trio.testing.MockClock), "the test itself must take autojump_clock"
    async with open_arcade(tmp_path) as opened:
        yield opened


@pytest.fixture
async def alice(arcade):
    """At the main menu."""
    visitor = await arcade.enter("alice")
    await visitor.press("x")
    return visitor
