"""What can go wrong with the machine, as ruleql's own errors."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from ruleql.diagnostics import data_error, first_line, limit_error


@contextmanager
def own_errors() -> Iterator[None]:
    try:
        yield
    except (MemoryError, duckdb.OutOfMemoryException):
        hint = "allow more with --memory, use fewer --threads, or keep fewer rows and features"
        raise limit_error("there is not enough memory for this run", hint) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise data_error(
            error.strerror or str(error), "check the disk's free space and the permissions", error.filename
        ) from None
    except (duckdb.Error, RuntimeError) as error:
        if _follows_interrupt(error):
            raise KeyboardInterrupt from None
        if isinstance(error, RuntimeError):
            raise
        hint = "check that the disk has room, and that the sources are whole and not being written"
        raise data_error(first_line(error), hint) from error


def _follows_interrupt(error: BaseException | None) -> bool:
    """DuckDB reports Ctrl-C as an error of its own, and may fail again while the run is cleared up."""
    while error and not isinstance(error, KeyboardInterrupt | duckdb.InterruptException):
        if str(error) == "Query interrupted":
            return True
        error = error.__cause__ or error.__context__
    return error is not None
