import pytest

from tests.support.data_folders import Folder


@pytest.fixture
def folder(home):
    folder = Folder(home)
    yield folder
    folder.database.close()


@pytest.fixture
async def store(folder):
    async with folder.store() as store:
        yield store


@pytest.fixture
async def host(folder):
    async with folder.store(hosted=True) as store:
        yield store
