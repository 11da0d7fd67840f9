"""Sets of rows as 64-bit words."""

from functools import lru_cache
from typing import Any

import numpy as np

from ruleql.methods.sets import Array

_ONE = np.uint64(1)


def words_for(rows: Any) -> Any:
    return (rows + 63) // 64


def pack(mask: Array) -> Array:
    """The last axis of a boolean array as words."""
    packed = np.zeros((*mask.shape[:-1], words_for(mask.shape[-1]) * 8), np.uint8)
    packed[..., : (mask.shape[-1] + 7) // 8] = np.packbits(mask, axis=-1, bitorder="little")
    return packed.view(np.uint64)


@lru_cache(maxsize=1)
def up_to(words: int) -> Array:
    """(words * 64, words): line r has the bits from 0 to r."""
    return np.bitwise_or.accumulate(from_pairs(np.arange(words * 64), np.arange(words * 64), (words * 64, words)))


def from_pairs(owners: Array, rows: Array, shape: tuple[int, int]) -> Array:
    """(lines, words), with the bit of each row set in its owner's line."""
    bits = np.zeros(shape[0] * shape[1], np.uint64)
    np.bitwise_or.at(bits, owners * shape[1] + (rows >> 6), _ONE << (rows & 63).astype(np.uint64))
    return bits.reshape(shape)


def is_set(words: Array, rows: Array) -> Array:
    """Whether each row's bit is set, given the word that holds it."""
    return ((words >> (rows & 63).astype(np.uint64)) & _ONE).astype(bool)


def _lowest(words: Array) -> Array:
    return np.bitwise_count(~words & (words - _ONE)).astype(np.int64)


def first_row(bits: Array) -> Array:
    """For each line of words its first set bit, or -1."""
    at = (bits != 0).argmax(axis=1)
    words = bits[np.arange(len(bits)), at]
    return np.where(words != 0, at * 64 + _lowest(words), -1)


def to_pairs(bits: Array) -> tuple[Array, Array]:
    """The (line, row) of every set bit, in order."""
    occupied = np.flatnonzero(bits)
    places = np.flatnonzero(unpack(bits.ravel()[occupied], len(occupied) * 64).view(bool))
    return np.divmod(occupied[places >> 6] * 64 + (places & 63), max(bits.shape[1] * 64, 1))


def unpack(words: Array, length: int) -> Array:
    """The first bits of the last axis as 0 and 1."""
    return np.unpackbits(words.view(np.uint8), axis=-1, count=length, bitorder="little")
