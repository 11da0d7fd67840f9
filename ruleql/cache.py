"""The user's own folder for things that are slow to make and the same on every run."""

import os
from contextlib import suppress
from pathlib import Path
from zlib import crc32


def cache_file(name: str) -> Path | None:
    """None where there is no such folder. It is never the shared temporary one, where any user could plant a file."""
    with suppress(OSError, RuntimeError):
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ruleql")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder / name
    return None


def kept(name: str) -> bytes | None:
    """What `keep` was given, if it is still there and whole."""
    with suppress(OSError):
        if path := cache_file(name):
            stored = path.read_bytes()
            return stored[4:] if stored[:4] == _checksum(stored[4:]) else None
    return None


def keep(name: str, content: bytes) -> None:
    """Where the folder cannot be written, nothing is kept."""
    if path := cache_file(name):
        unfinished = path.with_name(f"{name}.{os.urandom(4).hex()}")
        with suppress(OSError):
            try:
                unfinished.write_bytes(_checksum(content) + content)
                os.replace(unfinished, path)
            finally:
                unfinished.unlink(missing_ok=True)


def _checksum(content: bytes) -> bytes:
    return crc32(content).to_bytes(4)
