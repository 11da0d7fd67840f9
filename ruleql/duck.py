"""The embedded DuckDB, set up the same way for reading sources and for reading results."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import duckdb
import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


def connect(**settings: Any) -> duckdb.DuckDBPyConnection:
    """An empty DuckDB that never downloads anything, and never reads Python's variables as tables."""
    offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    return quiet(duckdb.connect(config={**offline, "python_enable_replacements": False, **settings}))


def quiet(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Every connection and cursor has its own progress bar, which would print in a notebook."""
    return connection.execute("SET enable_progress_bar = false")


@contextmanager
def holding(connection: duckdb.DuckDBPyConnection, tables: Mapping[str, Mapping[str, Array]]) -> Iterator[None]:
    """Lets SQL read some arrays as tables. An array of objects is text."""
    for name, columns in tables.items():
        connection.register(name, {column: np.ascontiguousarray(cells) for column, cells in columns.items()})
    yield
    for name in tables:
        connection.unregister(name)
