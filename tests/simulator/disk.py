"""A disk that fills up, at the border: `os` and `sqlite3`."""

import contextlib
import errno
import os
import sqlite3
from functools import cache
from os import fsync as real_fsync
from os import open as real_open
from os import write as real_write
from unittest.mock import patch

DISK_FAULTS = ("writes", "new files", "database")


class Disk:
    """Stands in for `os`. `refused` has some of DISK_FAULTS."""

    def __init__(self):
        self.refused, self.spare_bytes = set(), 0
        self.on_open = self.on_write = lambda path, data=b"": None
        """Told of what is asked for, whether or not there is room."""
        self._paths = {}  # by descriptor

    def __getattr__(self, name):
        return getattr(os, name)

    @property
    def refuses_files(self):
        return bool(self.refused - {"database"})

    def open(self, path, flags, mode=0o777, **where):
        if flags & os.O_CREAT:
            self.on_open(path)
            if "new files" in self.refused and not os.path.exists(path):
                raise _no_space()
        descriptor = real_open(path, flags, mode, **where)
        self._paths[descriptor] = path
        return descriptor

    def write(self, descriptor, data):
        offered = bytes(data)
        try:
            if "writes" in self.refused:  # the last few bytes of room tear a record
                data = offered[: self.spare_bytes]
                self.spare_bytes -= len(data)
                if not data:
                    raise _no_space()
            return real_write(descriptor, data)
        finally:
            self.on_write(self._paths.get(descriptor, ""), offered)

    def fsync(self, descriptor):
        if "writes" in self.refused:
            raise _no_space()
        real_fsync(descriptor)

    @contextlib.contextmanager
    def installed(self):
        connect = sqlite3.connect

        def connect_here(*arguments, factory=sqlite3.Connection, **options):
            connection = connect(*arguments, factory=_filling(factory), **options)
            connection.disk = self
            return connection

        with (
            patch.multiple(os, open=self.open, write=self.write, fsync=self.fsync),
            patch.object(sqlite3, "connect", connect_here),
        ):
            yield


@cache
def _filling(kind):
    class Filling(kind):
        """A transaction that has changed a row fails when it ends."""

        def __enter__(self):
            self._changes = self.total_changes
            return super().__enter__()

        def __exit__(self, kind, *error):
            if not kind and "database" in self.disk.refused and self.total_changes > self._changes:
                self.rollback()
                full = sqlite3.OperationalError("database or disk is full")
                full.sqlite_errorcode = sqlite3.SQLITE_FULL  # without it, it means damage
                raise full
            return super().__exit__(kind, *error)

    return Filling


def _no_space():
    return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
