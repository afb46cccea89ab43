"""The table `name_shapes`, which finds the players whose names look like a given one.

Working out a shape loads a large table, which a local game should not wait for. So a player who is
saved gets only the empty shape, from a trigger, and is compared with every name until `update`.
"""

from ttycade.store.database import Sql
from ttycade.store.look_alikes import shapes
from ttycade.store.records import GUEST, HOST

_WITH_SHAPE = "SELECT account, name FROM name_shapes JOIN players USING (account) WHERE shape = ?"


def look_alike(sql: Sql, name: str, apart_from: str) -> str | None:
    """The name of a player, other than that account, whom this name could pass for."""
    wanted = shapes(name)
    found = [row for shape in ("", *sorted(wanted)) for row in sql.rows(_WITH_SHAPE, shape)]
    others = [row for row in found if row[0] != apart_from]
    for account, other in (*others, (GUEST, GUEST), (HOST, HOST)):
        if wanted & (shapes(other) | shapes(account)):
            return str(other)
    return None


def is_behind(sql: Sql) -> bool:
    return bool(sql.row(_WITH_SHAPE, ""))


def update(sql: Sql) -> None:
    for account, name in sql.rows(_WITH_SHAPE, ""):
        sql.execute("DELETE FROM name_shapes WHERE account = ?", [account])
        for shape in shapes(name) | shapes(account):
            sql.put("name_shapes", account, shape)
