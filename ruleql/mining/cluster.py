"""A search on a cluster: the same kernel counts each partition, and the cluster adds up the counts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ruleql.cells.answers import Answers
from ruleql.dataset.sample import QueriedSample, Sample
from ruleql.dataset.tally import Weighing
from ruleql.methods.counting import Bitsets, Extensions, Marks
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array

_ROWS_AT_ONCE = 500_000


def cluster_counter(
    sample: Sample, features: Sequence[Answers], marks: Sequence[Marks], strata: Array, shape: tuple[int, int]
) -> Callable[[Extensions], Mass]:
    """`features` are the decision and then those of the marks."""
    from ruleql.sources.spark import SparkDatabase

    assert isinstance(sample, QueriedSample)
    population, relation = sample.population, sample.relation
    database, weighing = relation.database, population.weighing
    assert isinstance(database, SparkDatabase)
    parts = [] if weighing.is_plain else weighing.parts
    columns = (f"{sql} AS x{at}" for at, sql in enumerate([*map(population.column, features), *parts]))
    sql = f"SELECT {', '.join(columns)} FROM {relation.sql}"

    def count(extensions: Extensions) -> Mass:
        # Only the last conditions that this batch uses need to travel.
        low, high = extensions.starts.min(), (extensions.starts + extensions.sizes).max()
        extensions = extensions._replace(starts=extensions.starts - low, lasts=extensions.lasts[low:high])
        counts = database.map_and_add(sql, partial(_count_partition, marks, strata, shape, weighing, extensions), _add)
        return Mass(np.frombuffer(counts).reshape(extensions.sizes.sum(), shape[1], -1))

    return count


def _count_partition(
    marks: Sequence[Marks],
    strata: Array,
    shape: tuple[int, int],
    weighing: Weighing,
    extensions: Extensions,
    batches: Iterator[Any],
) -> Iterator[Any]:
    total = None
    for table in _tables(batches):
        decisions, *columns = (column.to_numpy() for column in table.columns)
        sums = columns[len(marks) :]
        mass = weighing.mass(np.column_stack(sums)) if sums else Mass.ones(len(decisions))
        counts = Bitsets(marks, columns, strata[decisions], mass, shape, threads=1).count(extensions).parts
        total = counts if total is None else total + counts
    yield from _sent(total)


def _tables(batches: Iterator[Any]) -> Iterator[Any]:
    import pyarrow

    held = []
    for batch in batches:
        held.append(batch)
        if sum(map(len, held)) >= _ROWS_AT_ONCE:
            yield pyarrow.Table.from_batches(held)
            held = []
    if sum(map(len, held)):
        yield pyarrow.Table.from_batches(held)


def _add(batches: Iterator[Any]) -> Iterator[Any]:
    total = None
    for batch in batches:
        for cell in batch.column(0):
            counts = np.frombuffer(cell.as_py())
            total = counts if total is None else total + counts
    yield from _sent(total)


def _sent(total: Array | None) -> Iterator[Any]:
    import pyarrow

    if total is not None:
        yield pyarrow.record_batch([pyarrow.array([total.tobytes()], pyarrow.binary())], ["counts"])
