"""What the owner of an arcade can do. All of it is safe while a host is running."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

import trio

from ttycade.config import editing, reading
from ttycade.engine import program
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import printable
from ttycade.store import admission, backup, headers, leases, library, players
from ttycade.store.backend import Backend
from ttycade.store.records import InUseError, Player, StorageError

LEAVING_SECONDS = 10.0  # a host closes a banned player's sessions well within this


class AdminStore:
    def __init__(self, backend: Backend) -> None:
        self._backend, self._paths = backend, backend.paths
        self._read, self._write = backend.read, backend.write

    async def players(self) -> list[tuple[Player, list[str]]]:
        """Everyone, with the fingerprints of their keys."""
        return await self._read(
            lambda sql: [
                (player, list(map(players.fingerprint, players.keys_of(sql, player.account))))
                for player in players.everyone(sql)
            ]
        )

    async def set_banned(self, name: str, banned: bool) -> None:
        await self._write(players.set_banned, name, banned)

    async def bans(self) -> list[tuple[admission.BanKind, str]]:
        return await self._read(admission.bans)

    async def set_ban(
        self, kind: admission.BanKind, texts: Sequence[str], banned: bool
    ) -> list[str]:
        """Returns the keys' fingerprints, or the addresses, as they are stored."""
        return await self._write(admission.set_ban, kind, texts, banned)

    async def set_silenced(self, name: str, silenced: bool) -> None:
        await self._write(players.set_silenced, name, silenced)

    async def set_motd(self, text: str) -> None:
        await self._write(players.set_motd, text)

    async def rename(self, old: str, new: str) -> Player:
        return await self._write(players.rename, old, new)

    async def reserve(self, name: str, lines: Sequence[str]) -> Player:
        return await self._write(players.reserve, name, lines)

    async def add_key(self, name: str, lines: Sequence[str]) -> None:
        await self._write(lambda sql: [players.add_key(sql, name, line) for line in lines])

    async def index_pending(self) -> None:
        """Where the disk allows it. With no games waiting, nothing is written."""
        if self._paths.replays.is_dir():
            with contextlib.suppress(StorageError):
                await self._backend.catch_up()

    async def remove_key(self, name: str, fingerprint: str) -> None:
        await self._write(players.remove_key, name, fingerprint)

    async def remove_player(self, name: str) -> str:
        """Whoever takes the name next inherits nothing. A shared game stays with the others.

        Returns the name as it was shown.
        """
        player = await self._read(players.require, name)
        account, compute = player.account, self._backend.workers.compute
        await compute(reading.load, self._paths.config)  # a bad file stops this before any change
        await self.set_banned(account, True)
        give_up = trio.current_time() + LEAVING_SECONDS
        while not await self._discard_games(account):
            if trio.current_time() > give_up:
                raise UserError(
                    f"{player.name} is banned, but still playing: try again when they leave"
                )
            await trio.sleep(0.2)
        await compute(editing.forget, self._paths.config, account)
        await self._write(players.remove, account)
        await self._backend.catch_up()  # the matches that they shared
        return player.name

    async def remove_score(self, replay_id: str) -> None:
        await self._backend.catch_up()
        if not await self._read(library.entry, printable(replay_id)):
            advice = f"{program.name()} scores lists the ids"
            raise UserError(f"there is no replay {quoted(replay_id)}: {advice}")
        await self._write(library.discard, self._paths, replay_id, None, True)
        await self._backend.count_matches()

    async def rebuild(self, report: Callable[[str, str | None], object]) -> None:
        """Index every file again, and drop the rows of any that have gone.

        `report` is called with each game's id, and its fault or None.
        """
        leases.mark_pending(self._paths, await self._read(library.all_replays))
        leases.mark_all_pending(self._paths)
        await self._backend.catch_up(None, lambda summary: report(summary.replay, summary.fault))

    async def back_up(self, folder: Path) -> None:
        await self._backend.workers.wait_for("disk", backup.back_up, self._paths, folder)

    async def _discard_games(self, account: str) -> bool:
        """False if one is being played."""
        paths = self._paths
        await self._backend.catch_up()
        # A game in play has no row yet, and nor has one that cannot be simulated here.
        waiting = [r for r in leases.pending(paths) if account in headers.accounts(paths.replay(r))]
        with contextlib.suppress(InUseError):
            for replay in dict.fromkeys(waiting + await self._read(library.mentions, account)):
                await self._write(library.discard, paths, replay, account, True)
            return True
        return False
