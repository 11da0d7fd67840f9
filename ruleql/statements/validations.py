"""How a scorecard fared on some objects, in the results."""

import numpy as np

from ruleql.cells.answers import Answers
from ruleql.methods.measures import ratio
from ruleql.methods.scoring.quality import Scored, quality_measures, tenths
from ruleql.methods.sets import Array
from ruleql.results.privacy import Quoted, rounded
from ruleql.results.writer import Store


def store_validation(
    store: Store, name: str, sample: str, scored: Scored, by: tuple[Answers, Array] | None, independence: float
) -> None:
    """`by` is the feature to check it within, with each row's answer."""
    parts: list[tuple[str | None, Scored]] = [(None, scored)]
    if by:
        answers, holders = by[0], by[0].holders(by[1])
        parts += [
            (answers.values[value], scored.take(holders[value])) for value in np.flatnonzero(holders.sizes).tolist()
        ]
    for segment, part in parts:
        total = part.mass.sum()
        measured = part if store.privacy.keeps_rows else _at_rounded_counts(part)
        store.add(
            "validations",
            about=total.people,
            scorecard=name,
            sample=sample,
            segment=segment and Quoted(segment, total.people),
            n=total.weight,
            n_b=part.mass.weight[part.concludes].sum(),
            people=total.people,
            **(quality_measures(measured, independence) if measured.mass.weight.any() else {}),
        )
    found = tenths(scored)
    is_filled = found.weight > 0
    store.add(
        "gains",
        about=found.people[is_filled],
        scorecard=name,
        sample=sample,
        tenth=np.flatnonzero(is_filled) + 1,
        n=found.weight[is_filled],
        n_b=found.concluding[is_filled],
        mean_risk=found.mean_risk[is_filled],
        people=found.people[is_filled],
    )


def _at_rounded_counts(scored: Scored) -> Scored:
    """Each side weighs what its stored count says. Else a Brier score would give the exact rate away."""
    others, concluding = sides = np.bincount(scored.concludes, scored.mass.weight, 2)
    shown = np.array([rounded(others + concluding) - rounded(concluding), rounded(concluding)])
    return scored._replace(mass=scored.mass.times(ratio(shown, sides, 0)[scored.concludes.astype(int)]))
