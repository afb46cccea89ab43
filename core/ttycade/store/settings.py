"""Each player's settings. Locally they are in config.toml; a host adds its database on top."""

import contextlib
import json
from collections import ChainMap
from collections.abc import Mapping

import trio

from ttycade.config import editing, reading
from ttycade.config.brought import layered
from ttycade.config.reading import Config
from ttycade.config.settings import HOST_OPTIONS, Changes, SettingPath, Settings, SettingValue
from ttycade.errors import UserError
from ttycade.files import stamp_of
from ttycade.runtime.background import log
from ttycade.store.database import Sql
from ttycade.store.gateway import Gateway


class PlayerSettings:
    def __init__(self, gateway: Gateway, config: Config, limits: Mapping[str, int]) -> None:
        """`limits` come from the command line, and win over the file's."""
        self._gateway, self._workers = gateway, gateway.workers
        self._path, self.config = gateway.paths.config, config
        defaults = {name: int(option.default) for name, option in HOST_OPTIONS.items()}
        self.limits = ChainMap(dict(limits), config.host, defaults)
        self._stamp = stamp_of(self._path)
        self._saving = trio.StrictFIFOLock()  # keeps changes in the order that they were made
        self._unsaved: dict[str, dict[SettingPath, SettingValue]] = {}

    async def load(self, account: str | None, brought: Changes | None = None) -> Settings:
        """What they have `brought` with `join` lies between the defaults here and their own."""
        if not self._gateway.hosted:
            async with self._saving:
                await self.reload()
        own = dict(self.config.players.get(account or "", {}))
        if self._gateway.hosted and account:
            with contextlib.suppress(UserError):  # play goes on without a database
                own |= await self._gateway.read(_stored, account)
        own |= self._unsaved.get(account or "", {})
        return layered(self.config.everyone, brought or {}, own)

    async def save(self, account: str, changes: Changes) -> None:
        """It cannot be cancelled, so that quitting straight after a change keeps it."""
        self._unsaved.setdefault(account, {}).update(changes)
        with trio.CancelScope(shield=True):
            async with self._saving:
                if not (batch := self._unsaved.pop(account, None)):
                    return  # an earlier call took these changes along
                if self._gateway.hosted:
                    await self._gateway.write(_store, account, batch)
                    return
                try:
                    await self._workers.compute(editing.save, self._path, account, batch)
                except UserError as error:
                    raise UserError(str(error).replace(str(self._path), self._path.name)) from None

    async def reload(self) -> None:
        """Take up edits to the file. If it has gone bad, the last good one stands."""
        if (stamp := stamp_of(self._path)) and stamp != self._stamp:
            self._stamp = stamp
            try:
                self.config = await self._workers.compute(reading.load, self._path)
                self.limits.maps[1] = self.config.host
            except UserError as error:
                log.warning("failure %a", str(error))
            except BaseException:
                self._stamp = None
                raise


def _stored(sql: Sql, account: str) -> Changes:
    rows = sql.execute("SELECT path, value FROM settings WHERE account = ?", [account])
    pairs = ((json.loads(path), json.loads(value)) for path, value in rows)
    return {tuple(path): tuple(v) if isinstance(v, list) else v for path, v in pairs}


def _store(sql: Sql, account: str, changes: Changes) -> None:
    for path, value in changes.items():
        sql.put("settings", account, json.dumps(path), json.dumps(value))
