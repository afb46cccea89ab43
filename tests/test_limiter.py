import pytest

from ttycade.errors import UserError
from ttycade.limiter import CountLimit, RateLimit
from ttycade.store.passwords import REMEMBERED_SECONDS, count_try


@pytest.mark.parametrize("start", [0.0, 123_456.789])
def test_a_whole_burst_is_free_and_then_the_rate_holds(start):
    now = start
    limit = RateLimit(500, 4.0, clock=lambda: now)
    for _ in range(2):
        for _ in range(2000):
            limit.spend(1)
        assert not limit.wait
        limit.spend(250)
        assert limit.wait == pytest.approx(0.5, abs=1e-4)
        now += 3600  # however long the rest, it saves up one burst


def test_a_wait_is_no_longer_than_the_longest():
    limit = RateLimit(1, longest_wait=5, clock=lambda: 0.0)
    limit.spend(1000)
    assert limit.wait == 5


def test_a_count_limit_is_each_keys_own_and_passes():
    limit = CountLimit(10)
    assert [limit.allows("a", now, 2) for now in (0, 1, 9.9, 10, 10.5)] == [1, 1, 0, 1, 0]
    assert limit.allows("b", 10.5, 2)
    limit.forget("a")
    assert limit.recent(10.5) == ["b"]


def test_a_name_has_so_many_password_tries_and_an_address_so_many_names():
    tries = CountLimit(REMEMBERED_SECONDS)
    for account, address in (("ann", "home"), ("ann", "home"), ("bob", "home")):
        count_try(tries, 0, account, address, 2)
    for account, address in (("ann", "work"), ("cy", "home")):
        with pytest.raises(UserError, match="ten minutes"):
            count_try(tries, 599, account, address, 2)
    count_try(tries, 600, "ann", "home", 2)
