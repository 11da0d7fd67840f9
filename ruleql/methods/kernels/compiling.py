"""How the kernels are compiled, and the steps on bits that numba lacks."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
import numpy as np
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])
_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
_VERSION = f"_{crc32(b''.join(map(Path.read_bytes, _SOURCES))):x}"


def compiled(function: F) -> F:
    """For a loop that Python calls."""
    # numba only notices a change to the function's own file, and a kernel takes in steps from the others.
    function.__qualname__ += _VERSION
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(F, numba.njit(**options)(function))


def inner(function: F) -> F:
    """For a step that only other kernels call. It allocates nothing, and so need not count references to arrays."""
    return cast(F, numba.njit(error_model="numpy", _nrt=False)(function))


def _popcount_instruction(_context: Any, _word: Any) -> Any:
    return numba.int64(numba.uint64), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


popcount = intrinsic(_popcount_instruction)


@inner
def lowest_bit(word: np.uint64) -> int:
    """The place of a word's lowest set bit. `word &= word - 1` then clears it."""
    place: int = popcount((word - np.uint64(1)) & ~word)
    return place
