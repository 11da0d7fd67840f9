"""Loading slow libraries while DuckDB reads the data.

Two threads that import one library at once can each see it half made. So tasks run one after
another, and whoever needs what they load calls `finish` first.
"""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Thread

_lock = Lock()
_last: Thread | None = None


def start(task: Callable[[], object]) -> None:
    """Runs a task on another thread, after those that were started before."""
    global _last

    def work(earlier: Thread | None) -> None:
        if earlier:
            earlier.join()
        # A failure comes again, and is reported, where the library is really needed.
        with suppress(Exception):
            task()

    with _lock:
        _last = Thread(target=work, args=(_last,))
        _last.start()


def finish() -> None:
    """Waits for all tasks."""
    with _lock:
        last = _last
    if last:
        last.join()
