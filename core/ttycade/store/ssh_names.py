"""Which names can be SSH user names. The host's SSH library applies SASLprep (RFC 4013) to them."""

import stringprep
import unicodedata

from ttycade.accounts import account_of
from ttycade.errors import UserError, quoted

_PROHIBITED = (
    *(stringprep.in_table_a1, stringprep.in_table_c21_c22, stringprep.in_table_c3),
    *(stringprep.in_table_c4, stringprep.in_table_c5, stringprep.in_table_c6),
    *(stringprep.in_table_c7, stringprep.in_table_c8, stringprep.in_table_c9),
)


def require_usable(name: str) -> None:
    """It must get through, and still be the same account."""
    for char in name:
        if stringprep.in_table_b1(char):  # it is dropped on the way
            refused = bool(account_of(char))
        else:
            refused = any(prohibited(char) for prohibited in _PROHIBITED)
        if refused:
            raise UserError(f"SSH cannot log in with {quoted(char)} in a name: choose another")
    sent = unicodedata.normalize("NFKC", "".join(c for c in name if not stringprep.in_table_b1(c)))
    right_to_left = [stringprep.in_table_d1(char) for char in sent]
    if any(right_to_left) and (
        any(map(stringprep.in_table_d2, sent)) or not (right_to_left[0] and right_to_left[-1])
    ):
        raise UserError(
            "SSH needs a right-to-left name to start and end with its own letters, "
            "and to have no others: choose another"
        )
