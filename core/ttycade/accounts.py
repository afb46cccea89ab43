"""An account is a name with its case, width and invisible parts folded away."""

import os
import pwd
import re
import unicodedata

# Joiners, fillers and variation selectors: they pass for printable, but cannot be seen.
INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200d\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)


def account_of(name: str) -> str:
    """Accounts are stored in replays, so this must never change."""
    plain = unicodedata.normalize("NFKC", INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).split())


def unix_name() -> str:
    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        return os.environ.get("USER") or "player"
