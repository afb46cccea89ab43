"""`--authorized-keys` beside OpenSSH's own server, on the same file."""

import base64
import getpass
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.support.hosting import LOOPBACK, Host, asyncssh, in_time, plain_sshd, who_is
from tests.support.programs import need
from ttycade.host.ssh.authorized_keys import Offer, parse

USER = getpass.getuser()
LINES = {
    "{}": True,
    " \t{} José@portátil 日本語": True,
    "{}\r": True,
    "# {}": False,
    "# old\r{}": False,
    "@revoked {}": False,
    'expiry-time="20200101" {}': False,
    'expiry-time="209901011200Z" {}': True,
    'expiry-time="20990101",expiry-time="20200101" {}': False,
    'expiry-time="2099" {}': False,
    "no-ptty {}": False,
    "RESTRICT,Pty,no-X11-forwarding {}": True,
    "no-pty, no-user-rc {}": False,
    'environment="A=b c,\\"d\\"",permitopen="example.org:80",tunnel="0" {}': True,
    'environment="A" {}': False,
    'permitopen="example.org" {}': False,
    "from=127.0.0.1 {}": False,
    'from="192.0.2.1,127.0.0.0/8" {}': True,
    'from="127.?.*" {}': True,
    'from="192.0.2.0/24" {}': False,
    'from="*,!127.0.0.1" {}': False,
    'from="!192.0.2.1" {}': False,
    'from="127.0.0.1/8" {}': False,
    'from="localhost" {}': False,
    'from="*",from="*" {}': False,
    'from="192.0.2.1" {0}\n{0}': True,
    "cert-authority {}": False,
    'principals="a" {}': False,
    "verify-required,no-touch-required {}": True,
    'from="127.0.0.1," {}': False,
    'expiry-time="2099010112" {}': False,
    'expiry-time="20991301" {}': False,
    'expiry-time="20990101utc" {}': True,
    'command="true",command="scores" {}': False,
    'permitopen="example.org:http" {}': True,
    'subject="CN=a" {}': False,
    "no-pty {} José": True,
}
# The authority's line, and what ssh-keygen is told to put in the certificate.
CERTIFICATES = {
    ("cert-authority {}", f"-n {USER}"): True,
    ("{}", f"-n {USER}"): False,
    ("cert-authority {}", "-n other"): False,
    ("cert-authority {}", f"-n {USER} -V 20200101:20200102"): False,
    ("cert-authority {}", f"-n {USER} -h"): False,
    ("cert-authority {}", f"-n {USER} -O critical:unknown"): False,
    ("cert-authority {}", f"-n {USER} -O source-address=192.0.2.0/24"): False,
    ("cert-authority {}", f"-n {USER} -O source-address=127.0.0.0/8"): True,
    ('cert-authority,principals="club,staff" {}', "-n club"): True,
    ('cert-authority,principals="club" {}', f"-n {USER}"): False,
    ('cert-authority,principals="club" {}', ""): False,
    ('cert-authority,expiry-time="20200101" {}', f"-n {USER}"): False,
    ('cert-authority,command="a" {}', f"-n {USER} -O force-command=b"): False,
    ("cert-authority {}", f"-n {USER} -V 20990101:20990102"): False,
    ("cert-authority {}", f"-n {USER} -O extension:unknown"): True,
    ("cert-authority {}", f"-n {USER} -O critical:source-address="): False,
    ("cert-authority,verify-required {}", f"-n {USER}"): True,
    ('cert-authority,from="192.0.2.1" {}', f"-n {USER}"): False,
    ('cert-authority,principals="c*" {}', "-n club"): False,
    ('cert-authority {0}\ncert-authority,principals="club" {0}', "-n club"): True,
}


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("invited")
    with plain_sshd(folder) as ssh, Host(folder, "--authorized-keys", folder / "user.pub") as host:
        yield host, ssh
    assert "Traceback" not in host.log


def invite(host, text):
    (host.folder / "user.pub").write_text(text + "\n", "utf-8")


def certify(host, key, options):
    keygen = [need("ssh-keygen"), "-q", "-s", host.key("authority"), "-I", key, *options.split()]
    subprocess.run([*keygen, f"{host.key(key)}.pub"], check=True)


def test_every_line_means_what_it_does_to_sshd(servers):
    host, ssh = servers
    lines, expected = [], {}
    for number, (line, wanted) in enumerate(LINES.items()):
        lines.append(line.format(host.public_key(f"key{number}")))
        expected[f"key{number}", line] = wanted
    for number, ((line, options), wanted) in enumerate(CERTIFICATES.items()):
        authority, key = f"authority{number}", f"certified{number}"
        keygen = [need("ssh-keygen"), "-q", "-s", host.key(authority), "-I", key, *options.split()]
        subprocess.run([*keygen, f"{host.key(key)}.pub"], check=True)
        lines.append(line.format(host.public_key(authority)))
        expected[key, f"{line} {options}"] = wanted
    invite(host, "\n".join(lines))

    def verdicts(case):
        theirs = host.run_program([*ssh, "-i", host.key(case[0]), LOOPBACK, "true"])
        ours = host.run(USER, "scores", keys=[case[0]])
        return theirs.returncode == 0, ours.returncode == 0

    with ThreadPoolExecutor(3) as pool:
        found = dict(zip(expected, pool.map(verdicts, expected), strict=True))
    assert found == {case: (wanted, wanted) for case, wanted in expected.items()}
    assert host.log.count("line 11: there is no option 'no-ptty'") == 1


def test_each_certified_key_is_a_player_of_its_own(servers):
    host, _ = servers
    invite(host, f'cert-authority,principals="club" {host.public_key("authority")}')
    for key in ("ann", "ben"):
        certify(host, key, "-n club")
    assert who_is(host, "ann") == "ann"
    assert who_is(host, "ann", keys=["ben"]).startswith("Guest")


@pytest.mark.parametrize(("algorithm", "wanted"), [("rsa-sha2-512", True), ("ssh-rsa", False)])
def test_an_authority_may_not_sign_with_sha1(servers, algorithm, wanted):
    host, ssh = servers
    authority, key = host.folder / algorithm, host.key(algorithm)
    keygen = [need("ssh-keygen"), "-q"]
    subprocess.run([*keygen, "-t", "rsa", "-b", "2048", "-N", "", "-f", authority], check=True)
    signing = ["-s", authority, "-t", algorithm, "-I", "x", "-n", USER, f"{key}.pub"]
    subprocess.run([*keygen, *signing], check=True)
    invite(host, f"cert-authority {authority.with_suffix('.pub').read_text()}")
    theirs = host.run_program([*ssh, "-i", key, LOOPBACK, "true"])
    ours = host.run(USER, "scores", keys=[algorithm])
    assert (theirs.returncode == 0, ours.returncode == 0) == (wanted, wanted)


def strings(*parts):
    return b"".join(len(part).to_bytes(4) + part for part in parts)


class SecurityKey(asyncssh.SSHKeyPair):
    """Signs as OpenSSH's PROTOCOL.u2f says, with the flags that a device would set."""

    TYPE = b"sk-ssh-ed25519@openssh.com"

    def __init__(self, flags):
        self._private, self._flags_and_counter = (
            Ed25519PrivateKey.generate(),
            bytes([flags, 0, 0, 0, 1]),
        )
        data = strings(self.TYPE, self._private.public_key().public_bytes_raw(), b"ssh:")
        self.line = f"{self.TYPE.decode()} {base64.b64encode(data).decode()}"
        super().__init__(self.TYPE, self.TYPE, [self.TYPE], [self.TYPE], data, None)

    def sign(self, data):
        signed = sha256(b"ssh:").digest() + self._flags_and_counter + sha256(data).digest()
        return strings(self.TYPE, self._private.sign(signed)) + self._flags_and_counter


def gets_in(host, name, key):
    async def connect():
        async with host.connect(name, client_keys=[key]):
            return True

    try:
        return in_time(connect())
    except asyncssh.PermissionDenied:
        return False


TOUCHED, WITH_PIN = 1, 4


@pytest.mark.parametrize(
    ("line", "certificate", "needed"),
    [
        ("{key}", "", TOUCHED),
        ("no-touch-required {key}", "", TOUCHED),
        ("verify-required {key}", "", TOUCHED | WITH_PIN),
        ("cert-authority {authority}", "-n fay", TOUCHED),
        ("cert-authority {authority}", "-n fay -O verify-required", TOUCHED | WITH_PIN),
        ("cert-authority,verify-required {authority}", "-n fay", TOUCHED | WITH_PIN),
    ],
)
def test_a_security_key_needs_a_touch_and_any_pin_that_is_asked(servers, line, certificate, needed):
    host, _ = servers
    for flags in (0, TOUCHED, TOUCHED | WITH_PIN):
        key = SecurityKey(flags)
        invite(host, line.format(key=key.line, authority=host.public_key("authority")))
        if certificate:
            Path(f"{host.key('fay')}.pub").write_text(key.line)
            certify(host, "fay", certificate)
            key.set_certificate(asyncssh.read_certificate(f"{host.key('fay')}-cert.pub"))
        assert gets_in(host, "fay", key) == (flags & needed == needed), flags


def test_a_certificate_with_no_principals_is_refused(servers):
    host, _ = servers
    invite(host, f"cert-authority {host.public_key('authority')}")
    certify(host, "gus", "")
    assert host.run("gus", "scores").returncode == 255


@pytest.mark.parametrize(("revoked", "status"), [("stranger", 0), ("hal", 255), ("authority", 255)])
def test_revoking_a_certified_key_or_its_authority(servers, revoked, status):
    host, _ = servers
    certify(host, "hal", "-n hal")
    invite(
        host, f"cert-authority {host.public_key('authority')}\n@revoked {host.public_key(revoked)}"
    )
    assert host.run("hal", "scores").returncode == status


def test_a_certificates_own_command_and_no_pty_hold(servers):
    host, _ = servers
    authority = host.public_key("authority")
    invite(host, f'cert-authority,command="resume" {authority}\ncert-authority {authority}')
    certify(host, "ida", "-n ida -O force-command=scores")
    assert host.run("ida", "play tetris").returncode == 0
    invite(host, f"cert-authority {authority}")
    certify(host, "ida", "-n ida -O no-pty")
    assert b"your key is not allowed one" in host.run("ida").stderr
    assert b"PTY allocation request failed" in host.run("ida", flags=["-tt"]).stderr


def test_a_refused_certificate_leaves_nothing_to_the_next_key(servers):
    host, _ = servers
    invite(host, f"cert-authority {host.public_key('authority')}\n{host.public_key('kit')}")
    certify(host, "jo", "-n jo")
    assert who_is(host, "jo") == "jo"
    certify(host, "jo", "-n jo -O no-pty -O force-command=scores -V 20200101:20200102")
    assert who_is(host, "jo", keys=["jo", "kit"]).startswith("Guest")


def test_a_certificate_without_its_private_key_is_refused(servers):
    host, _ = servers
    invite(host, f"cert-authority {host.public_key('authority')}")
    certify(host, "cat", "-n cat")
    (wrong,) = asyncssh.load_keypairs(host.key("stranger"))
    (right, *_) = asyncssh.load_keypairs(host.key("cat"))
    assert right.has_cert
    right.sign = wrong.sign
    assert not gets_in(host, "cat", right)


def test_a_forced_command_and_no_pty_hold(servers):
    host, _ = servers
    forced, plain = host.public_key("dot"), host.public_key("eli")
    invite(host, f'command="scores --json" {forced}\nrestrict {plain}')
    assert host.run("dot", "play tetris").stdout == b"[]\n"
    assert b"your key is not allowed one" in host.run("eli").stderr
    assert b"PTY allocation request failed" in host.run("eli", flags=["-tt"]).stderr


def new_key():
    return asyncssh.generate_private_key("ssh-ed25519").convert_to_public()


def options_for(text, address=LOOPBACK, encoding="utf-8"):
    """Those that asyncssh lets the key at {} in with, or None."""
    key = new_key()
    text = text.format(key.export_public_key().decode().strip())
    lines = parse(text.encode(encoding, "surrogateescape")).lines_for(Offer(key), "ann")
    return lines and lines.validate(key, "", address)


def test_a_revoked_key_is_refused_whatever_other_lines_say():
    assert options_for("{0}\n@revoked {0}") is None


def test_a_key_expires_at_its_second(monkeypatch):
    moment = datetime(2030, 1, 2, 3, 4, 5, tzinfo=UTC).timestamp()
    line = 'expiry-time="20300102030405Z" {}'
    monkeypatch.setattr(time, "time", lambda: moment)
    assert options_for(line) is not None
    monkeypatch.setattr(time, "time", lambda: moment + 1)
    assert options_for(line) is None


def test_ipv6_networks():
    line = 'from="2001:DB8::/32" {}'
    assert options_for(line, address="2001:db8::7") is not None
    assert options_for(line) is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_as_editors_save_it(encoding):
    assert options_for("# José\r\n{} José\r\n", encoding=encoding) == {}


@pytest.mark.parametrize("character", "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029")
def test_only_a_line_feed_ends_a_comment(character):
    other = asyncssh.generate_private_key("ssh-ed25519").export_public_key().decode().strip()
    assert options_for(f"# old{character}{{}}") is None
    assert options_for(f"{other} old{character}{{}}") is None
    assert options_for(f'command="{character}{{0}} " {other}\ncommand="{character}" {{0}}') is None
    assert options_for(f"{{}} old{character}comment") == {}


def test_a_stray_byte_in_a_comment_changes_nothing():
    assert options_for('# \udce9\ncommand="room café" {} \udce9') == {"command": "room café"}


def test_the_environment_option_sets_nothing():
    assert options_for('environment="NO_COLOR=1" {}') == {}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (b'command="room caf\xe9"', "save the file as UTF-8"),
        (b'from="10.0.0.1/8"', "10.0.0.1/8"),
        (b'expiry-time="20301301"', "20301301"),
        (b'command="a\rb"', "line break"),
    ],
)
def test_a_fault_has_its_line_and_its_cause(options, cause):
    (fault,) = parse(b"# a\rb\n" + options + b" " + new_key().export_public_key()).faults
    assert fault.startswith("line 2: ") and cause in fault


@pytest.mark.parametrize(("bits", "wanted"), [(1023, False), (1024, True)])
def test_a_certified_rsa_key_needs_1024_bits(bits, wanted):
    data = strings(b"ssh-rsa", b"\1\0\1", (2**bits - 1).to_bytes(bits // 8 + 1))
    key, authority = asyncssh.import_public_key(b"ssh-rsa " + base64.b64encode(data)), new_key()
    keys = parse(b"cert-authority " + authority.export_public_key())
    assert bool(keys.lines_for(Offer(key, authority, ["ann"]), "ann")) == wanted
