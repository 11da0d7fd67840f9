"""The user's own folder for things that are slow to make and the same on every run."""

import os
from contextlib import suppress
from pathlib import Path


def cache_file(name: str) -> Path | None:
    """None where there is no such folder. It is never the shared temporary one, where any user could plant a file."""
    with suppress(OSError, RuntimeError):
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ruleql")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder / name
    return None
