"""Writing files so that a failure, a signal or a crash leaves what was there.

What is written whole is first a hidden draft beside its place, and is then renamed. Its writer
keeps the draft locked. So an unlocked one was left by kill -9, and the next writer removes it.
"""

import contextlib
import fcntl
import os
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ttycade import signals


def replace(path: Path, data: bytes | Iterable[bytes], draft_name: str = "") -> None:
    """What is too large to hold can be given in parts. A device or a pipe is only written to.

    Files that may never have a next writer share a `draft_name`, so that their drafts have one.
    """
    parts = [data] if isinstance(data, bytes) else data
    if path.exists() and not path.is_file():
        with path.open("wb") as file:
            file.writelines(parts)
        return
    with _replacing(path, lambda draft: draft.touch(exist_ok=False), draft_name) as draft:
        _write(draft, parts)


def new_folder(path: Path) -> contextlib.AbstractContextManager[Path]:
    """A private folder to fill. When the block ends, it takes the place of none or an empty one."""
    return _replacing(path, lambda draft: draft.mkdir(0o700))


def secret(path: Path, make: Callable[[], bytes], mode: int = 0o600) -> bytes:
    """The file's contents, made the first time. Of two processes that race, one wins for both."""
    if not path.exists():
        with _draft(path, lambda draft: draft.touch(mode, exist_ok=False)) as draft:
            if not os.path.lexists(path):
                _write(draft, [make()])
                draft.replace(path)
    return path.read_bytes()


def stamp_of(path: Path) -> tuple[int, ...] | None:
    """It changes with the file, even where quick edits share a time. None while there is none."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _write(path: Path, parts: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(parts)
        file.flush()
        os.fsync(file.fileno())


@contextlib.contextmanager
def _replacing(path: Path, create: Callable[[Path], None], draft_name: str = "") -> Iterator[Path]:
    path = path.resolve()  # keep a symbolic link a link
    old = path.stat() if path.exists() else None
    with _draft(path.with_name(draft_name or path.name), create) as draft:
        yield draft
        if old:
            draft.chmod(stat.S_IMODE(old.st_mode))
            with contextlib.suppress(OSError):  # root must not take a file from its owner
                os.chown(draft, old.st_uid, old.st_gid)
        draft.replace(path)


@contextlib.contextmanager
def _draft(path: Path, create: Callable[[Path], None]) -> Iterator[Path]:
    """Waits for any other writer of the path. `create` raises FileExistsError if there is one."""
    draft = path.with_name(f".{path.name}.draft")
    with signals.cleaning_up_first(), contextlib.ExitStack() as stack:
        while True:
            try:
                with signals.delayed():
                    create(draft)
                    try:
                        descriptor = _open(draft)
                    except FileNotFoundError:  # another writer took it for an old one
                        continue
                    stack.callback(_discard, draft, descriptor)
            except FileExistsError:
                with contextlib.suppress(FileNotFoundError):
                    _discard(draft, _open(draft))
            else:
                if _lock(draft, descriptor):
                    break
        yield draft


def _open(draft: Path) -> int:
    writable = draft.is_file() and os.access(draft, os.W_OK)  # NFS locks no other file
    return os.open(draft, (os.O_RDWR if writable else os.O_RDONLY) | os.O_NOFOLLOW | os.O_NONBLOCK)


def _lock(draft: Path, descriptor: int) -> bool:
    """False if, by then, it has been renamed or removed."""
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    try:
        return os.path.samestat(os.fstat(descriptor), draft.lstat())
    except FileNotFoundError:
        return False


def _discard(draft: Path, descriptor: int) -> None:
    try:
        if _lock(draft, descriptor):
            with signals.delayed():
                shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
    finally:
        os.close(descriptor)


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
