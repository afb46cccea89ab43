"""How to reach a host, in the words that its owner passes on."""

import ipaddress
import shlex
import socket

from ttycade.engine import program

DEFAULT_PORT, SSH_PORT = 2222, 22
EVERY_ADDRESS = ("0.0.0.0", "::", "")


def greeting(address: str, port: int, invited_only: bool) -> str:
    """What `serve` prints as it starts: where it is, and who can come in."""
    lines = [
        f"listening on {address}:{port}",
        f"Connect with: {ssh_line('YOUR_NAME', address, port)}",
    ]
    if is_private(address):
        lines.append("Only this machine can. To let others in, add: --host 0.0.0.0")
    if invited_only:
        invite = f"{program.name()} admin invite NAME KEY_FILE"
        lines.append(f"Only invited keys get in. To invite somebody, run: {invite}")
    elif not is_private(address):
        lines.append("Anybody can. To let in only invited keys, add: --authorized-keys /dev/null")
    return "\n".join(lines)


def ssh_line(name: str, address: str, port: int) -> str:
    machine = socket.gethostname() if address in EVERY_ADDRESS else address
    option = "" if port == SSH_PORT else f"-p {port} "
    return f"ssh {option}{shlex.quote(f'{name}@{machine}')}"


def is_private(address: str) -> bool:
    """Whether only this machine can connect."""
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return address == "localhost"
