"""What groups of objects add up to."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ruleql.methods.sets import Array


class Mass:
    """An array of groups, each with its people, their survey weights and the squares of those weights."""

    __slots__ = ("parts",)

    def __init__(self, parts: Array) -> None:
        self.parts = parts
        """(…, 3), or (…, 1) without survey weights, where all three are the people."""

    @classmethod
    def ones(cls, length: int) -> "Mass":
        """Objects that each count once. They take no memory."""
        return cls(np.broadcast_to(1.0, (length, 1)))

    @classmethod
    def concatenate(cls, masses: Sequence["Mass"]) -> "Mass":
        return cls(np.concatenate([mass.parts for mass in masses]))

    @classmethod
    def stack(cls, masses: Sequence["Mass"]) -> "Mass":
        return cls(np.stack([mass.parts for mass in masses]))

    @property
    def people(self) -> Array:
        return self.parts[..., 0][()]

    @property
    def weight(self) -> Array:
        return self.parts[..., self.parts.shape[-1] // 2][()]

    @property
    def squares(self) -> Array:
        return self.parts[..., -1][()]

    @property
    def is_weighted(self) -> bool:
        return bool(self.parts.shape[-1] > 1)

    @property
    def is_ones(self) -> bool:
        return bool(self.parts.strides == (0, 0) and self.parts.size and self.parts[0, 0] == 1)

    def __len__(self) -> int:
        return len(self.parts)

    def __getitem__(self, groups: Any) -> "Mass":
        if isinstance(groups, np.ndarray) and groups.ndim == 1 and groups.dtype.kind == "i":
            return Mass.ones(len(groups)) if self.is_ones else Mass(self.parts.take(groups, axis=0))
        return Mass(self.parts[groups])

    def __sub__(self, other: "Mass") -> "Mass":
        return Mass(difference(self.parts, other.parts))

    def zeros(self, *shape: int) -> "Mass":
        """Empty groups, with the parts that these have."""
        return Mass(np.zeros((*shape, self.parts.shape[-1])))

    def times(self, factors: Array) -> "Mass":
        """Each group as if it stood so many times."""
        return Mass(self.parts * np.asarray(factors)[..., None])

    def sum(self, axis: int = 0) -> "Mass":
        return Mass(self.parts.sum(axis=axis))

    def by(self, groups: Array, size: int) -> "Mass":
        """Added up into `size` larger groups, of which `groups` gives each one's."""
        if self.is_ones:
            return Mass(np.bincount(groups, minlength=size).astype(float)[:, None])
        return Mass(np.column_stack([np.bincount(groups, part, size) for part in self.parts.T]))


def difference(whole: Array, part: Array) -> Array:
    """Sums of weights carry rounding errors, which must not leave a sliver of an object behind."""
    rest = whole - part
    return np.where(rest > whole * 1e-12, rest, 0)
