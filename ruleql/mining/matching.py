"""Which objects satisfy which premises: in SQL where a database counts, and else as bitsets."""

from collections.abc import Iterator

import numpy as np

from ruleql import limits
from ruleql.dataset.rows import Rows
from ruleql.dataset.sample import QueriedSample, Sample
from ruleql.diagnostics import limit_error
from ruleql.methods import bits
from ruleql.methods.mass import Mass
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


def _count_in_bits(sample: Sample, premises: Premises, conclusions: Conclusions) -> _Matches:
    tested = {condition.feature: sample.population.answers[condition.feature] for condition in premises.conditions}
    rows = sample.rows([*tested.values(), conclusions.decision])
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
    for batch in batches(np.ones(len(premises.numbers), int), _PREMISES_A_QUERY):
        tests = [counting.all_of(map(population.test, premises.premise(at))) for at in range(batch.start, batch.stop)]
        sql = counting.premise_counts(relation.sql, decision, tests, weighing.parts)
        found = relation.rows("contingency counts of the rules", sql)
        decisions = np.repeat(np.array([row[0] for row in found], np.int64), len(tests))
        yield batch, np.tile(np.arange(len(tests)), len(found)), decisions, weighing.mass([row[1:] for row in found])
