"""A real host on loopback, the OpenSSH client, and a link that can die."""

import asyncio
import contextlib
import getpass
import json
import os
import re
import select
import socket
import subprocess
import threading
import time
import warnings
from pathlib import Path

from tests.support.programs import TTYCADE, need, strict
from tests.support.real_pty import PATIENCE, Pty
from ttycade.host.owner.control import ask_hosts

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import asyncssh

LOOPBACK = "127.0.0.1"
RANKED = r"Number \d+ (?:in|of)\b".replace(" ", r"(?: | *\n.*? )")  # it may wrap, beside the field


def until(condition, seconds=PATIENCE):
    """Its first true answer."""
    end = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)
    return answer


def in_time(coroutine):
    """Run a client of asyncssh's, which would otherwise wait for ever."""
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE * 2))


class Host:
    """`ttycade serve`, with its data, its log and its clients' keys under one folder."""

    def __init__(self, folder, *options, command=(*TTYCADE, "serve", "--port", "0")):
        self.folder, self.home = folder, folder / "home"
        self._environment = strict({"TTYCADE_HOME": str(self.home), "LANG": "C.UTF-8"})
        with (folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [*command, *map(str, options)],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        greeting = re.fullmatch(rf"listening on {LOOPBACK}:(\d+)\n", self.process.stdout.readline())
        assert greeting, self.log
        self.port = int(greeting[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.kill()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def logged(self, pattern):
        return until(lambda: re.search(pattern, self.log))

    def key(self, name):
        """The path of a private key, made on first use. The public one is beside it."""
        path = self.folder / f"{name}.key"
        if not path.exists():
            key = asyncssh.generate_private_key("ssh-ed25519")
            path.touch(0o600)
            key.write_private_key(path)
            key.write_public_key(f"{path}.pub")
        return path

    def public_key(self, name):
        return Path(f"{self.key(name)}.pub").read_text().strip()

    def options(self, keys, port=None):
        """For ssh, scp and sftp: nothing of the user's own is read."""
        settings = [
            f"Port={port or self.port}",
            f"UserKnownHostsFile={self.folder / 'known_hosts'}",
            *("GlobalKnownHostsFile=/dev/null", "HostKeyAlias=arcade", "LogLevel=INFO"),
            *("StrictHostKeyChecking=accept-new", "IdentitiesOnly=yes", "IdentityAgent=none"),
            "KexAlgorithms=curve25519-sha256",  # the quickest
            *([f"IdentityFile={self.key(key)}" for key in keys] or ["PubkeyAuthentication=no"]),
        ]
        return ["-F", "/dev/null", *(f"-o{setting}" for setting in settings)]

    def ssh(self, name, *, keys=None, flags=(), port=None):
        """Unless `keys` says otherwise, each name has one key of its own."""
        options = self.options([name] if keys is None else keys, port)
        return [need("ssh"), *map(str, flags), *options, "-l", name, LOOPBACK]

    def run(self, name, command="", env=None, **how):
        return self.run_program([*self.ssh(name, **how), *[command] * bool(command)], env)

    def run_program(self, argv, env=None, **how):
        return subprocess.run(
            argv,
            env={"PATH": os.environ["PATH"], **self._environment, **(env or {})},
            capture_output=True,
            timeout=PATIENCE * 6,
            start_new_session=True,  # so that nothing can ask on the real terminal
            **(how or {"stdin": subprocess.DEVNULL}),
        )

    def terminal(self, name, command="", *, keys=None, flags=(), port=None, **how):
        argv = self.ssh(name, keys=keys, flags=["-t", *flags], port=port)
        return Pty([*argv, *[command] * bool(command)], self.folder, **how)

    def connect(self, name, *, keys=None, **options):
        """With asyncssh's client, for what OpenSSH cannot do."""
        paths = [self.key(key) for key in ([name] if keys is None else keys)]
        settings = {"config": None, "agent_path": None, "known_hosts": None, "gss_host": None}
        settings |= {"client_keys": paths or None, "x509_trusted_certs": None}
        settings |= {"kex_algs": ["curve25519-sha256"], "encoding": None}
        return asyncssh.connect(LOOPBACK, self.port, username=name, **settings | options)

    def ttycade(self, *arguments, typed=""):
        """A command of the owner's. Returns its output."""
        done = self.run_program([*TTYCADE, *map(str, arguments)], input=typed, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def admin(self, *arguments):
        """One that may fail."""
        return self.run_program([*TTYCADE, "admin", *map(str, arguments)], input="", text=True)

    def sessions(self):
        """The rows of `admin status`, without the time that the command takes to start."""
        (answer,) = ask_hosts(self.home, {"command": "status"})
        return answer["sessions"]

    def scores(self, name):
        rows = json.loads(self.run("guest", "scores --json", keys=[]).stdout)
        return [row for row in rows if row["name"] == name]

    def memory_kb(self):
        with open(f"/proc/{self.process.pid}/status") as status:
            return int(re.search(r"VmRSS:\s+(\d+)", status.read())[1])

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))


@contextlib.contextmanager
def plain_sshd(folder, setting=""):
    """OpenSSH's server, for the keys in user.pub. Gives the client's command and its options."""
    sshd, client = need("sshd"), need("ssh")
    for name in ("host", "user"):
        keygen = [need("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", folder / name]
        subprocess.run(keygen, check=True)
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    if os.geteuid() == 0:  # the service manager would have made it
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
    (folder / "known").write_text(f"[{LOOPBACK}]:{port} {(folder / 'host.pub').read_text()}")
    (folder / "config").write_text(f"""
        ListenAddress {LOOPBACK}:{port}
        HostKey {folder}/host
        AuthorizedKeysFile {folder}/user.pub
        AuthenticationMethods publickey
        AllowUsers {getpass.getuser()}
        AcceptEnv LANG
        KexAlgorithms curve25519-sha256
        PermitUserRC no
        PidFile none
        StrictModes no
        {setting}
    """)
    with (log := folder / "sshd.log").open("a") as stream:
        known = subprocess.run([sshd, "-T", "-f", folder / "config"], capture_output=True).stdout
        # From version 9.8, sshd shuts out an address that has been refused a few times.
        lenient = ["-oPerSourcePenalties=no"] if b"persourcepenalties" in known else []
        server = subprocess.Popen([sshd, "-De", "-f", folder / "config", *lenient], stderr=stream)
    with server:
        try:
            until(lambda: "Server listening" in log.read_text() or server.poll() is not None)
            assert server.poll() is None, log.read_text()
            yield [
                *(client, "-F", os.devnull, "-p", str(port), "-oBatchMode=yes"),
                *("-oIdentitiesOnly=yes", "-oSendEnv=LANG", f"-oUserKnownHostsFile={folder}/known"),
            ]
        finally:
            server.terminate()


class Relay:
    """Carries one connection to a host. After `die`, it forwards nothing and closes nothing."""

    def __init__(self, host):
        self._listener, self._dead = socket.create_server((LOOPBACK, 0)), threading.Event()
        self._listener.settimeout(PATIENCE)
        self.port, self._ends = self._listener.getsockname()[1], []
        self._thread = threading.Thread(target=self._carry, args=[host.port])
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.die()
        for end in (self._listener, *self._ends):
            end.close()

    def die(self):
        self._dead.set()
        self._thread.join()

    def _carry(self, port):
        with contextlib.suppress(OSError):
            self._ends = ends = [self._listener.accept()[0]]
            ends.append(socket.create_connection((LOOPBACK, port)))
            while not self._dead.is_set():
                for end in select.select(ends, [], [], 0.02)[0]:
                    if not (data := end.recv(1 << 16)):
                        raise ConnectionResetError
                    ends[end is ends[0]].sendall(data)
        if not self._dead.is_set():
            for end in self._ends:
                end.close()


def select_row(terminal, label):
    """Move the marker to the row that starts with this."""
    terminal.expect(rf"(?s)(?=.*▸).* {re.escape(label)}")
    for _ in range(40):
        marked = terminal.expect(r"▸ +(\S+(?: \S+)*)")[1]
        if marked.startswith(label):
            return
        terminal.send("down")
        terminal.expect(rf"▸ +(?! |{re.escape(marked)}(?! ?\S))")
    raise AssertionError(f"no item {label!r}:\n{terminal.text()}")


def choose(terminal, label):
    select_row(terminal, label)
    terminal.send("enter")


def press_until(terminal, key, pattern):
    """For screens that ignore keys at first: a countdown, or the end of a game."""
    end = time.monotonic() + PATIENCE
    while not (match := re.search(pattern, terminal.text())):
        assert time.monotonic() < end, f"no {pattern!r} on the screen:\n{terminal.text()}"
        terminal.send(key)
        terminal.drain(0.05)
    return match


def end_a_game(terminal):
    """Of 2048, after a few moves."""
    terminal.send(*["left", "down", "right", "up"] * 4, "p")
    choose(terminal, "End game")


def finish_a_game(host, name, *options):
    """A short ranked game of 2048. Returns its row in the scores."""
    with host.terminal(name, " ".join(["play 2048", *options])) as terminal:
        terminal.expect("Score")
        end_a_game(terminal)
        if "--daily" in options:
            terminal.expect("End your attempt")
            terminal.send("y")
        terminal.expect(RANKED)
    return host.scores(name)[0]


def who_is(host, name, **how):
    """The name that the arcade knows this client by."""
    with host.terminal(name, **how) as terminal:
        terminal.expect("ttycade,|Lobby")
        terminal.send("up")
        return terminal.expect(r"(?s)Player +(\S+(?: \d+)?).*Quit")[1]


def log_in(terminal, name, password):
    choose(terminal, "Log in")
    terminal.send(name, "enter", password, "enter")
