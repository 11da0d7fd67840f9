"""Which objects satisfy which premises: in SQL where a database counts, and else as bitsets."""

from collections.abc import Iterator

import numpy as np

from ruleql import limits
from ruleql.cells.answers import Answers
from ruleql.dataset.queried import QueriedSample
from ruleql.dataset.rows import Rows
from ruleql.dataset.sample import Sample
from ruleql.diagnostics import limit_error
from ruleql.methods import bits
from ruleql.methods.mass import Mass
from ruleql.methods.measures import ratio
from ruleql.methods.sets import Array, batches
from ruleql.mining.conclusions import Conclusions
from ruleql.mining.premises import Premises
from ruleql.sql import counting

_PREMISES_A_QUERY = 100
_WORDS_AT_ONCE = 1 << 16
_FEW_CONCLUSIONS = 16


def satisfied_bits(premises: Premises, rows: Rows) -> Array:
    """Each condition's rows, and last, for the number -1, all of them."""
    shape = len(premises.conditions) + 1, bits.words_for(len(rows))
    if shape[0] * shape[1] * 8 > limits.SEARCH_BYTES:
        message = f"{shape[0]:,} distinct conditions over {len(rows):,} objects are too many to match"
        hint = "leave out identifiers and free text, put numbers into `bins`, or raise `min support`"
        raise limit_error(message, hint)
    satisfied = np.empty(shape, np.uint64)
    for line, condition in zip(satisfied, premises.conditions, strict=False):
        line[:] = bits.pack(rows.satisfying(condition, premises.admit_unknown))
    satisfied[-1] = bits.pack(np.ones(len(rows), bool))
    return satisfied


def admitted(premises: Premises, satisfied: Array) -> Iterator[tuple[slice, Array]]:
    """Runs of premises, each with the rows that its premises admit."""
    for batch in batches(np.full(len(premises.numbers), satisfied.shape[1] + 1), _WORDS_AT_ONCE):
        rows = np.tile(satisfied[-1], (batch.stop - batch.start, 1))
        for column in premises.numbers[batch].T:
            rows &= satisfied.take(column, axis=0)
        yield batch, rows


def first_matches(premises: Premises, rows: Rows) -> Array:
    """For each row, the first of the premises that it satisfies, or -1."""
    satisfied = satisfied_bits(premises, rows)
    first, waiting = np.full(len(rows), -1), satisfied[-1].copy()
    for batch, matches in admitted(premises, satisfied):
        so_far = np.bitwise_or.accumulate(matches & waiting, axis=0)
        lines, matched = bits.to_pairs(np.vstack([so_far[:1], so_far[1:] ^ so_far[:-1]]))
        first[matched] = batch.start + lines
        waiting ^= so_far[-1]
        if not waiting.any():
            break
    return first


def count_rules(sample: Sample, premises: Premises, conclusions: Conclusions) -> tuple[Mass, Mass]:
    """The mass of each premise, and (premises, conclusions) that of the objects with both."""
    length = len(premises.numbers)
    matched, both = sample.total.zeros(length), sample.total.zeros(length, len(conclusions))
    is_queried = isinstance(sample, QueriedSample) and not premises.admit_unknown
    count = _count_in_sql if is_queried else _count_in_bits
    for batch, lines, decisions, mass in count(sample, premises, conclusions):
        size = batch.stop - batch.start
        matched.parts[batch] = mass.by(lines, size).parts
        satisfied = conclusions.of_answer.take(decisions)
        pairs = satisfied.owners()
        cells = mass[pairs].by(lines[pairs] * len(conclusions) + satisfied.items, size * len(conclusions))
        both.parts[batch] = cells.parts.reshape(size, len(conclusions), both.parts.shape[-1])
    return matched, both


_Matches = Iterator[tuple[slice, Array, Array, Mass]]
"""For each run of premises: masses, each with its premise's place in the run and its answer to the decision."""


def tested_rows(sample: Sample, premises: Premises, conclusions: Conclusions) -> Rows:
    """The sample in memory, with what these rules test."""
    features = sample.population.resolving(premises.conditions)
    if not isinstance(sample, QueriedSample):
        features = [sample.population.answers[answers.name] for answers in features]
    return sample.rows([*features, conclusions.decision])


def _count_in_bits(sample: Sample, premises: Premises, conclusions: Conclusions) -> _Matches:
    rows = tested_rows(sample, premises, conclusions)
    decisions = rows.codes([conclusions.decision])[0]
    occurring = np.flatnonzero(np.bincount(decisions))
    is_quick = rows.mass.is_ones and len(occurring) <= _FEW_CONCLUSIONS
    deciding = bits.pack(decisions == occurring[:, None]) if is_quick else None
    for batch, found in admitted(premises, satisfied_bits(premises, rows)):
        if deciding is None:
            lines, at = bits.to_pairs(found)
            yield batch, lines, decisions[at], rows.mass[at]
        else:
            people = np.bitwise_count(found[:, None] & deciding).sum(axis=2, dtype=float)
            lines, places = np.indices(people.shape).reshape(2, -1)
            yield batch, lines, occurring[places], Mass(people.reshape(-1, 1))


def _count_in_sql(sample: Sample, premises: Premises, conclusions: Conclusions) -> _Matches:
    assert isinstance(sample, QueriedSample)
    population, relation = sample.population, sample.relation
    decision, weighing = population.column(conclusions.decision), population.weighing
    batch = slice(0, 0)
    for tests in _tests(sample, premises):
        batch = slice(batch.stop, batch.stop + len(tests))
        sql = counting.premise_counts(relation.sql, decision, tests, weighing.parts)
        found = relation.rows("contingency counts of the rules", sql)
        decisions = np.repeat(np.array([row[0] for row in found], np.int64), len(tests))
        yield batch, np.tile(np.arange(len(tests)), len(found)), decisions, weighing.mass([row[1:] for row in found])


def count_added(
    sample: Sample, premises: Premises, conclusion_of: Array, conclusions: Conclusions
) -> tuple[Mass, Mass]:
    """The masses of the objects that each premise adds to the earlier ones of its conclusion: of all of them, and
    of those that have the conclusion."""
    rows = tested_rows(sample, premises, conclusions)
    [decisions] = rows.codes([conclusions.decision])
    matched, both = sample.total.zeros(len(conclusion_of)), sample.total.zeros(len(conclusion_of))
    for conclusion in np.unique(conclusion_of).tolist():
        same = np.flatnonzero(conclusion_of == conclusion)
        first = first_matches(premises.take(same), rows)
        is_concluded = conclusions.conditions[conclusion].admits(conclusions.decision)[decisions]
        for into, is_counted in ((matched, first >= 0), (both, (first >= 0) & is_concluded)):
            into.parts[same] = rows.mass[np.flatnonzero(is_counted)].by(first[is_counted], len(same)).parts
    return matched, both


def mean_decisions(sample: Sample, premises: Premises, decision: Answers) -> Array:
    """For each premise, the mean of a number among its objects."""
    population = sample.population
    if isinstance(sample, QueriedSample):
        weight = population.weighing.parts[len(population.weighing.parts) // 2]
        parts = [f"{weight} * {population.number_column(decision)}", weight]
        sums: list[float | None] = []
        for tests in _tests(sample, premises):
            sql = f"SELECT {', '.join(counting.sums(parts, test) for test in tests)} FROM {sample.relation.sql}"
            sums += sample.relation.rows(f"the mean of {decision.name}", sql)[0]
        return ratio(*np.array(sums, float).reshape(-1, 2).T)
    rows, means = sample.rows([]), np.empty(len(premises.numbers))
    addends = np.column_stack([rows.numbers([decision])[0] * rows.mass.weight, rows.mass.weight])
    for batch, found in admitted(premises, satisfied_bits(premises, rows)):
        is_admitted = np.unpackbits(found.view(np.uint8), axis=1, count=len(rows), bitorder="little")
        means[batch] = ratio(*(is_admitted.astype(float) @ addends).T)
    return means


def _tests(sample: Sample, premises: Premises) -> Iterator[list[str]]:
    """The premises in SQL, as many at a time as one query takes."""
    for batch in batches(np.ones(len(premises.numbers), int), _PREMISES_A_QUERY):
        some = (premises.premise(at) for at in range(batch.start, batch.stop))
        yield [counting.all_of(map(sample.population.test, premise)) for premise in some]
