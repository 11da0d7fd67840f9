"""Turning the kernels into machine code, once for each machine.

numba takes longer to start than a small search does, even to load what it has compiled before. So its machine code is
kept in the user's cache, and later runs link that without importing numba. A kernel therefore allocates nothing.
"""

from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast
from zlib import crc32

import numpy as np

from ruleql import warmup
from ruleql.cache import keep, kept

F = TypeVar("F", bound=Callable[..., Any])
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
_unregistered: list[Callable[..., Any]] = []
_lock = Lock()


def compiled(function: F) -> F:
    """For a loop that Python calls, with arrays and plain numbers. It gives a whole number or nothing."""
    versions: dict[tuple[object, ...], Callable[..., Any]] = {}

    def call(*arguments: Any) -> Any:
        kinds = tuple(map(_kind, arguments))
        if kinds not in versions:
            with _lock:
                versions[kinds] = versions.get(kinds) or _loaded(function, kinds, arguments)
        return versions[kinds](*arguments)

    return cast(F, call)


def inner(function: F) -> F:
    """For a step that only other kernels call."""
    _unregistered.append(function)
    return function


def popcount(word: np.uint64) -> int:
    """In a kernel, one instruction."""
    return int(word).bit_count()


@inner
def lowest_bit(word: np.uint64) -> int:
    """The place of a word's lowest set bit. `word &= word - 1` then clears it."""
    return popcount((word - np.uint64(1)) & ~word)


def _kind(argument: Any) -> object:
    """Arguments of one kind share their machine code."""
    if isinstance(argument, np.ndarray):
        flags = argument.flags
        return argument.dtype.char, argument.ndim, "C" if flags.c_contiguous else flags.f_contiguous
    return type(argument)


def _loaded(function: Callable[..., Any], kinds: tuple[object, ...], arguments: tuple[Any, ...]) -> Callable[..., Any]:
    from ruleql.methods.kernels import linking

    # A kernel takes in steps from the other files, so a change to any of them outdates it.
    sources = crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))
    version = crc32(repr((function.__module__, kinds, linking.machine())).encode())
    name = f"kernel-{function.__name__}-{sources:x}-{version:x}"
    if not (code := kept(name)):
        dispatcher = _by_numba(function, arguments)
        if not (code := linking.machine_code(dispatcher, arguments)):
            return cast(Callable[..., Any], dispatcher)
        keep(name, code)
    return linking.linked(code, arguments)


def _by_numba(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    # numba imports scipy, as the warm-up may be doing.
    warmup.finish()
    import numba
    from numba.extending import intrinsic, overload, register_jitable

    def instruction(_context: Any, _word: Any) -> Any:
        return numba.int64(numba.uint64), lambda _, builder, __, words: builder.ctpop(words[0])

    if lowest_bit in _unregistered:
        count_bits = intrinsic(instruction)
        overload(popcount, jit_options=_OPTIONS)(lambda word: lambda word: count_bits(word))
    while _unregistered:
        register_jitable(**_OPTIONS)(_unregistered.pop())
    return numba.njit([tuple(map(numba.typeof, arguments))], nogil=True, **_OPTIONS)(function)
