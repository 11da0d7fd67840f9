"""Whether new objects answer as those did that some rules were learnt on."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ruleql.conditions import Bound
from ruleql.dataset.population import Population
from ruleql.dataset.sample import Sample
from ruleql.diagnostics import DataError, Diagnostic, listing
from ruleql.sources.opened import Remark
from ruleql.states import FIRST
from ruleql.text import fold

_FEWEST_PEOPLE = 10
"""Among fewer, most answers can be new by chance."""


class Known(NamedTuple):
    """What a feature's answers were."""

    values: tuple[str, ...] = ()
    """Of an open feature, the commonest first."""
    limits: tuple[float, float] | None = None
    """Of a number, the lowest and the highest."""


def known_answers(sample: Sample, features: Sequence[str]) -> dict[str, Known]:
    """A declared domain checks new answers itself, and a scale of numbers has room for new steps."""
    population, known = sample.population, {}
    for answers in map(population.answers.__getitem__, features):
        if answers.feature.is_number and (found := sample.distributions([answers])[0]):
            known[answers.name] = Known(limits=(float(found.values[0]), float(found.values[-1])))
        elif answers.feature.is_open and not answers.feature.ordered:
            commonest = np.argsort(-population.value_people(answers.name), kind="stable").tolist()
            known[answers.name] = Known(tuple(answers.values[at] for at in commonest))
    return known


def check_new_answers(population: Population, known: Mapping[str, Known]) -> list[Remark]:
    """Rules cannot tell anything from values that they never met, so mostly new ones are an error.
    A bound still places a number that is out of range, so those are only remarked on."""
    return [remark for name, before in known.items() for remark in _checked(population, name, before)]


def _checked(population: Population, name: str, known: Known) -> Iterator[Remark]:
    answered = population.masses[name].people[FIRST:].sum()
    if answered < _FEWEST_PEOPLE:
        return
    if known.limits:
        low, high = (np.format_float_positional(limit, trim="-") for limit in known.limits)
        outside = population.people_with(Bound(name, "<", low)) + population.people_with(Bound(name, ">", high))
        if 2 * outside > answered:
            yield Remark("out_of_range", outside, f"{low} … {high}", name)
    elif known.values:
        _refuse_new_values(population, name, known.values, answered)


def _refuse_new_values(population: Population, name: str, known: Sequence[str], answered: float) -> None:
    answers, met = population.answers[name], set(map(fold, known))
    is_met = np.array([fold(value) in met for value in answers.values], bool)
    is_new = answers.sets.keep_items(is_met[answers.sets.items]).sizes == 0
    if 2 * (new := population.masses[name].people[FIRST:] @ is_new[FIRST:]) <= answered:
        return
    commonest = np.argsort(-population.value_people(name), kind="stable").tolist()
    message = (
        f"{new:,.0f} of the {answered:,.0f} answers to {name} in {population.location} are new: "
        f"{listing((answers.values[at] for at in commonest if not is_met[at]), 4)}"
    )
    hint = (
        f"the rules were learnt on {listing(known, 4)}. If these mean the same, spell them alike, or name both "
        f"as in `in {{yes = Y | yes}}`; if not, leave {name} out of the conditions and run the spec again"
    )
    raise DataError(Diagnostic(message, hint=hint))
