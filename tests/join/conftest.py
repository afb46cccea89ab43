import pytest

from tests.support.in_memory import open_arcade


@pytest.fixture
async def arcade(tmp_path):
    async with open_arcade(tmp_path, hosted=True) as opened:
        yield opened
