"""Writing an export whole, and never over a file that ruleql did not write."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ruleql.diagnostics import data_error
from ruleql.locks import is_duckdb_file
from ruleql.results.workspace import replace_file, workspace

SIGNATURE = "Made by ruleql"


def _is_ours(path: Path, first_line: bytes) -> bool:
    """An export carries the signature near its start; a workbook loses it when it is saved again."""
    if is_duckdb_file(path):
        return False
    with suppress(KeyError, zipfile.BadZipFile, IsADirectoryError):
        if not zipfile.is_zipfile(path):
            with path.open("rb") as file:
                return SIGNATURE.encode() in (start := file.read(300)) or not start or start.startswith(first_line)
        with zipfile.ZipFile(path) as archive:
            return SIGNATURE.encode() in archive.comment
    return False


@contextmanager
def replacing(path: Path, first_line: str = SIGNATURE) -> Iterator[Path]:
    """Gives a file to write, which then takes the path's place. One with no room for the signature is known
    by its first line."""
    path = Path(os.path.realpath(path))
    if path.exists() and not (path.is_file() and _is_ours(path, first_line.encode())):
        raise data_error(f"{path} exists, and is not an export of ruleql's", "name another file, or remove this one")
    with workspace(path.parent) as scratch:
        yield scratch / "export"
        replace_file(scratch / "export", path)


def save_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write_text(text, "utf-8")
