import pytest

from tests.support.data_folders import Folder


@pytest.fixture
def folder(home):
    folder = Folder(home)
    yield folder
    folder.database.close()
