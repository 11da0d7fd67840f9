"""What in a table's data is likely to mislead its reader."""

from collections.abc import Iterator

import numpy as np

from ruleql import printer
from ruleql.cells.answers import EMPTY, FIRST, UNKNOWN
from ruleql.dataset.tables import DecisionTable
from ruleql.diagnostics import listing
from ruleql.methods.measures import PEOPLE
from ruleql.methods.sets import Array, sum_by_key
from ruleql.sources.opened import Remark

_FEWEST_PEOPLE = 20
_MOST_ERRORS = 0.02
_LEAST_COVERAGE = 0.5
_NOTABLE_GAPS = 0.02


def giveaways(table: DecisionTable) -> Iterator[Remark]:
    """Conditions that fix a decision almost perfectly: often they were only recorded after it."""
    totals = table.population.masses[table.outcome.name][FIRST:, PEOPLE]
    possible = (totals >= _FEWEST_PEOPLE) & (totals <= totals.sum() - _FEWEST_PEOPLE)
    # A decision that nearly all have is easy to be right about.
    allowed = np.minimum(_MOST_ERRORS, (1 - totals / totals.sum()) / 20)
    for answers in table.conditions if possible.any() else ():
        joint = table.joints[answers.name]
        known = joint.answers != UNKNOWN
        codes, decisions, people = joint.answers[known], joint.context[0][known], joint.masses[known, PEOPLE]
        held = answers.tolerance_cells.take(codes)
        by_state = _telling((codes >= FIRST).astype(np.int64), decisions, people, allowed, np.maximum)
        spread = np.repeat(decisions, held.sizes), np.repeat(people, held.sizes)
        # The groups of a set's values overlap, so they cannot be added up.
        by_value = _telling(held.items, *spread, allowed, np.maximum if answers.feature.is_set else np.add)
        coverage = np.maximum(by_state, by_value) / np.maximum(totals, 1) * possible
        if coverage.max() >= _LEAST_COVERAGE:
            concluded = printer.condition(table.outcome.condition(int(coverage.argmax())))
            yield Remark("giveaway", float(coverage.max()), concluded, answers.name)


def _telling(groups: Array, decisions: Array, people: Array, allowed: Array, combine: np.ufunc) -> Array:
    """For each decision, its people in the groups where hardly anyone has another."""
    pairs, both = sum_by_key(groups * len(allowed) + decisions, people)
    group, decision = np.divmod(pairs, len(allowed))
    everyone = np.bincount(groups, people)[group]
    telling = (everyone - both <= allowed[decision] * everyone) & (everyone >= _FEWEST_PEOPLE)
    covered = np.zeros(len(allowed))
    combine.at(covered, decision[telling], both[telling])
    return covered


def shared_gaps(table: DecisionTable) -> Iterator[Remark]:
    """An object without an answer has none of its variables, which makes the others seem to go together."""
    shares = {a.name: table.answer_masses(a)[:EMPTY, PEOPLE].sum() / table.total[PEOPLE] for a in table.conditions}
    if gappy := [name for name, share in shares.items() if share > _NOTABLE_GAPS]:
        yield Remark("unanswered", float(max(shares.values())), listing(gappy, 4), printer.word(gappy[0]))
