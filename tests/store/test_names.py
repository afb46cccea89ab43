"""New names: SSH can carry each, and checking one is a look-up."""

import contextlib
import random

import pytest
from asyncssh.saslprep import SASLPrepError, saslprep

from tests.support.data_folders import PUBLIC_KEY
from ttycade.accounts import account_of
from ttycade.errors import UserError
from ttycade.store import name_index, ssh_names


@pytest.mark.parametrize("name", ["דני7", "bob😀"])
async def test_a_name_that_ssh_would_drop_cannot_be_had(host, name):
    with pytest.raises(UserError, match="SSH"):
        await host.logins.register(name, "secret")
    with pytest.raises(UserError, match="SSH"):
        await host.admin.invite(name, [PUBLIC_KEY])


def test_names_are_refused_exactly_when_asyncssh_refuses_or_changes_them():
    chance = random.Random(1)
    for _ in range(3000):
        name = "".join(
            chance.choices("ab7 .דניعلé山ﬁ😀☺\u200c\u200d\ufe0f\u1806\ue000\u05b4ẞ", k=3)
        )
        arrives = allowed = False
        with contextlib.suppress(SASLPrepError):
            arrives = account_of(saslprep(name)) == account_of(name)
        with contextlib.suppress(UserError):
            ssh_names.require_usable(name)
            allowed = True
        assert allowed == arrives, ascii(name)


async def test_a_player_who_has_such_a_name_still_logs_in_by_password(host):
    await host.players.local("bob😀")
    await host.logins.set_password("bob😀", "secret")
    assert (await host.logins.log_in("bob😀", "secret", "club")).name == "bob😀"


def test_a_new_name_is_compared_with_few_others(folder, monkeypatch):
    rows = [(f"user{n}", f"user{n}") for n in range(300)]
    insert = "INSERT INTO players (account, name, kind) VALUES (?, ?, 'key')"
    folder.database.write(lambda sql: sql.executemany(insert, rows))
    with pytest.raises(UserError, match="looks like user10"):
        folder.players.require_free("user1O")
    folder.players.create("ann", "key")
    folder.admin.rename("user7", "bob")
    compared, shapes = [], name_index.shapes
    monkeypatch.setattr(name_index, "shapes", lambda name: compared.append(name) or shapes(name))
    for name, other in (("user1O", "user10"), ("b0b", "bob")):
        with pytest.raises(UserError, match=f"looks like {other}"):
            folder.players.require_free(name)
    assert len(compared) < 30
