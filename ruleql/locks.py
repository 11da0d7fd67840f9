"""Touching a file that this process may hold open in DuckDB.

DuckDB keeps other programs out with POSIX locks, and a process loses its lock on a file as soon as it closes
any descriptor of that file. On Windows a lock belongs to its handle, and none of this is needed.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

_MAGIC = b"DUCK"
_MAGIC_OFFSET = 8


def is_duckdb_file(path: Path) -> bool:
    """Reads through a descriptor that is open already, if there is one, so that no lock is lost."""
    if not os.path.isfile(path):
        return False
    if sys.platform != "win32":
        for descriptor in _descriptors(path):
            with suppress(OSError):
                return os.pread(descriptor, len(_MAGIC), _MAGIC_OFFSET) == _MAGIC
    with path.open("rb") as file:
        file.seek(_MAGIC_OFFSET)
        return file.read(len(_MAGIC)) == _MAGIC


def restore_read_lock(path: Path) -> None:
    """For after a DuckDB file is closed: locks it again, if another connection still reads it.

    A writer's lock needs no such care, since DuckDB refuses to open a file that the process is writing.
    """
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            held = _descriptors(path)
            modes = {fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE for descriptor in held}
            if modes == {os.O_RDONLY}:
                fcntl.lockf(held[0], fcntl.LOCK_SH | fcntl.LOCK_NB)


def _descriptors(path: Path) -> list[int]:
    """Those by which this process has the file open."""
    found = []
    with suppress(OSError):
        status = path.stat()
        for descriptor in map(int, os.listdir("/dev/fd")):
            with suppress(OSError):
                if os.path.samestat(os.fstat(descriptor), status):
                    found.append(descriptor)
    return found
