"""Syntax tree to checked model: every name resolved, and every mistake reported at once."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from ruleql.diagnostics import DataError, Diagnostic, Span, SpecError, placed_at, suggestion
from ruleql.language.applying import check_application
from ruleql.language.columns import Binder
from ruleql.language.crosstabs import check_alike, check_crosstab
from ruleql.language.features import FROM, THETA, Domain, check_domain, check_rare, check_theta
from ruleql.language.implications import check_implications
from ruleql.language.problems import Problems
from ruleql.language.profiles import Features, check_profile, table_profile
from ruleql.language.rules import check_rules
from ruleql.language.scorecards import check_scorecard, check_top
from ruleql.language.sources import check_source
from ruleql.language.stacking import StackBinder
from ruleql.language.syntax import Document, Node, Word
from ruleql.language.tables import check_one_category, check_table
from ruleql.model import (
    Application,
    Evaluation,
    Header,
    Implications,
    InlineRows,
    Origin,
    Rare,
    RuleSet,
    Scorecard,
    Source,
    Spec,
    Table,
    Theta,
)
from ruleql.text import unique_names


class Catalogue(Protocol):
    """Where the checker learns a source's columns."""

    def declare(self, source: Source, mentioned: Sequence[str]) -> None:
        """`mentioned` are the column names that the spec uses; they show where the header is."""

    def header(self, name: str) -> Header: ...


def check(document: Document, catalogue: Catalogue, replaced: Mapping[str, Origin] | None = None) -> Spec:
    checker = _Checker(document, catalogue, replaced or {})
    spec = checker.spec()
    found = checker.problems.found
    if document.mistakes:
        # With lines skipped, only a name that they cannot have defined is surely wrong.
        found = [d for d in found if d.undefined is not None and d.undefined not in document.skipped]
    mistakes = [*document.mistakes, *found]
    order = {file.name: number for number, file in enumerate(document.files)}
    mistakes.sort(key=lambda d: (order[d.span.file.name], d.span.start) if d.span else (-1, 0))
    unreadable = [diagnostic for error in checker.unreadable for diagnostic in error.diagnostics]
    if mistakes or unreadable:
        raise (SpecError if mistakes else type(checker.unreadable[0]))(*dict.fromkeys([*mistakes, *unreadable]))
    return spec


class _Checker:
    def __init__(self, document: Document, catalogue: Catalogue, replaced: Mapping[str, Origin]) -> None:
        self.document = document
        self.catalogue = catalogue
        self.problems = Problems()
        self.unreadable: list[DataError] = []
        self.sources = {name: check_source(node, self.problems) for name, node in self._named("source").items()}
        self.can_open = not (self.problems.found or document.mistakes)
        for name, origin in replaced.items():
            if name in self.sources:
                self.sources[name] = self.sources[name]._replace(origin=origin)
            else:
                hint = suggestion(name, self.sources)
                self.problems.found.append(Diagnostic(f"the spec has no source named {name} to replace", hint=hint))
        self.stacks: dict[str, Source] = {}
        self.binders: dict[str, Binder] = {}
        self.profiles: dict[str, Features | None] = {}
        self.tables: dict[str, tuple[Table, Features] | None] = {}

    def _named(self, kind: str) -> dict[str, Node]:
        return self.problems.by_name(self.document.each(kind))

    def spec(self) -> Spec:
        for source in self.sources.values():
            self.catalogue.declare(source, list(self._mentioned(source.name)))
        domains = {name: check_domain(node.nodes[0], self.problems) for name, node in self._named("domain").items()}
        for name, node in self._named("profile").items():
            self.profiles[name] = self._profile(node, domains)
        for name, node in self._named("table").items():
            self.tables[name] = self._table(node)
        rule_sets = {name: self._rules(node) for name, node in self._named("rules").items()}
        scorecards = {name: self._scorecard(node, rule_sets) for name, node in self._named("scorecard").items()}
        evaluations = [self._evaluation(node) for node in self._named("evaluate").values()]
        crosstabs = {
            name: check_crosstab(node, self.profiles, self.problems) for name, node in self._named("crosstab").items()
        }
        reductions = {name: node.span for name, node in self._named("reduce").items() if self._reducible(node)}
        implications = tuple(map(self._implications, self._named("implications").values()))
        applications = tuple(self._applications({**rule_sets, **scorecards}))
        for source in self.sources.values():
            self._binder(source)
        if not self.document.statements and not self.document.mistakes:
            hint = "`ruleql init DATA` drafts one from a data file"
            self.problems.add(Span(self.document.files[0], 0, 0), "the spec is empty", hint)
        return Spec(
            self.document.files,
            self.sources | self.stacks,
            {name: features.profile for name, features in self.profiles.items() if features},
            {evaluation.profile: evaluation for evaluation in evaluations},
            {name: checked[0] for name, checked in self.tables.items() if checked},
            rule_sets,
            scorecards,
            applications,
            reductions,
            implications,
            crosstabs,
        )

    def _mentioned(self, source: str) -> Iterator[str]:
        """The words that name a column of the source, also through the rules applied to it."""
        readers = {(node.kind, node.words[0].name): node for node in self.document.each("profile", "table")}
        learners = {node.words[0].name: node for node in self.document.each("rules", "scorecard")}
        statements = [node for node in readers.values() if source in (word.name for word in node.words[1:])]
        for application in self.document.each("apply"):
            if application.words[1].name == source and (node := learners.get(application.words[0].name)):
                for kind in ("table", "profile"):
                    node = readers.get((kind, node.words[1].name), node)
                statements.append(node)
        for setting in (node for statement in statements for node in statement.nodes):
            clause = next(setting.each(*FROM), setting)
            if clause.kind not in ("from_column", "from_range"):
                yield from clause.texts

    def _binder(self, source: Source) -> Binder:
        if source.name not in self.binders:
            header = None
            try:
                if self.can_open and source.name in self.sources:
                    with placed_at(source.span):
                        header = self.catalogue.header(source.name)
            except SpecError as error:
                self.problems.found += error.diagnostics
            except DataError as error:
                self.unreadable.append(error)
            self.binders[source.name] = Binder(source, header, self.problems)
        return self.binders[source.name]

    def _profile(self, statement: Node, domains: Mapping[str, Domain]) -> Features:
        binders: dict[str, Binder] = {}
        for word in statement.words[1:]:
            if word.name in binders:
                self.problems.add(word.span, f"{word.name} is listed twice", "remove one")
            binders[word.name] = self._binder(self.problems.lookup(word, self.sources, "source") or _stand_in(word))
        if len(binders) == 1:
            return check_profile(statement, binders[statement.words[1].name], domains, self.problems)
        binder = StackBinder(list(binders.values()), self.problems)
        # Each profile matches up the columns in its own way.
        [name] = unique_names([binder.source.name], [*self.sources, *self.stacks])
        binder.source = binder.source._replace(name=name)
        features = check_profile(statement, binder, domains, self.problems)
        self.binders[name], self.stacks[name] = binder, binder.source
        self.catalogue.declare(binder.source, [])
        return features

    def _table(self, statement: Node) -> tuple[Table, Features] | None:
        name, origin = statement.words
        self._check_case(name)
        if features := self.profiles.get(origin.name):
            for node in statement.each("key"):
                self.problems.add(node.span, "the key belongs to the profile", f"move it into {origin.name}")
        elif origin.name in self.sources:
            features = table_profile(statement, self._binder(self.sources[origin.name]), self.problems)
        else:
            self.problems.lookup(origin, dict.fromkeys([*self.profiles, *self.sources]), "profile or source")
            return None
        return check_table(statement, features, self.problems), features

    def _check_case(self, name: Word) -> None:
        if twin := next((other for other in self.tables if other.casefold() == name.name.casefold()), None):
            message = f"the tables {twin} and {name.name} differ only in case, which SQL ignores"
            self.problems.add(name.span, message, "rename one of them")

    def _decided(self, word: Word) -> tuple[Table, Features] | None:
        """The table that a statement names, which must have a decision."""
        if word.name in self.profiles and word.name not in self.tables:
            hint = f"make one: table T from {word.name} {{ conditions *; decision … }}"
            self.problems.undefined(word, f"{word.name} is a profile, and this needs a table", hint)
            return None
        checked = self.problems.lookup(word, self.tables, "table")
        if checked and checked[0].decision is None:
            self.problems.add(word.span, f"{word.name} has no decision", "add `decision FEATURE` to the table")
        return checked

    def _reducible(self, statement: Node) -> bool:
        if checked := self._decided(statement.words[0]):
            check_one_category(checked[0], "`reduce`", statement.span, self.problems)
        return bool(checked)

    def _rules(self, statement: Node) -> RuleSet:
        table, features = self._decided(statement.words[1]) or (None, None)
        return check_rules(statement, table, features, self.problems)

    def _scorecard(self, statement: Node, rule_sets: Mapping[str, RuleSet]) -> Scorecard:
        name = statement.words[0]
        if name.name in rule_sets:
            message = f"there is already `rules {name.name}`, at {rule_sets[name.name].span.place}"
            self.problems.add(name.span, message, "rename one of them")
        table, features = self._decided(statement.words[1]) or (None, None)
        return check_scorecard(statement, table, features, self.problems)

    def _evaluation(self, statement: Node) -> Evaluation:
        features = self.problems.lookup(statement.words[0], self.profiles, "profile")
        settings = self.problems.settings(statement.nodes, THETA)
        by = features.splitting(settings["by"].words[0]) if features and "by" in settings else None
        return Evaluation(
            statement.words[0].name,
            check_theta(settings, self.problems) or Theta(),
            check_rare(settings, self.problems) or Rare(),
            by.name if by else None,
            check_alike(settings.get("alike"), self.problems),
            statement.span,
        )

    def _implications(self, statement: Node) -> Implications:
        word = statement.words[0]
        if word.name not in self.tables and (features := self.profiles.get(word.name)):
            self._check_case(word)
            profile = features.profile
            self.tables[word.name] = (Table(word.name, profile, statement.span, tuple(profile.starred)), features)
        return check_implications(statement, self.problems.lookup(word, self.tables, "table"), self.problems)

    def _applications(self, learners: Mapping[str, RuleSet | Scorecard]) -> Iterator[Application]:
        seen = set()
        for statement in self.document.each("apply"):
            learner = self.problems.lookup(statement.words[0], learners, "rule set or scorecard")
            source = self.problems.lookup(statement.words[1], self.sources, "source")
            if not (learner and source and (checked := self.tables.get(learner.table))):
                continue
            if (learner.name, source.name) in seen:
                self.problems.add(statement.span, "these rules are already applied to this source", "remove it")
            seen.add((learner.name, source.name))
            if isinstance(learner, Scorecard) and source.name in ("folds", "holdout"):
                message = f"a scorecard's results use the name {source.name} for objects of its own table"
                self.problems.add(statement.words[1].span, message, "give the source another name")
            table = checked[0]
            old, new = self.binders[table.profile.source], self._binder(source)
            application = check_application(statement, learner, table, old, new, self.problems)
            yield application._replace(top=check_top(statement, learner, self.problems))


def _stand_in(name: Word) -> Source:
    return Source(name.name, InlineRows((), ()))
