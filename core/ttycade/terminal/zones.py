"""The time zone of whoever sits at a terminal."""

import os
from datetime import UTC, datetime, tzinfo
from functools import lru_cache

from ttycade import lazy

with lazy.imports():
    import zoneinfo

THIS_MACHINE = "this machine"


def in_zone(moment: datetime, zone: str) -> datetime:
    """As the clock on their wall shows it, with no offset. In an unknown zone, it is in UTC."""
    if zone == THIS_MACHINE:
        return moment.astimezone().replace(tzinfo=None)
    known = _named(zone) if zone else None
    return moment.astimezone(known).replace(tzinfo=None) if known else moment.astimezone(UTC)


def own_zone() -> str:
    """This machine's, as TZ would name it, or "" if it has no name."""
    return os.environ.get("TZ") or os.path.realpath("/etc/localtime").partition("/zoneinfo/")[2]


@lru_cache(maxsize=512)
def _named(zone: str) -> tzinfo | None:
    try:
        return zoneinfo.ZoneInfo(zone.removeprefix(":"))  # it opens nothing outside its database
    except (LookupError, ValueError, OSError):
        return None
