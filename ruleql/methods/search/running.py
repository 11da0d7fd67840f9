"""One search, from the shortest premises to the longest, so that the threshold is tight when it matters most."""

import numpy as np

from ruleql.methods.counting import Bitsets, Counter, Cubes, Extensions, Marks
from ruleql.methods.mass import Mass
from ruleql.methods.search.levels import Levels
from ruleql.methods.search.numbers import NumberSearch
from ruleql.methods.search.pool import Pool
from ruleql.methods.search.terms import Search
from ruleql.methods.sets import Sets


def fill_pool(search: Search, counter: Counter, pool: Pool) -> None:
    """Offers the pool every rule that could enter it."""
    levels = Levels(search, counter, pool)
    numbers = NumberSearch(search, counter, pool, levels) if search.conditions.ladders else None
    for length in range(1, search.max_conditions + 1):
        if numbers:
            numbers.refuse_if_too_large(length - 1)
        levels.count_next()
        if numbers:
            for depth in range(1, length + 1):
                numbers.extend(length - depth, depth)


def load_kernels(with_numbers: bool) -> None:
    """Loads the compiled code, which otherwise happens at its first call."""
    from ruleql.methods.kernels import testing

    one, none = np.zeros(1, np.int64), np.zeros(0, np.int64)
    bitsets = Bitsets([Marks(Sets.singletons(one), [], one + 1)], [one], one, Mass.ones(1), (1, 1), threads=1)
    bitsets.count(Extensions(none.reshape(1, 0), one, one + 1, one))
    pairs, passes = np.zeros((0, 2, 1)), np.zeros(0, bool)
    testing.gain(pairs, pairs, np.zeros(0), np.ones(4), 1.0, passes)
    testing.significant(pairs, pairs, 1.0, 1.0, passes)
    if with_numbers:
        from ruleql.methods.kernels.cubes import best_boxes

        axes, offsets = none.reshape(0, 1), np.arange(2)
        counts = bitsets.fill(Cubes(axes, axes, offsets))
        best_boxes(counts, axes, offsets, one, axes, axes, pairs, np.ones(4), np.ones(2), 0.0, False, axes, pairs)
