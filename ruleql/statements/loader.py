"""What the statements of a run share: profiles, verdicts and tables, each worked out once."""

from collections.abc import Callable
from functools import cached_property

from ruleql.dataset.population import Population
from ruleql.dataset.tables import DecisionTable
from ruleql.diagnostics import DataError, Diagnostic, listing
from ruleql.model import IDLE_VERDICTS, Evaluation, Profile, Spec, Table
from ruleql.sources.catalogue import Catalogue
from ruleql.sources.opened import Remark
from ruleql.statements.evaluate import Judgement, judge

Progress = Callable[[str], None]


class Loader:
    """Profiles are told apart by identity: a table straight from a source has one of its own name."""

    def __init__(self, spec: Spec, catalogue: Catalogue, progress: Progress) -> None:
        self.spec = spec
        self.catalogue = catalogue
        self.progress = progress
        self.populations: dict[int, Population] = {}
        self.remarks: dict[str, list[Remark]] = {}
        self._judgements: dict[int, list[Judgement]] = {}

    @cached_property
    def _reused(self) -> list[Profile]:
        """The profiles whose objects some statement needs."""
        return [table.profile for table in self.spec.tables.values()] + [
            each.profile for each in self.spec.applications
        ]

    @cached_property
    def profiles(self) -> list[Profile]:
        return list({id(profile): profile for profile in (*self.spec.profiles.values(), *self._reused)}.values())

    def population(self, profile: Profile) -> Population:
        if id(profile) not in self.populations:
            self.progress(f"Reading {profile.source}")
            readers = [other for other in self.profiles if other.source == profile.source]
            reused = any(other is profile for other in self._reused)
            once = len(readers) == 1 and not reused and self._needs_one_pass(profile)
            columns = sorted({column for reader in readers for column in reader.columns()})
            rows = self.catalogue.relation(profile.source, columns, once)
            location = self.catalogue.opened[profile.source].location
            self.populations[id(profile)] = Population(profile, rows, location, self.catalogue.embedded, reused)
        return self.populations[id(profile)]

    def _needs_one_pass(self, profile: Profile) -> bool:
        is_plain = not (
            profile.where or profile.grouped or profile.count_by or profile.weight_by or self.settings(profile).by
        )
        return is_plain and not any(feature.when or feature.options for feature in profile.features.values())

    def settings(self, profile: Profile) -> Evaluation:
        is_declared = self.spec.profiles.get(profile.name) is profile
        return (is_declared and self.spec.evaluations.get(profile.name)) or Evaluation(profile.name)

    def decisions(self, profile: Profile) -> list[str]:
        tables = (table for table in self.spec.tables.values() if table.profile is profile)
        return list(dict.fromkeys(table.decision for table in tables if table.decision))

    def judgements(self, profile: Profile) -> list[Judgement]:
        if id(profile) not in self._judgements:
            self._judgements[id(profile)] = judge(
                self.population(profile), self.settings(profile), self.decisions(profile)
            )
        return self._judgements[id(profile)]

    def table(self, table: Table) -> DecisionTable:
        conditions = list(table.conditions)
        if table.only_useful:
            overall = (judgement for judgement in self.judgements(table.profile) if judgement.segment is None)
            idle = {judgement.answers.name for judgement in overall if judgement.verdict in IDLE_VERDICTS}
            if dropped := [name for name in conditions if name in idle]:
                self.remarks[table.name] = [Remark("not_useful", len(dropped), listing(dropped))]
            if not (conditions := [name for name in conditions if name not in idle]):
                hint = "write `conditions *`, or raise `theta`"
                raise DataError(Diagnostic(f"none of the conditions of {table.name} is useful", table.span, hint))
        rule_sets = [rules for rules in self.spec.rule_sets.values() if rules.table == table.name]
        others = [rules.by for rules in rule_sets if rules.by]
        others += [test.feature for rules in rule_sets for rule in rules.written for test in rule.premise]
        return DecisionTable(table, self.population(table.profile), conditions, others)
