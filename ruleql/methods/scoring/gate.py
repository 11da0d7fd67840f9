"""Whether the objects' answers say anything at all about the conclusion. If not, a scorecard stays empty.

Two tests share the 5% that chance is allowed. One finds a single strong rule, and the other many weak conditions.
Both are on people, since survey weights cannot make evidence.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ruleql.methods import bits
from ruleql.methods.evidence import Evidence
from ruleql.methods.mass import Mass
from ruleql.methods.scoring.axes import Rule, SlottedRows
from ruleql.methods.sets import Array

_STRONG_RULE_LEVEL = 0.015
_SIMULATIONS, _MOST_AS_HIGH = 199, 5
"""So the second test's level is 6 in 200."""


def is_strong(rows: SlottedRows, rule: Rule, mass: Mass, concludes: Array, independence: float, longest: int) -> bool:
    """Fisher's test of a rule, either way, corrected for every rule of its shape that could have come up."""
    holds = bits.unpack(rows.rows_of([rule])[0], len(mass)).astype(bool)
    sides = np.array([concludes, ~concludes])
    concluding, both = (Mass.stack([mass[side & among].sum() for side in sides]) for among in (True, holds))
    evidence = Evidence.of(mass.sum(), mass[holds].sum(), concluding, both, independence)
    on_offer = sum(axis.on_offer for axis in rows.axes)
    lists = np.prod([float(rows.axes[axis].named) ** rows.axes[axis].listed(mask) for axis, mask in rule])
    tested = 2 * longest * float(on_offer) ** rows.length_of(rule) * lists
    return bool(evidence.p_value().min() * tested < _STRONG_RULE_LEVEL)


def has_diffuse_signal(rows: SlottedRows, people: Array, concludes: Array, independence: float) -> bool:
    """Whether the signal is higher than outcomes drawn at random give."""
    seen, as_high = signal(rows, _slopes(people, people * concludes)) * independence, 0
    for by_chance in islice(chance_signals(rows, people, people @ concludes / people.sum()), _SIMULATIONS):
        as_high += by_chance >= seen
        if as_high > _MOST_AS_HIGH:
            return False
    return True


def signal(rows: SlottedRows, slopes: Array) -> float:
    """The sum over the axes of what each one's best condition would gain."""
    sums = rows.histograms(rows.rows_of([()]), slopes)
    # A ridge of 1 keeps a handful of people from outweighing all else.
    best, _ = rows.best_conditions(sums, sums[:, -1, 1].copy(), 1.0)
    return float(np.maximum(best[0, :, :, 0].max(axis=1), 0).sum())


def chance_signals(rows: SlottedRows, people: Array, rate: float) -> Iterator[float]:
    """Without end, the signal of seeded outcomes that have nothing to do with the answers."""
    random, whole = np.random.default_rng(0), people.astype(np.int64)
    is_single = bool((whole == 1).all())
    while True:
        concluding = random.random(len(whole)) < rate if is_single else random.binomial(whole, rate)
        yield signal(rows, _slopes(people, concluding))


def _slopes(people: Array, concluding: Array) -> Array:
    """The gradient and the curvature of each row, before any rule."""
    rate = concluding.sum() / people.sum()
    return np.column_stack([concluding - people * rate, people * rate * (1 - rate)])
