"""What the rest of a spec needs from a profile, and `refine` must therefore leave alone."""

from collections.abc import Collection

from ruleql.header import Columns
from ruleql.language.parser import parse_file
from ruleql.language.syntax import Node
from ruleql.model import Crosstab, Feature, Profile, Spec
from ruleql.text import fold


class Needs:
    def __init__(self, spec: Spec, profile: Profile, idle: Collection[str]) -> None:
        self._profile, self._idle = profile, idle
        self._reasons: dict[str, str] = {}
        self._quoted: dict[str, str] = {}
        """The features whose values some condition names."""
        self._tables = [table for table in spec.tables.values() if table.profile is profile]
        by_fold = {fold(name): name for name in profile.features}
        statements = {node.words[0].name: node for file in spec.files for node in parse_file(file).each("table")}
        for table in self._tables:
            named = (
                [word for node in statements[table.name].each("conditions", "decision") for word in node.words]
                if table.name in statements
                else []
            )
            for word in named:
                self.keep(by_fold[fold(word.text)], f"table {table.name} names it")
            if table.name in statements:
                self._keep_exceptions(f"table {table.name}", statements[table.name])
            if table.decision:
                self._quoted[table.decision] = f"it is the decision of {table.name}"
        rule_sets = [rules for rules in spec.rule_sets.values() if spec.tables[rules.table].profile is profile]
        for card in spec.scorecards.values():
            if spec.tables[card.table].profile is profile:
                self.keep(card.by, f"scorecard {card.name} is checked within it")
        for rules in rule_sets:
            self.keep(rules.by, f"rules {rules.name} are split by it")
            for test in (test for rule in rules.written for test in rule.premise):
                self._quote(test.feature, f"a rule of {rules.name} tests it")
        if evaluation := spec.evaluations.get(profile.name):
            self.keep(evaluation.by, "`evaluate` is split by it")
        if crosstab := spec.crosstabs.get(profile.name):
            self._keep_crossed(spec, crosstab)
        for test in profile.where:
            self._quote(test.feature, "`where` tests it")
        self._is_applied = any(spec.tables[application.table].profile is profile for application in spec.applications)

    def keep(self, name: str | None, reason: str) -> None:
        if name:
            self._reasons.setdefault(name, reason)

    def _keep_crossed(self, spec: Spec, crosstab: Crosstab) -> None:
        nodes = (node for file in spec.files for node in parse_file(file).each("crosstab"))
        statement = next(node for node in nodes if node.words[0].name == crosstab.profile)
        named = crosstab.rows if any(statement.each("crossed")) else ()
        for name in (*crosstab.by, *named):
            self.keep(name, "`crosstab` names it")
        self._keep_exceptions("`crosstab`", statement)
        rows = [name for name in crosstab.rows if crosstab.by != (name,)]
        if all(name in self._idle for name in rows):
            self.keep(rows[0], "`crosstab` would have nothing left")

    def _keep_exceptions(self, owner: str, statement: Node) -> None:
        """A name or a pattern after `except` must still fit some feature."""
        names = list(self._profile.features)
        for node in statement.each("every_condition", "useful_conditions", "every_crossed"):
            for word in node.words:
                fitting = [names[at] for at in Columns(names).find(word.text)]
                if fitting and all(name in self._idle for name in fitting):
                    self.keep(fitting[0], f"the `except` of {owner} names it")

    def _quote(self, name: str, reason: str) -> None:
        # A test on the numbers behind some bins needs the feature, but not its bins.
        self.keep(self._profile.feature(name).label, reason)
        self._quoted.setdefault(name, reason)

    def kept(self) -> dict[str, str]:
        """The features that must stay, each with its reason."""
        features = self._profile.features
        for name, candidates in (("the profile", features), *((f"table {t.name}", t.conditions) for t in self._tables)):
            if all(other in self._idle and other not in self._reasons for other in candidates):
                self.keep(next(iter(candidates)), f"{name} would have nothing left")
        staying = [name for name in features if name not in self._idle or name in self._reasons]
        for name in staying:
            for test in features[name].when:
                self._quote(test.feature, f"it says who was asked {name}")
                tested = self._profile.feature(test.feature).label
                staying += [tested] * (tested in features and tested not in staying)
        return self._reasons

    def fixed_values(self, feature: Feature) -> str | None:
        """Why a feature's values must stay as they are, if they must."""
        is_open_to_all = feature.otherwise or feature.bounds is not None or not (feature.domain or feature.ordered)
        if self._is_applied and not is_open_to_all:
            return "the new objects of `apply` may have any of them"
        return self._quoted.get(feature.name)
