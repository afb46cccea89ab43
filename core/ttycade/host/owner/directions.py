"""How to reach a host, in the words that its owner passes on."""

import ipaddress
import shlex
import socket

DEFAULT_PORT, SSH_PORT = 2222, 22
EVERY_ADDRESS = ("0.0.0.0", "::", "")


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
