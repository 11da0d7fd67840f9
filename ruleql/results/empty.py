"""An empty results file. Defining its tables and comments takes a seventh of a small run, so a copy is kept."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import duckdb

from ruleql.cache import cache_file
from ruleql.results import schema
from ruleql.sql.dialects import DUCKDB

_OPTIONS = "STORAGE_VERSION 'v1.0.0', RECOVERY_MODE no_wal_writes"
"""DuckDB 1.0 must be able to read it, and a file that is not finished is thrown away."""


def attach_empty(connection: duckdb.DuckDBPyConnection, path: Path, weighted: bool) -> None:
    """Makes the file, and attaches and uses it under the name `results`."""
    definition = schema.definition(weighted)
    attach = f"ATTACH {DUCKDB.literal(str(path))} AS results ({_OPTIONS}); USE results"
    kept = cache_file(f"empty-{duckdb.__version__}-{crc32(definition.encode()):x}")
    if kept:
        with suppress(OSError, duckdb.IOException):
            shutil.copyfile(kept, path)
            connection.execute(attach)
            return
    path.unlink(missing_ok=True)
    connection.execute(f"{attach}; BEGIN; {definition}; COMMIT; USE memory; CHECKPOINT results; DETACH results")
    if kept:
        unfinished = kept.with_name(f"{kept.name}.{os.urandom(4).hex()}")
        with suppress(OSError):
            try:
                os.replace(shutil.copyfile(path, unfinished), kept)
            finally:
                unfinished.unlink(missing_ok=True)
    connection.execute(attach)
