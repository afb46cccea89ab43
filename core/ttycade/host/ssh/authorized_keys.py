"""An authorized_keys file. Nothing here does I/O.

asyncssh decides who gets in, from the lines that it is given. It skips a damaged line in silence,
takes any word for an option and has no `@revoked`, so the lines are checked and chosen here.
"""

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import asyncssh
import webencodings

from ttycade.errors import UserError, quoted
from ttycade.store.logins import OWNER

LEAST_RSA_BITS = 1024
_KEY = re.compile(r"(?P<type>[\w@.-]+)[ \t]+(?P<data>AAAA[A-Za-z0-9+/]+=*)(?:[ \t]|$)", re.ASCII)
_VALUE = r'"(?:\\"|[^"])*+"'
_OPTIONS = re.compile(rf'((?:{_VALUE}|[^ \t"])++)[ \t]+')
_OPTION = re.compile(rf'(?:{_VALUE}|[^,"])++')
_FLAG = re.compile(
    r"cert-authority|restrict"
    r"|(no-)?(pty|user-rc|(agent|port|x11)-forwarding|(touch|verify)-required)"
)
_HOST, _PORT = r"(\[[^]]*\]|[^:/[][^:/]*)[:/]", r"(\*|[1-9][0-9]{0,4}|[a-z][a-z0-9-]*)"
_VALUE_FORMS = {
    "command": ".*",
    "principals": ".*",
    "from": r"!?[^!,][^,]*(,!?[^!,][^,]*)*",
    "expiry-time": r"(?i)(\d{8}|\d{12}|\d{14})(Z|UTC)?",
    "environment": r"\w+=.*",
    "permitopen": _HOST + _PORT,
    "permitlisten": f"({_HOST})?{_PORT}",
    "tunnel": r"(?i)any|\d{1,9}",
}
# The host does not offer what these ask for, so asyncssh is not given them.
_UNUSED = {"environment", "permitopen", "permitlisten", "tunnel", "no-touch-required"}
Sponsors = Mapping[str, Sequence[str]]
"""See `Logins.sponsors`."""


class Offer(NamedTuple):
    """A client's key, and what its certificate says if it has one. None of it is proved yet."""

    key: asyncssh.SSHKey
    authority: asyncssh.SSHKey | None = None
    principals: Sequence[str] = ()
    command: str | None = None


class KeyLine(NamedTuple):
    key: asyncssh.SSHKey
    options: dict[str, str]
    text: str
    """As asyncssh is given it, with no comment."""

    def is_of(self, key: str) -> bool:
        return self.text.split()[-2:] == key.split() and "cert-authority" not in self.options

    def suits(self, offer: Offer, user: str) -> bool:
        """sshd passes over a line that does not suit a certificate. asyncssh would stop there.

        It would also read `principals` as patterns, and let a certificate replace `command`.
        """
        if offer.authority is None:
            return self.key == offer.key
        names = self.options["principals"].split(",") if "principals" in self.options else [user]
        commands = {self.options.get("command"), offer.command} - {None}
        named = any(name in offer.principals for name in names)
        return self.key == offer.authority and named and len(commands) <= 1


@dataclass
class AuthorizedKeys:
    lines: list[KeyLine] = field(default_factory=list)
    revoked: set[asyncssh.SSHKey] = field(default_factory=set)
    faults: list[str] = field(default_factory=list)
    """For each line that lets nobody in because it was not understood, its number and why."""

    def lines_for(
        self, offer: Offer, user: str, sponsors: Sponsors | None = None
    ) -> asyncssh.SSHAuthorizedKeys | None:
        """Those that asyncssh is to judge this offer by, if there are any."""
        if {offer.key, offer.authority} & self.revoked or _is_too_short(offer.key):
            return None
        lines = [line.text for line in self.lines if line.suits(offer, user)]
        if sponsors and not (lines or offer.authority):
            lines = self._sponsored_lines(key_text(offer.key), sponsors)
        return asyncssh.import_authorized_keys("\n".join(lines)) if lines else None

    def why_none(self, offer: Offer, sponsors: Sponsors) -> str:
        """Why `lines_for` gave none."""
        if {offer.key, offer.authority} & self.revoked:
            return "it is revoked"
        if _is_too_short(offer.key):
            return f"an RSA key needs at least {LEAST_RSA_BITS} bits"
        if offer.authority:
            return "no line has its certificate's authority, principals and command"
        if sponsors.get(key_text(offer.key)):
            return "the key that added it no longer gets in"
        return "it is not invited"

    def _sponsored_lines(self, key: str, sponsors: Sponsors) -> list[str]:
        """A key that a member added has the options of the key that they added it with."""
        revoked, reached, lines = set(map(key_text, self.revoked)), [key], []
        for each in reached:
            if each in revoked:
                continue
            own = [line.text.removesuffix(each) + key for line in self.lines if line.is_of(each)]
            if each == OWNER:
                lines.append(key)
            elif own:
                lines += own
            else:
                reached += [other for other in sponsors.get(each, ()) if other not in reached]
        return lines


def key_text(key: asyncssh.SSHKey) -> str:
    """As the store has it."""
    return f"{key.get_algorithm()} {base64.b64encode(key.public_data).decode()}"


def parse(data: bytes) -> AuthorizedKeys:
    """Never raises."""
    keys = AuthorizedKeys()
    for number, text in enumerate(_decoded(data).split("\n"), 1):
        text = text.strip(" \t\r")
        try:
            if text.startswith("@revoked"):
                keys.revoked.add(_key_in(_KEY.search(text)))
            elif text and not text.startswith("#"):
                keys.lines.append(_line(text))
        except UserError as error:
            keys.faults.append(f"line {number}: {error}")
    return keys


def is_key_file(data: bytes) -> bool:
    """It mentions a key, even on a line that lets nobody in, or else has nothing but comments."""
    text = _decoded(data)
    return bool(re.search(r"(?<!\S)AAAA", text)) or not re.sub("#.*", "", text).strip()


def _decoded(data: bytes) -> str:
    return webencodings.decode(data, "utf-8", "replace")[0]


def _line(text: str) -> KeyLine:
    start = None if _KEY.match(text) else _OPTIONS.match(text)
    key = _key_in(_KEY.match(text, start.end() if start else 0))
    options, used = dict[str, str](), []
    for option in _OPTION.findall(start[1] if start else ""):
        name, value = _name_and_value(option)
        if name in options and name in ("command", "principals", "from"):
            raise UserError(f"it has {name} twice")
        options[name] = value
        if name not in _UNUSED:
            used.append(option.upper().replace("UTC", "Z") if name == "expiry-time" else option)
    if "principals" in options and "cert-authority" not in options:
        raise UserError("principals needs cert-authority")
    text = f"{','.join(used)} {key.export_public_key().decode()}".strip()
    try:
        asyncssh.import_authorized_keys(text)
    except (ValueError, OverflowError) as error:
        raise UserError(str(error)) from None
    return KeyLine(key, options, text)


def _name_and_value(option: str) -> tuple[str, str]:
    if "\N{REPLACEMENT CHARACTER}" in option:
        raise UserError("an option has a byte that is not text: save the file as UTF-8")
    if option.splitlines() != [option]:  # asyncssh would start a new line there
        raise UserError(f"{quoted(option)} has a line break in it")
    name, equals, value = option.partition("=")
    name = name.lower()
    if not equals and _FLAG.fullmatch(name):
        return name, ""
    if not equals or name not in _VALUE_FORMS:
        raise UserError(f"there is no option {quoted(name + equals)}")
    if not re.fullmatch(_VALUE, value):
        raise UserError(f"the value of {quoted(name)} must be in double quotes")
    value = value[1:-1].replace('\\"', '"')
    if not re.fullmatch(_VALUE_FORMS[name], value, re.ASCII):
        raise UserError(f"{quoted(value)} is no value for {name}")
    return name, value


def _key_in(match: re.Match[str] | None) -> asyncssh.SSHKey:
    if match is None:
        raise UserError("it holds no public key, or has a space or a stray quote in its options")
    try:
        key = asyncssh.import_public_key(f"{match['type']} {match['data']}")
    except (ValueError, OverflowError):
        raise UserError(
            f"its {quoted(match['type'])} key is damaged, or of no known type"
        ) from None
    if _is_too_short(key):
        raise UserError(f"an RSA key needs at least {LEAST_RSA_BITS} bits")
    return key


def _is_too_short(key: asyncssh.SSHKey) -> bool:
    return key.get_algorithm() == "ssh-rsa" and key.pyca_key.key_size < LEAST_RSA_BITS  # type: ignore[union-attr]
