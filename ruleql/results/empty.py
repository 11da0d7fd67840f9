"""An empty results file. Defining its tables and comments takes a seventh of a small run, so a copy is kept."""

from pathlib import Path
from zlib import crc32

import duckdb

from ruleql.cache import keep, kept
from ruleql.results import schema
from ruleql.sql.dialects import DUCKDB

_OPTIONS = "STORAGE_VERSION 'v1.0.0', RECOVERY_MODE no_wal_writes"
"""DuckDB 1.0 must be able to read it, and a file that is not finished is thrown away."""


def attach_empty(connection: duckdb.DuckDBPyConnection, path: Path, weighted: bool) -> None:
    """Makes the file, and attaches and uses it under the name `results`."""
    definition = schema.definition(weighted)
    attach = f"ATTACH {DUCKDB.literal(str(path))} AS results ({_OPTIONS}); USE results"
    name = f"empty-{duckdb.__version__}-{crc32(definition.encode()):x}"
    if content := kept(name):
        path.write_bytes(content)
    else:
        connection.execute(f"{attach}; BEGIN; {definition}; COMMIT; USE memory; CHECKPOINT results; DETACH results")
        keep(name, path.read_bytes())
    connection.execute(attach)
