import os

import pytest
from hypothesis import settings

from tests.support.programs import strict

os.environ.update(strict(os.environ))
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    monkeypatch.setenv("TTYCADE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
