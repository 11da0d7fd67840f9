"""What the statements of a run share: profiles, verdicts and tables, each worked out once."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

from ruleql.cells.answers import Answers
from ruleql.dataset.population import Population
from ruleql.dataset.queried import everyone
from ruleql.dataset.sample import Sample
from ruleql.dataset.tables import DecisionTable
from ruleql.diagnostics import DataError, Diagnostic, placed_at, wordless_listing
from ruleql.mining.verdicts import Judge
from ruleql.model import IDLE_VERDICTS, Evaluation, Profile, RuleSet, Spec, Table
from ruleql.origins import DatabaseTable, Stack
from ruleql.sources.catalogue import Catalogue
from ruleql.sources.database import Relation
from ruleql.sources.opened import Remark

Progress = Callable[[str], None]


class RunInputs:
    """Profiles are told apart by identity: a table straight from a source has one of its own name."""

    def __init__(self, spec: Spec, catalogue: Catalogue, progress: Progress) -> None:
        self.spec = spec
        self.catalogue = catalogue
        self.progress = progress
        self.populations: dict[int, Population] = {}
        self.table_remarks: dict[str, list[Remark]] = {}
        self._samples: dict[int, Sample] = {}
        self._tables: dict[str, DecisionTable] = {}

    @cached_property
    def profiles(self) -> list[Profile]:
        """The declared ones, and those that tables imply."""
        profiles = *self.spec.profiles.values(), *(table.profile for table in self.spec.tables.values())
        return list({id(profile): profile for profile in profiles}.values())

    def population(self, profile: Profile) -> Population:
        if id(profile) not in self.populations:
            self.progress(f"Reading {profile.source}")
            is_reused = profile.is_applied or any(table.profile is profile for table in self.spec.tables.values())
            is_reused = is_reused or self._sorts_numbers_here(profile)
            streams = len(self._readings(profile.source)) == 1 and self._needs_few_passes(profile, is_reused)
            rows = self._rows(profile.source, streams)
            location = self.catalogue.opened[profile.source].location
            self.populations[id(profile)] = Population(profile, rows, location, self.catalogue.embedded, is_reused)
        return self.populations[id(profile)]

    def _readings(self, source: str) -> list[list[int]]:
        """The columns that each profile takes from a source, alone or together with others."""
        readings = []
        for profile in (*self.profiles, *(application.profile for application in self.spec.applications)):
            origin = self.spec.sources[profile.source].origin
            if profile.source == source:
                readings.append(list(profile.columns()))
            elif isinstance(origin, Stack) and source in origin.sources:
                readings.append(origin.columns_of(origin.sources.index(source), profile.columns()))
        return readings

    def _rows(self, source: str, streams: bool = False) -> Relation:
        origin = self.spec.sources[source].origin
        for member in origin.sources if isinstance(origin, Stack) else ():
            self._rows(member)
        return self.catalogue.relation(source, sorted(set().union(*self._readings(source))), streams)

    def _sorts_numbers_here(self, profile: Profile) -> bool:
        """Quantiles are several times quicker in numpy, unless the rows have to stay out of memory."""
        is_in_database = isinstance(self.spec.sources[profile.source].origin, DatabaseTable)
        has_numbers = any(feature.is_number for feature in profile.features.values())
        return has_numbers and not (is_in_database or self.catalogue.embedded.is_bounded)

    def _crosses_features(self, profile: Profile) -> bool:
        settings = self.settings(profile)
        return bool(settings.by or settings.alike or profile.name in self.spec.crosstabs)

    def _needs_few_passes(self, profile: Profile, is_reused: bool) -> bool:
        """One pass finds the distinct cells, and a second codes the objects if they are kept."""
        features = profile.features.values()
        is_shaped = profile.where or profile.grouped or profile.count_by or profile.weight_by
        if is_shaped or any(feature.when or feature.options for feature in features):
            return False
        has_numbers = any(feature.is_number for feature in features)
        return is_reused or not (has_numbers or profile.cluster_by is not None or self._crosses_features(profile))

    def everyone(self, profile: Profile) -> Sample:
        if id(profile) not in self._samples:
            self._samples[id(profile)] = everyone(self.population(profile))
            # Coding may have read the file again, and a cell that is new by then has no number.
            self.catalogue.opened[profile.source].verify_unchanged()
        return self._samples[id(profile)]

    def settings(self, profile: Profile) -> Evaluation:
        """Those of the profile's `evaluate`, or the defaults."""
        is_declared = self.spec.profiles.get(profile.name) is profile
        return (is_declared and self.spec.evaluations.get(profile.name)) or Evaluation(profile.name)

    def judge(self, profile: Profile, sample: Sample | None = None) -> Judge:
        """For all the profile's objects, or for some of them and then without segments."""
        tables = (table for table in self.spec.tables.values() if table.profile is profile)
        names = dict.fromkeys(table.decision for table in tables if table.decision)
        decisions = [self.population(profile).answers[name] for name in names]
        if sample:
            return Judge(sample, self.settings(profile)._replace(by=None), decisions)
        return Judge(self.everyone(profile), self.settings(profile), decisions)

    def never_held_out(self, table: Table) -> Sample:
        """The profile's objects that no statement on the table holds out. Only they may shape the table."""
        sample = self.everyone(table.profile)
        learners = self.spec.learning_from(table.name)
        spans = {learner.holdout: learner.span for learner in learners if learner.holdout}
        # A larger share holds out all that a smaller one does.
        shares = sorted(holdout for holdout in spans if isinstance(holdout, Fraction))
        for holdout in [*shares[-1:], *(holdout for holdout in spans if holdout not in shares)]:
            with placed_at(spans[holdout]):
                sample = sample.split(holdout)[0]
        return sample

    def table(self, name: str) -> DecisionTable:
        if name not in self._tables:
            table, learners = self.spec.tables[name], self.spec.learning_from(name)
            rule_sets = [learner for learner in learners if isinstance(learner, RuleSet)]
            conditions = self._useful_conditions(table) if table.only_useful else table.conditions
            others = [learner.by for learner in learners if learner.by]
            picking = (learner.holdout for learner in learners if isinstance(learner.holdout, tuple))
            others += [test.feature for premise in picking for test in premise]
            others += [test.feature for rules in rule_sets for rule in rules.written for test in rule.premise]
            self._tables[name] = DecisionTable(table, self.everyone(table.profile), conditions, others)
        return self._tables[name]

    def useful_conditions(self, table: Table, sample: Sample) -> list[Answers]:
        """Those of a table's declared conditions that are useful among some objects."""
        judgements = self.judge(table.profile, sample).features()
        idle = {judgement.answers.name for judgement in judgements if judgement.verdict in IDLE_VERDICTS}
        return [sample.population.answers[name] for name in table.conditions if name not in idle]

    def _useful_conditions(self, table: Table) -> tuple[str, ...]:
        useful = tuple(answers.name for answers in self.useful_conditions(table, self.never_held_out(table)))
        if dropped := [name for name in table.conditions if name not in useful]:
            self.table_remarks[table.name] = [Remark("not_useful", len(dropped), wordless_listing(dropped))]
        if not useful:
            hint = "write `conditions *`, or raise `theta`"
            raise DataError(Diagnostic(f"none of the conditions of {table.name} is useful", table.span, hint))
        return useful
