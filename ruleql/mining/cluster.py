"""A search on a cluster: the same kernel counts each partition, and the cluster adds up the counts."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ruleql.cells.answers import Answers
from ruleql.dataset.queried import QueriedSample
from ruleql.dataset.sample import Sample
from ruleql.dataset.tally import Weighing
from ruleql.methods.counting import Bitsets, Cubes, Extensions, Marks
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array
from ruleql.mining.premises import Premises
from ruleql.sql.counting import all_of

_ROWS_AT_ONCE = 500_000


class ClusterCounter:
    """A `Counter` whose objects stay on the cluster."""

    def __init__(
        self, sample: Sample, features: Sequence[Answers], marks: Sequence[Marks], strata: Array, shape: tuple[int, int]
    ) -> None:
        """`features` are the decision and then those of the marks, and `strata` has each decision's stratum."""
        assert isinstance(sample, QueriedSample)
        self._population, self._relation, self._features = sample.population, sample.relation, features
        self._job = _Job(marks, strata, shape, sample.population.weighing)

    def narrowed(self, stratum: int, covered: Premises) -> "ClusterCounter":
        """One stratum against all others, without the objects that some premises cover."""
        narrowed, job = copy(self), self._job
        narrowed._job = job._replace(strata=(job.strata != stratum).astype(np.int64), shape=(job.shape[0], 2))
        premises = (covered.premise(at) for at in range(len(covered.numbers)))
        tests = (f"NOT ({all_of(map(self._population.test, premise))})" for premise in premises)
        narrowed._relation = self._relation.where(all_of(tests))
        return narrowed

    def count(self, extensions: Extensions) -> Mass:
        # Only the last conditions that this batch uses need to travel. No partition can tell what is below a floor.
        prefixes, starts, sizes, lasts, _ = extensions
        low, high = starts.min(), (starts + sizes).max()
        task = Extensions(prefixes, starts - low, sizes, lasts[low:high])
        return Mass(self._added(task, (sizes.sum(), self._job.shape[1], len(self._job.weighing.parts))))

    def fill(self, cubes: Cubes) -> Array:
        shape = len(cubes.prefixes), self._job.shape[1], len(self._job.weighing.parts), cubes.offsets[-1]
        return self._added(cubes, shape)

    def _added(self, task: Extensions | Cubes, shape: tuple[int, ...]) -> Array:
        from ruleql.sources.spark import SparkDatabase

        database, weighing = self._relation.database, self._job.weighing
        assert isinstance(database, SparkDatabase)
        cells = [*map(self._population.column, self._features), *([] if weighing.is_plain else weighing.parts)]
        sql = f"SELECT {', '.join(f'{cell} AS x{at}' for at, cell in enumerate(cells))} FROM {self._relation.sql}"
        counts = database.map_and_add(sql, partial(_count_partition, self._job, task), _add)
        return np.frombuffer(counts).reshape(shape).copy() if counts else np.zeros(shape)


class _Job(NamedTuple):
    """What a worker needs to make bitsets of its rows."""

    marks: Sequence[Marks]
    strata: Array
    shape: tuple[int, int]
    weighing: Weighing


def _count_partition(job: _Job, task: Extensions | Cubes, batches: Iterator[Any]) -> Iterator[Any]:
    total = None
    for table in _tables(batches):
        decisions, *columns = (column.to_numpy() for column in table.columns)
        sums = columns[len(job.marks) :]
        mass = job.weighing.mass(np.column_stack(sums)) if sums else Mass.ones(len(decisions))
        bitsets = Bitsets(job.marks, columns, job.strata[decisions], mass, job.shape, threads=1)
        counts = bitsets.fill(task) if isinstance(task, Cubes) else bitsets.count(task).parts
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
