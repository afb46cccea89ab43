import pytest

from tests.support.data_folders import Folder
from ttycade.store import passwords


@pytest.fixture
def folder(home, monkeypatch):
    monkeypatch.setattr(passwords, "COST", 2)
    folder = Folder(home)
    for name in ("ann", "bob", "cy"):
        folder.players.create(name, "password")
    yield folder
    folder.database.close()
