"""`--authorized-keys` beside OpenSSH's own server, on the same file."""

import getpass
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from tests.support.hosting import LOOPBACK, Host, asyncssh, in_time, plain_sshd, who_is
from tests.support.programs import need
from ttycade.host.authorized_keys import Permit, parse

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


def test_a_certificate_without_its_private_key_is_refused(servers):
    host, _ = servers
    invite(host, f"cert-authority {host.public_key('authority')}")
    certify(host, "cat", "-n cat")
    (wrong,) = asyncssh.load_keypairs(host.key("stranger"))
    (right, *_) = asyncssh.load_keypairs(host.key("cat"))
    assert right.has_cert
    right.sign = wrong.sign

    async def connect():
        async with host.connect("cat", client_keys=[right]):
            pass

    with pytest.raises(asyncssh.PermissionDenied):
        in_time(connect())


def test_a_forced_command_and_no_pty_hold(servers):
    host, _ = servers
    forced, plain = host.public_key("dot"), host.public_key("eli")
    invite(host, f'command="scores --json" {forced}\nrestrict {plain}')
    assert host.run("dot", "play tetris").stdout == b"[]\n"
    assert b"your key is not allowed one" in host.run("eli").stderr
    assert b"PTY allocation request failed" in host.run("eli", flags=["-tt"]).stderr


def permit_for(text, now=0.0, address=LOOPBACK, encoding="utf-8"):
    key = asyncssh.generate_private_key("ssh-ed25519")
    keys = parse(text.format(key.export_public_key().decode().strip()).encode(encoding))
    return keys.permit(key.public_data, None, "ann", address, now)


def test_a_revoked_key_is_refused_whatever_other_lines_say():
    assert permit_for("{0}\n@revoked {0}") is None


def test_a_key_expires_at_its_second():
    moment = datetime(2030, 1, 2, 3, 4, 5, tzinfo=UTC).timestamp()
    line = 'expiry-time="20300102030405Z" {}'
    assert (permit_for(line, moment), permit_for(line, moment + 1)) == (Permit(), None)


def test_ipv6_networks():
    line = 'from="2001:DB8::/32" {}'
    assert (permit_for(line, address="2001:db8::7"), permit_for(line)) == (Permit(), None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_as_editors_save_it(encoding):
    assert permit_for("# José\r\n{} José\r\n", encoding=encoding) == Permit()


@pytest.mark.parametrize("character", "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029")
def test_only_a_line_feed_ends_a_comment(character):
    other = asyncssh.generate_private_key("ssh-ed25519").export_public_key().decode().strip()
    assert permit_for(f"# old{character}{{}}") is None
    assert permit_for(f"{other} old{character}{{}}") is None
    assert permit_for(f"{{}} old{character}comment") == Permit()


def test_a_stray_byte_in_a_comment_changes_nothing():
    key = asyncssh.generate_private_key("ssh-ed25519")
    keys = parse(b'# \xe9\ncommand="room caf\xc3\xa9" ' + key.export_public_key())
    assert keys.permit(key.public_data, None, "ann", LOOPBACK, 0) == Permit("room café")
