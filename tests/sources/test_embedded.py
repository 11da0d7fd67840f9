from contextlib import closing

from ruleql.methods.sets import in_parallel
from ruleql.sources.database import Embedded


def test_threads_take_turns_at_the_embedded_database(tmp_path):
    """As the folds of a scorecard do."""

    def total(size):
        sql = f"SELECT sum(range)::BIGINT FROM range({size})"
        return (database.rows if size % 2 else database.arrays)(sql)[0][0]

    sizes = list(range(100_000, 100_040))
    with closing(Embedded(tmp_path)) as database:
        assert in_parallel(total, sizes, 4) == [size * (size - 1) // 2 for size in sizes]
