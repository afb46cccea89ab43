"""Writing files so that a failure or a crash leaves what was there."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path


def replace(path: Path, data: bytes | Iterable[bytes]) -> None:
    """What is too large to hold can be given in parts."""
    path = path.resolve()  # keep a symbolic link a link
    old = path.stat() if path.exists() else None
    with _draft(path, [data] if isinstance(data, bytes) else data, 0o666) as draft:
        if old:
            draft.chmod(old.st_mode & 0o777)
            with contextlib.suppress(OSError):  # root must not take a file from its owner
                os.chown(draft, old.st_uid, old.st_gid)
        draft.replace(path)


def secret(path: Path, make: Callable[[], bytes], mode: int = 0o600) -> bytes:
    """The file's contents, made the first time. Of two processes that race, one wins for both."""
    if not path.exists():
        with _draft(path, [make()], mode) as draft, contextlib.suppress(FileExistsError):
            os.link(draft, path)
    return path.read_bytes()


@contextlib.contextmanager
def _draft(path: Path, parts: Iterable[bytes], mode: int) -> Iterator[Path]:
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        with open(descriptor, "wb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(descriptor)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


class Appender:
    """Writes each record at once, so that kill -9 loses none.

    It never raises. What the disk refuses is kept, and offered again with the next record.
    """

    def __init__(self, path: Path, keep_bytes: int = 0) -> None:
        self.path = path
        self.error: str | None = None
        self._keep_bytes = keep_bytes
        self._descriptor: int | None = None
        self._backlog = bytearray()

    def write(self, data: bytes) -> None:
        self._backlog += data
        try:
            if self._descriptor is None:
                self._descriptor = self._open()
            while self._backlog:
                del self._backlog[: os.write(self._descriptor, self._backlog)]
            self.error = None
        except OSError as error:
            self.error = error.strerror or "write failed"

    def close(self) -> None:
        """Blocks until the disk has it."""
        self.write(b"")
        if self._descriptor is not None:
            with contextlib.suppress(OSError):  # devices and pipes cannot be synced
                os.fsync(self._descriptor)
            with contextlib.suppress(OSError):
                os.close(self._descriptor)

    def _open(self) -> int:
        # Non-blocking, so that a pipe which nobody reads cannot freeze the game.
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NONBLOCK
        descriptor = os.open(self.path, flags, 0o666)
        try:
            if os.fstat(descriptor).st_size > self._keep_bytes:
                os.ftruncate(descriptor, self._keep_bytes)
        except OSError:
            os.close(descriptor)
            raise
        return descriptor
