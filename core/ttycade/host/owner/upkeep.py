"""What a host does every few seconds: it applies the owner's edits and bans, and logs."""

import itertools
import time
from collections import deque
from dataclasses import dataclass, field

import trio

from ttycade import collector
from ttycade.errors import UserError
from ttycade.host.fairness.admission import Admission
from ttycade.host.fairness.log import LimitedLog
from ttycade.host.open_session import OpenSession
from ttycade.host.sessions import Sessions
from ttycade.host.ssh.connection import ClientConnection
from ttycade.runtime.background import log
from ttycade.store.store import Store

CHECK_SECONDS = 2.0
LOAD_READINGS = 5


def _clocks() -> tuple[float, float]:
    return time.monotonic(), time.thread_time()


@dataclass
class Upkeep:
    store: Store
    admission: Admission[ClientConnection]
    sessions: Sessions
    log_handler: LimitedLog
    _readings: deque[tuple[float, float]] = field(
        default_factory=lambda: deque([_clocks()], LOAD_READINGS)
    )

    @property
    def load(self) -> float:
        """The part of a core that the event loop has used lately."""
        (then, cpu_then), (now, cpu_now) = self._readings[0], _clocks()
        return (cpu_now - cpu_then) / (now - then)

    async def run(self) -> None:
        """A fault is logged, and the next check still comes."""
        for number in itertools.count():
            collector.tune_for_host(len(self.admission.inside))
            await trio.sleep(CHECK_SECONDS)
            try:
                await self._check()
                # `admin` asks for this itself, so a busy host can afford to look less often.
                if number % (1 + len(self.admission.inside) // 10) == 0:
                    await self.dismiss_unwelcome()
            except (UserError, OSError) as error:
                log.warning("failure %a", str(error))
            except Exception:
                log.exception("crash in the host's upkeep")

    async def _check(self) -> None:
        self._readings.append(_clocks())
        self.log_handler.summarise_if_due()
        while self.store.messages:
            log.warning("%a", self.store.messages.pop())
        for connection in list(self.admission.inside):
            connection.check_environment()
        await self.store.settings.reload()
        self.admission.raise_descriptor_limit()
        for opened in self.sessions.open:
            opened.apply_limits()

    async def dismiss_unwelcome(self) -> list[OpenSession]:
        """Notice what `admin` has done to the database. Returns the sessions that are ending."""
        inside = [(each, who) for each in self.sessions.open for who in each.credentials()]
        idle = [(each, who) for each in self.admission.inside if (who := each.idle_credentials)]
        if not (everyone := [*inside, *idle]):
            return []
        reasons = await self.store.logins.why_unwelcome([who for _, who in everyone])
        for (each, _), reason in zip(everyone, reasons, strict=True):
            if reason and isinstance(each, OpenSession):
                each.dismiss(reason)
            elif reason and isinstance(each, ClientConnection) and each.idle_credentials:
                each.disconnect(reason)
        return [each for each in self.sessions.open if each.dismissal]
