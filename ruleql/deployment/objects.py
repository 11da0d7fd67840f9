"""New objects, read as those were that some rules were learnt on."""

from collections.abc import Iterable, Mapping

from ruleql import limits
from ruleql.dataset.drift import Known, check_new_answers
from ruleql.dataset.rows import Rows
from ruleql.dataset.sample import Sample
from ruleql.mining.premises import Premises
from ruleql.model import Profile


def tested_features(premises: Premises) -> list[str]:
    return list(dict.fromkeys(condition.feature for condition in premises.conditions))


def narrowed(profile: Profile, names: Iterable[str]) -> Profile:
    """Only these features, as far as the source has them, and those that say who counts and who was asked."""
    wanted = [name for name in names if name in profile.features]
    others = {name: feature for name, feature in (profile.features | profile.filters).items() if name not in wanted}
    testing = [*wanted, *(test.feature for test in profile.where)]
    for name in testing:
        testing += [test.feature for test in profile.feature(name).when if test.feature not in testing]
    filters = {name: feature for name, feature in others.items() if name in testing}
    return profile._replace(features={name: profile.features[name] for name in wanted}, filters=filters)


def checked_rows(everyone: Sample, known: Mapping[str, Known]) -> Rows:
    """The objects in memory, unless their answers are mostly new. Lesser changes join their population's remarks."""
    population = everyone.population
    remarks = check_new_answers(population, known)
    population.remarks += [remark for remark in remarks if remark not in population.remarks]
    return everyone.in_memory(limits.CLUSTER_SCORES).rows([])
