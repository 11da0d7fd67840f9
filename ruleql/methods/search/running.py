"""One search, from the shortest premises to the longest, so that the threshold is tight when it matters most."""

from ruleql.methods.counting import Counter
from ruleql.methods.search.levels import Levels
from ruleql.methods.search.numbers import NumberSearch
from ruleql.methods.search.pool import Pool
from ruleql.methods.search.terms import Search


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
