"""An authorized_keys file, read as sshd(8) reads it. Nothing here does I/O or reads a clock."""

import base64
import codecs
import ipaddress
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from typing import NamedTuple

import asyncssh

from ttycade.errors import UserError, quoted

LEAST_RSA_BITS = 1024
_KEY = re.compile(r"(?P<type>[\w@.-]+)[ \t]+(?P<data>AAAA[A-Za-z0-9+/]+=*)(?:[ \t]|$)", re.ASCII)
_VALUE = r'"(?:\\"|[^"])*+"'
_OPTIONS = re.compile(rf'((?:{_VALUE}|[^ \t"])++)[ \t]+')
_OPTION = re.compile(rf'(?:{_VALUE}|[^,"])++')
_TIME_FORMATS = {8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_HOST, _PORT = r"(\[[^]]*\]|[^:/[][^:/]*)[:/]", r"(\*|[1-9][0-9]{0,4}|[a-z][a-z0-9-]*)"
# These are about things that the host never offers, so only their form matters.
_UNUSED_FLAG = re.compile(r"(no-)?((agent|port|x11)-forwarding|user-rc|touch-required)")
_UNUSED_VALUES = {
    "environment": r"\w+=.*",
    "permitopen": _HOST + _PORT,
    "permitlisten": f"({_HOST})?{_PORT}",
    "tunnel": r"(?i)any|[0-9]{1,9}",
}


class Permit(NamedTuple):
    """What a client may do once it is in."""

    command: str | None = None
    """Run in place of whatever it asks for."""
    terminal: bool = True


class Certificate(NamedTuple):
    """A user certificate that is rightly signed, and valid at present."""

    authority: bytes
    principals: Sequence[str]
    permit: Permit
    networks: Sequence[ipaddress.IPv4Network | ipaddress.IPv6Network] | None = None


@dataclass(frozen=True)
class KeyLine:
    key: bytes
    is_authority: bool = False
    principals: tuple[str, ...] | None = None
    sources: tuple[str, ...] | None = None
    expires: float = float("inf")
    command: str | None = None
    terminal: bool = True
    verify: bool = False


@dataclass
class AuthorizedKeys:
    lines: list[KeyLine] = field(default_factory=list)
    revoked: set[bytes] = field(default_factory=set)
    faults: list[str] = field(default_factory=list)
    """For each line that lets nobody in because it was not understood, its number and why."""

    def permit(
        self, key: bytes, certificate: Certificate | None, user: str, address: str, now: float
    ) -> Permit | None:
        """From the first line that lets this client in. Keys are in SSH's wire format."""
        trusted = certificate.authority if certificate else key
        if {key, trusted} & self.revoked:
            return None
        for line in self.lines:
            if (line.key, line.is_authority) != (trusted, certificate is not None):
                continue
            if now > line.expires or not (line.sources is None or _is_from(address, line.sources)):
                continue
            if certificate is None:
                return Permit(line.command, line.terminal)
            if permit := _certified(line, certificate, user, address):
                return permit
        return None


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


def mentions_a_key(data: bytes) -> bool:
    """If not, it is the wrong file, and not one whose lines happen to let nobody in."""
    return any("AAAA" in word[:4] for word in _decoded(data).split())


def _decoded(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", "replace")


def _line(text: str) -> KeyLine:
    options = None if _KEY.match(text) else _OPTIONS.match(text)
    line = KeyLine(_key_in(_KEY.match(text, options.end() if options else 0)))
    for option in _OPTION.findall(options[1] if options else ""):
        line = _with_option(line, option)
    if line.principals is not None and not line.is_authority:
        raise UserError("principals needs cert-authority")
    if line.verify and (line.is_authority or line.key[4:].startswith(b"sk-")):
        raise UserError("this host cannot check verify-required")
    return line


def _key_in(match: re.Match[str] | None) -> bytes:
    if match is None:
        raise UserError("it holds no public key, or has a space or a stray quote in its options")
    try:
        key = asyncssh.import_public_key(f"{match['type']} {match['data']}")
    except (ValueError, OverflowError):
        raise UserError(
            f"its {quoted(match['type'])} key is damaged, or of no known type"
        ) from None
    if key.get_algorithm() == "ssh-rsa" and key.pyca_key.key_size < LEAST_RSA_BITS:  # type: ignore[union-attr]
        raise UserError(f"an RSA key needs at least {LEAST_RSA_BITS} bits")
    return base64.b64decode(match["data"])


def _with_option(line: KeyLine, option: str) -> KeyLine:
    name, equals, value = option.partition("=")
    if equals and not re.fullmatch(_VALUE, value):
        raise UserError(f"the value of {quoted(name)} must be in double quotes")
    value = value[1:-1].replace('\\"', '"')
    match name.lower() + equals:
        case "cert-authority":
            return replace(line, is_authority=True)
        case "restrict" | "no-pty":
            return replace(line, terminal=False)
        case "pty":
            return replace(line, terminal=True)
        case "verify-required" | "no-verify-required" as flag:
            return replace(line, verify=flag == "verify-required")
        case "expiry-time=":
            return replace(line, expires=min(line.expires, _time(value)))
        case "command=" if line.command is None:
            return replace(line, command=value)
        case "principals=" if line.principals is None:
            return replace(line, principals=tuple(value.split(",")))
        case "from=" if line.sources is None:
            return replace(line, sources=tuple(map(_checked_source, value.split(","))))
        case "command=" | "principals=" | "from=":
            raise UserError(f"it has {name.lower()} twice")
        case flag if _UNUSED_FLAG.fullmatch(flag):
            return line
    if equals and (form := _UNUSED_VALUES.get(name.lower())):
        if not re.fullmatch(form, value, re.ASCII):
            raise UserError(f"{quoted(value)} is no value for {name.lower()}")
        return line
    raise UserError(f"there is no option {quoted(name + equals)}")


def _time(text: str) -> float:
    """In the local time zone, unless it ends with Z."""
    try:
        if match := re.fullmatch(r"(?i)([0-9]+)(Z|UTC)?", text):
            moment = datetime.strptime(match[1], _TIME_FORMATS[len(match[1])])
            return moment.replace(tzinfo=UTC if match[2] else None).timestamp()
    except (KeyError, ValueError, OverflowError):
        pass
    raise UserError(f"{quoted(text)} is no time: use YYYYMMDD or YYYYMMDDHHMM[SS]")


def _checked_source(pattern: str) -> str:
    try:
        if "/" in pattern or not pattern.removeprefix("!"):
            ipaddress.ip_network(pattern.removeprefix("!"))
    except ValueError:
        raise UserError(f"{quoted(pattern)} is no address, network or pattern") from None
    return pattern


def _is_from(address: str, patterns: Sequence[str]) -> bool:
    """As under sshd's default of `UseDNS no`, a host's name matches nothing."""

    def matches(pattern: str) -> bool:
        try:
            return ipaddress.ip_address(address) in ipaddress.ip_network(pattern)
        except ValueError:
            return fnmatchcase(address, pattern.lower().replace("[", "[[]"))

    matching = [pattern for pattern in patterns if matches(pattern.removeprefix("!"))]
    return bool(matching) and not any(pattern.startswith("!") for pattern in matching)


def _certified(line: KeyLine, certificate: Certificate, user: str, address: str) -> Permit | None:
    """The restrictions of the line and of the certificate both hold."""
    _, principals, own, networks = certificate
    if line.principals is None:
        named = not principals or user in principals
    else:
        named = bool(set(line.principals) & set(principals))
    commands = {line.command, own.command} - {None}
    from_there = networks is None or _is_from(address, list(map(str, networks)))
    if not named or not from_there or len(commands) > 1:
        return None
    return Permit(next(iter(commands), None), line.terminal and own.terminal)
