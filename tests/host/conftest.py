import contextlib

import pytest

from tests.support.hosting import Host


@pytest.fixture(scope="session")
def shared_host(tmp_path_factory):
    """All its clients have one address, which stands for ten."""
    with Host(tmp_path_factory.mktemp("host"), "--max-per-address", 160) as host:
        yield host


@pytest.fixture
def host(shared_host):
    """Shared, so each test uses names of its own."""
    before = len(shared_host.log)
    yield shared_host
    assert "Traceback" not in shared_host.log[before:]


@pytest.fixture
def start_host(tmp_path):
    """Starts hosts of the test's own, all on one data folder."""
    with contextlib.ExitStack() as stack:
        yield lambda *options, **how: stack.enter_context(Host(tmp_path, *options, **how))
    assert "Traceback" not in (tmp_path / "log").read_text()
