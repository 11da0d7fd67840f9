"""A search on a cluster: the same kernel counts each partition, and the cluster adds up the counts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ruleql.cells.answers import FIRST
from ruleql.dataset.tally import Weighing
from ruleql.methods.counting import Bitsets, Candidates
from ruleql.methods.sets import Array, Sets
from ruleql.mining.parts import Part

_ROWS_AT_ONCE = 500_000


def cluster_counter(
    part: Part, satisfies: Sequence[Sets], strata: Array, shape: tuple[int, int]
) -> Callable[[Candidates], Array]:
    from ruleql.sources.spark import SparkDatabase

    population, relation = part.table.population, part.relation()
    database, weighing = relation.database, population.weighing
    assert isinstance(database, SparkDatabase)
    names = [part.table.outcome.name, *(answers.name for answers in part.conditions)]
    parts = [] if weighing.is_plain else [f"{sql} AS m{number}" for number, sql in enumerate(weighing.parts)]
    sql = f"SELECT {', '.join([*map(population.column, names), *parts])} FROM {relation.sql}"

    def count(candidates: Candidates) -> Array:
        # Only the last conditions that this batch uses need to travel.
        low, high = candidates.starts.min(), (candidates.starts + candidates.sizes).max()
        candidates = candidates._replace(starts=candidates.starts - low, lasts=candidates.lasts[low:high])
        counts = database.map_and_add(
            sql, partial(_count_partition, satisfies, strata, shape, weighing, candidates), _add
        )
        return np.frombuffer(counts).reshape(candidates.sizes.sum(), shape[1], -1)

    return count


def _count_partition(
    satisfies: Sequence[Sets],
    strata: Array,
    shape: tuple[int, int],
    weighing: Weighing,
    candidates: Candidates,
    batches: Iterator[Any],
) -> Iterator[Any]:
    total = None
    for table in _tables(batches):
        decisions, *columns = (column.to_numpy() for column in table.columns)
        masses = None if weighing.is_plain else weighing.masses(np.column_stack(columns[len(satisfies) :]))
        counts = Bitsets(satisfies, columns, strata[decisions - FIRST], masses, shape, threads=1).count(candidates)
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
