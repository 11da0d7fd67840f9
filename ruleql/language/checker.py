"""Syntax tree to checked model: every name resolved, and every mistake reported at once."""

from collections.abc import Iterator, Mapping

from ruleql.diagnostics import Span, SpecError
from ruleql.language.applying import check_application
from ruleql.language.crosstabs import check_crosstab
from ruleql.language.evaluations import check_evaluation
from ruleql.language.features import check_domain
from ruleql.language.implications import check_implications
from ruleql.language.opening import Catalogue, SpecSources
from ruleql.language.problems import Problems
from ruleql.language.profiles import Features, table_profile
from ruleql.language.rules import check_rules
from ruleql.language.scorecards import check_scorecard, check_top
from ruleql.language.syntax import Document, Node, Word
from ruleql.language.tables import check_one_category, check_table
from ruleql.model import Application, Implications, RuleSet, Scorecard, Spec, Table
from ruleql.origins import Origin


def check(document: Document, catalogue: Catalogue, replaced: Mapping[str, Origin] | None = None) -> Spec:
    """Raises all mistakes together, in the order of the text. `replaced` has other origins for some sources."""
    checker = _Checker(document, catalogue, replaced or {})
    spec = checker.spec()
    found = checker.problems.found
    if document.mistakes:
        # With lines skipped, only a name that they cannot have defined is surely wrong.
        found = [d for d in found if d.undefined is not None and d.undefined not in document.skipped]
    mistakes = [*document.mistakes, *found]
    order = {file.name: number for number, file in enumerate(document.files)}
    mistakes.sort(key=lambda d: (order[d.span.file.name], d.span.start) if d.span else (-1, 0))
    unreadable = [diagnostic for error in checker.opened.unreadable for diagnostic in error.diagnostics]
    if mistakes or unreadable:
        kind = SpecError if mistakes else type(checker.opened.unreadable[0])
        raise kind(*dict.fromkeys([*mistakes, *unreadable]))
    return spec


class _Checker:
    def __init__(self, document: Document, catalogue: Catalogue, replaced: Mapping[str, Origin]) -> None:
        self.document = document
        self.problems = Problems()
        self.opened = SpecSources(document, catalogue, replaced, self.problems)
        self.sources = self.opened.sources
        self.profiles: dict[str, Features | None] = {}
        self.tables: dict[str, tuple[Table, Features] | None] = {}

    def _named(self, kind: str) -> dict[str, Node]:
        return self.problems.by_name(self.document.each(kind))

    def spec(self) -> Spec:
        self.opened.declare()
        domains = {name: check_domain(node.nodes[0], self.problems) for name, node in self._named("domain").items()}
        for name, node in self._named("profile").items():
            self.profiles[name] = self.opened.profile(node, domains)
        for name, node in self._named("table").items():
            self.tables[name] = self._table(node)
        rule_sets = {name: self._rules(node) for name, node in self._named("rules").items()}
        scorecards = {name: self._scorecard(node, rule_sets) for name, node in self._named("scorecard").items()}
        evaluations = [
            check_evaluation(node, self.profiles, self.problems) for node in self._named("evaluate").values()
        ]
        crosstabs = {
            name: check_crosstab(node, self.profiles, self.problems) for name, node in self._named("crosstab").items()
        }
        reductions = {name: node.span for name, node in self._named("reduce").items() if self._reducible(node)}
        implications = tuple(map(self._implications, self._named("implications").values()))
        applications = tuple(self._applications({**rule_sets, **scorecards}))
        for source in self.sources.values():
            self.opened.binder(source)
        if not self.document.statements and not self.document.mistakes:
            hint = "`ruleql init DATA` drafts one from a data file"
            self.problems.add(Span(self.document.files[0], 0, 0), "the spec is empty", hint)
        return Spec(
            self.document.files,
            self.sources | self.opened.stacks,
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

    def _table(self, statement: Node) -> tuple[Table, Features] | None:
        name, origin = statement.words
        self._check_case(name)
        if features := self.profiles.get(origin.name):
            for node in statement.each("key"):
                self.problems.add(node.span, "the key belongs to the profile", f"move it into {origin.name}")
        elif origin.name in self.sources:
            features = table_profile(statement, self.opened.binder(self.sources[origin.name]), self.problems)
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
            old, new = self.opened.binders[table.profile.source], self.opened.binder(source)
            application = check_application(statement, learner, table, old, new, self.problems)
            yield application._replace(top=check_top(statement, learner, self.problems))
