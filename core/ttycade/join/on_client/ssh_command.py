"""The ssh command line, made to fit the user's own ssh and its configuration."""

import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ttycade.errors import UserError, quoted

USUAL_PORT, SSH_PORT = "2222", "22"
ASKING_SECONDS = 30  # for ssh to read its configuration, which can run commands
WHILE_DRAWING = (
    *("ServerAliveInterval=1", "ServerAliveCountMax=3"),  # so that a dead link is soon noticed
    "ControlPath=none",  # a shared connection would not heed those, and would outlive its link
    *("EscapeChar=none", "SendEnv=NO_COLOR", "SendEnv=LANG", "SendEnv=LC_*", "SendEnv=TZ"),
)
_WITH_PORT = re.compile(r"((?:.*@)?)(?:\[(.+)\]|([^:@]+)):([0-9]+)")


@dataclass(frozen=True)
class SshCommand:
    start: Sequence[str]
    """The user's ssh, with a port if one must be given."""
    destination: str
    settings: dict[str, str]
    """What ssh says that it would use, by lower-case name. Other clients say nothing."""

    @staticmethod
    def to(destination: str, port: int | None, ssh: Sequence[str]) -> "SshCommand":
        if not shutil.which(ssh[0]):
            raise UserError(f"{ssh[0]} cannot be run: install it, or name another with --ssh")
        if "://" not in destination and (found := _WITH_PORT.fullmatch(destination)):
            if len(found[4]) > 5 or not 0 < int(found[4]) < 1 << 16:
                raise UserError(f"the port cannot be {quoted(found[4])}: use 1 to 65535")
            destination, port = found[1] + (found[2] or found[3]), port or int(found[4])
        start = [*ssh, "-p", str(port)] if port else list(ssh)
        settings, files = _settings(start, destination)
        if not port and settings.get("port", SSH_PORT) == SSH_PORT:
            start += [] if _names_port_22(start, destination, files) else ["-p", USUAL_PORT]
        return SshCommand(start, destination, settings)

    def printing(self, command: Sequence[str]) -> list[str]:
        return self._line("-T", [], command)

    def drawing(self, command: Sequence[str]) -> list[str]:
        options = list(WHILE_DRAWING)
        if self.settings.get("connecttimeout") == "none":
            options.append("ConnectTimeout=10")
        if "obscurekeystroketiming" in self.settings:  # an ssh before 9.5 would refuse it
            options.append("ObscureKeystrokeTiming=no")
        return self._line("-t", options, command)

    def _line(self, terminal: str, options: list[str], command: Sequence[str]) -> list[str]:
        if command and "remotecommand" in self.settings:  # ssh refuses to have both
            options = [*options, "RemoteCommand=none"]
        words = [word for option in options for word in ("-o", option)]
        remote = [shlex.join(command)] if command else []
        return [*self.start, terminal, *words, "--", self.destination, *remote]


def _settings(ssh: Sequence[str], destination: str) -> tuple[dict[str, str], list[str]]:
    """Those for this destination, and the files that they were read from. Nothing connects."""
    try:
        done = subprocess.run(
            [*ssh, "-G", "-v", "--", destination],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="surrogateescape",
            timeout=ASKING_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return {}, []
    lines = done.stdout.splitlines() if done.returncode == 0 else []
    files = re.findall(r"(?m)^debug1: Reading configuration data (.+?)\r?$", done.stderr)
    return dict(line.partition(" ")[::2] for line in lines), files


def _names_port_22(ssh: Sequence[str], destination: str, files: Sequence[str]) -> bool:
    """ssh says 22 for no port too. So it is asked again, with another port after all its files."""
    outermost = dict.fromkeys([*files[:1], *(f for f in files if f.endswith("/ssh_config"))])
    with tempfile.NamedTemporaryFile("w", errors="surrogateescape") as config:
        config.writelines(f'Include "{Path(file).absolute()}"\n' for file in outermost)
        config.write(f"Host *\nPort {USUAL_PORT}\n")
        config.flush()
        return _settings([*ssh, "-F", config.name], destination)[0].get("port") == SSH_PORT
