"""A folder for one run's unfinished files, which a later run clears if this one is killed."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ruleql.diagnostics import data_error

_PREFIX = ".ruleql-run-"


@contextmanager
def workspace(parent: Path | None = None) -> Iterator[Path]:
    """Beside the results, so that they can be renamed into place; else among the temporary files."""
    parent = (parent or Path(tempfile.gettempdir())).absolute()
    folder, lock = None, None
    try:
        try:
            _clear_abandoned(parent)
            # Another run may take a new folder for abandoned before it is locked. After several
            # tries it must be a file system without locks, where no other run can clear it either.
            for is_last in (False, False, False, False, True):
                folder = parent / f"{_PREFIX}{os.urandom(6).hex()}"
                folder.mkdir(mode=0o700)
                if ((lock := _locked(folder)) and (folder / "lock").exists()) or is_last:
                    break
                _remove(folder, lock)
        except OSError as error:
            hint = "name a folder that exists and can be written; for the results, with --out FILE"
            raise data_error(f"cannot write in {parent}: {error.strerror}", hint) from None
        assert folder
        yield folder
    finally:
        if folder:
            _remove(folder, lock)


def _locked(folder: Path) -> sqlite3.Connection | None:
    """SQLite's lock works on every system and between threads, and ends with its process."""
    with suppress(sqlite3.Error):
        connection = sqlite3.connect(folder / "lock", timeout=0, isolation_level=None, check_same_thread=False)
        try:
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error:
            connection.close()
            raise
        return connection
    return None


def _clear_abandoned(parent: Path) -> None:
    for name in os.listdir(parent):
        if name.startswith(_PREFIX) and not (parent / name).is_symlink() and (lock := _locked(parent / name)):
            _remove(parent / name, lock)


def _remove(folder: Path, lock: sqlite3.Connection | None) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if lock:
        lock.close()
        # Windows only lets go of the lock's file now.
        shutil.rmtree(folder, ignore_errors=True)
