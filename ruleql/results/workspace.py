"""A folder for one run's unfinished files, which a later run clears if this one is killed."""

import os
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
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
                folder.mkdir(mode=_folder_mode())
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


def _folder_mode() -> int:
    """On Windows a private folder's files stay private when they are moved out, and colleagues could not open them."""
    return 0o777 if sys.platform == "win32" else 0o700


def refuse_if_held(*paths: Path) -> None:
    """Windows replaces no file that a program has open. Renaming a file to itself asks, and changes nothing."""
    for path in filter(os.path.isfile, paths if sys.platform == "win32" else ()):
        replace_file(path, path)


def replace_file(new: Path, target: Path) -> None:
    try:
        os.replace(new, target)
    except PermissionError:
        hint = "close it there; in Python, close any earlier results. Or write to another place"
        raise data_error(f"cannot replace {target}: it is open in some program, or protected", hint) from None


def replace_together(names: Sequence[str], scratch: Path, folder: Path) -> None:
    """Moves files from a workspace into their folder: all of them, or none."""
    (aside := scratch / "earlier").mkdir()
    with ExitStack() as undo:
        for name in names:
            if (folder / name).is_file():
                refuse_if_held(folder / name)
                os.replace(folder / name, aside / name)
                undo.callback(os.replace, aside / name, folder / name)
            replace_file(scratch / name, folder / name)
            undo.callback(os.unlink, folder / name)
        undo.pop_all()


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
