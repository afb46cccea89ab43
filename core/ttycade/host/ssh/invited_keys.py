"""The file of `--authorized-keys`. Edits count at once. While it is unreadable, nobody gets in."""

from pathlib import Path

import asyncssh

from ttycade.errors import UserError
from ttycade.host.ssh import authorized_keys
from ttycade.host.ssh.authorized_keys import AuthorizedKeys, Offer, Sponsors
from ttycade.runtime.background import log


class InvitedKeys:
    def __init__(self, path: Path) -> None:
        self._path, self._data, self._keys = path, b"", AuthorizedKeys()
        if not authorized_keys.is_key_file(data := self._read()):
            raise UserError(f"{path}: it holds no key: name a file of SSH public keys")
        self._parse_if_changed(data)

    def lines_for(self, offer: Offer, user: str, sponsors: Sponsors) -> asyncssh.SSHAuthorizedKeys:
        """Raises UserError, with the reason, if there are none."""
        try:
            self._parse_if_changed(self._read())
        except UserError as error:
            log.warning("failure %a", str(error))
            raise UserError("the file of authorized keys cannot be read") from None
        if lines := self._keys.lines_for(offer, user, sponsors):
            return lines
        raise UserError(self._keys.why_none(offer, sponsors))

    def _read(self) -> bytes:
        try:
            return self._path.read_bytes()
        except OSError as error:
            cause = f"{self._path}: {error.strerror}"
            raise UserError(f"{cause}: name a file of SSH public keys") from None

    def _parse_if_changed(self, data: bytes) -> None:
        if data != self._data:
            self._data, self._keys = data, authorized_keys.parse(data)
            for fault in self._keys.faults:
                log.warning("ignored %a", f"{self._path}, {fault}")
