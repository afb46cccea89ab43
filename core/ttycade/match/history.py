"""What has stopped a game so far. It is read from the replay, so leaving resets nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from ttycade.replay.records import Mark


@dataclass
class History:
    resumes: int = 0
    interruptions: int = 0
    rewound_ms: int = 0
    """How far behind the host's clock its pauses have stopped it, in all."""
    unranked: str | None = None
    away_since: datetime | None = None
    """When it was left, if its clock has run on since."""
    awaited: str | None = None
    """If it was left before a client's last keys came: `LoneClient.saved`."""

    @staticmethod
    def of(marks: Iterable[Mark]) -> "History":
        history = History()
        for mark in marks:
            match mark.name, mark.text:
                case "resume", _:
                    history.resumes += 1
                    history.away_since = history.awaited = None
                case ("interruption", _) | ("pause", "choice"):  # as replays 1 and 2 have it
                    history.interruptions += 1
                case "pause", _:
                    history.awaited = None
                case "rewound", ms:
                    history.rewound_ms += int(ms)
                case "unranked", reason:
                    history.unranked = history.unranked or reason
                case "away", since:
                    history.away_since = datetime.fromisoformat(since)
                case "awaited", saved:
                    history.awaited = saved
        return history
