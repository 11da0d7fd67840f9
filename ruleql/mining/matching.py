"""Which objects satisfy which premises: a few premises in SQL, and very many as bitsets."""

from collections.abc import Iterator, Mapping

import numpy as np

from ruleql import limits
from ruleql.cells.answers import FIRST, Answers
from ruleql.dataset.tables import Rows
from ruleql.dataset.tally import total_by
from ruleql.diagnostics import limit_error
from ruleql.methods import bits
from ruleql.methods.sets import Array, batches
from ruleql.mining.parts import Part, Premises
from ruleql.sql import counting

_PREMISES_A_QUERY = 100
_WORDS_AT_ONCE = 1 << 16


def satisfied_bits(premises: Premises, answers: Mapping[str, Answers], rows: Rows) -> Array:
    """Each condition's rows, and last, for the number -1, all of them."""
    shape = len(premises.conditions) + 1, bits.words_for(len(rows.numbers))
    if shape[0] * shape[1] * 8 > limits.SEARCH_BYTES:
        message = f"{shape[0]:,} distinct conditions over {len(rows.numbers):,} objects are too many to match"
        raise limit_error(
            message, "leave out identifiers and free text, put numbers into `bins`, or raise `min support`"
        )
    satisfied = np.empty(shape, np.uint64)
    for line, condition in zip(satisfied, premises.conditions, strict=False):
        accepted = answers[condition.feature].satisfying(condition, premises.admit_unknown)
        line[:] = bits.pack(accepted.take(rows.codes[condition.feature]))
    satisfied[-1] = bits.pack(np.ones(len(rows.numbers), bool))
    return satisfied


def admitted(premises: Premises, satisfied: Array) -> Iterator[tuple[slice, Array]]:
    """Runs of premises, each with the rows that its premises admit."""
    for batch in batches(np.full(len(premises.numbers), satisfied.shape[1] + 1), _WORDS_AT_ONCE):
        rows = np.tile(satisfied[-1], (batch.stop - batch.start, 1))
        for column in premises.numbers[batch].T:
            rows &= satisfied.take(column, axis=0)
        yield batch, rows


def masses_by_decision(part: Part, premises: Premises, held_out: bool = False) -> Array:
    """For each premise and decision, the mass of the part's objects that have both."""
    size = len(part.totals)
    masses = np.zeros((len(premises.numbers), size, 3))
    if premises.admit_unknown:
        rows = part.rows(held_out)
        decisions = part.decisions(rows)
        for batch, found in admitted(premises, satisfied_bits(premises, part.table.population.answers, rows)):
            lines, at = bits.to_pairs(found)
            masses[batch] = total_by(lines * size + decisions[at], rows.masses[at], len(found) * size).reshape(
                -1, size, 3
            )
        return masses
    population, relation = part.table.population, part.relation(held_out)
    tests = premises.texts(part.table.test_of, " AND ")
    for start in range(0, len(tests), _PREMISES_A_QUERY):
        some = tests[start : start + _PREMISES_A_QUERY]
        sql = counting.premise_counts(
            relation.sql, population.column(part.table.outcome.name), some, population.weighing.parts
        )
        for decision, *sums in relation.rows(f"contingency counts of {part.rules.name}", sql):
            masses[start : start + len(some), decision - FIRST] = population.weighing.masses(sums)
    return masses
