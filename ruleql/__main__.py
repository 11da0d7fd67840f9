"""The `ruleql` program."""

import gc
import os
import signal
import sys
from _thread import interrupt_main
from threading import Timer


def _interrupt_again(lost: "sys.UnraisableHookArgs") -> None:
    """Ctrl-C may land in a callback, such as one of an import's locks, from which Python would only print it."""
    if lost.exc_type is KeyboardInterrupt:
        Timer(0.01, interrupt_main).start()
    else:
        sys.__unraisablehook__(lost)


def main() -> None:
    sys.unraisablehook = _interrupt_again
    # A run is short and makes few cycles: collecting them, OpenBLAS's spinning helper threads and
    # taking the interpreter apart at the end would cost a third of a small one.
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Threads that come back from DuckDB should not wait long for the interpreter.
    sys.setswitchinterval(0.0002)
    status: str | int | None = 0
    try:
        from ruleql.cli.commands import app

        # A star in an argument is ruleql's own pattern, and never one for file names.
        app(prog_name="ruleql", windows_expand_args=False)
    except KeyboardInterrupt:
        status = 130
    except SystemExit as end:
        status = end.code
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except OSError:
        status = status or 1
    os._exit(status if isinstance(status, int) else 0)


if __name__ == "__main__":
    main()
