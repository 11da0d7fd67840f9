"""The checked spec: every name resolved and every default filled in."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ruleql.codes import Codes
from ruleql.conditions import Condition, Premise
from ruleql.diagnostics import Span, SpecFile
from ruleql.origins import ROW_COLUMN, Source

IDLE_VERDICTS = ("useless", "no data")

Holdout = Fraction | Premise
"""A share of the objects, or what picks them out."""


class Value(NamedTuple):
    """A value of a declared domain, with the other ways in which cells write it."""

    name: str
    spellings: tuple[str, ...]
    mandatory: bool = False


class BinEnd(NamedTuple):
    """The upper end of a bin."""

    number: float
    inclusive: bool


class Theta(NamedTuple):
    """θ as a line in the domain's size."""

    intercept: Fraction = Fraction("0.987")
    slope: Fraction = Fraction("-0.045")


class Rare(NamedTuple):
    """When a value counts as rare. `methods/usefulness.py` has each test."""

    test: str = "median"
    level: Fraction = Fraction(1, 5)


class Feature(NamedTuple):
    """One question: its columns, by their positions in the source, and how their cells become answers."""

    name: str
    columns: tuple[int, ...]
    question: str
    span: Span | None = None
    mandatory: bool = False
    headers: tuple[str, ...] = ()
    """The names or patterns after `from`, by which a new source's column is found if its header was reworded."""
    options: tuple[str, ...] | None = None
    """For a set with one column an option, each column's option."""
    pattern: str | None = None
    """The pattern that found those columns."""
    ticked: tuple[str, ...] | None = None
    typed: tuple[str, ...] = ()
    """The options, folded, that are ticked by writing in their column."""
    is_set: bool = False
    separator: str | None = None
    is_ranking: bool = False
    """Whether only the first item of a cell counts."""
    domain: tuple[Value, ...] | None = None
    otherwise: str | None = None
    adds_other: bool = False
    """Whether the domain's last value comes from `otherwise other`, and so is no step of a scale."""
    steps_are_codes: bool = False
    """Whether the domain is the codes that a labelled scale happens to have, and not a list from the spec."""
    bounds: tuple[BinEnd, ...] | None = None
    is_number: bool = False
    reads: tuple[tuple[str, float], ...] = ()
    """Words that stand for numbers."""
    in_percent: bool = False
    ordered: bool = False
    graded: bool = False
    """Whether `implications` takes it as one variable in [0, 1]."""
    exact: bool = False
    missing: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    empty: tuple[str, ...] = ()
    decimal: str | None = None
    when: Premise = ()
    theta: Theta | None = None
    rare: Rare | None = None
    stands_for: str | None = None
    """For the numbers behind a binned feature, which a `where` may compare, the name of that feature."""
    is_source: bool = False
    """Whether it is the one that a profile of several sources gains."""
    not_in: tuple[str, ...] = ()
    """The sources that lack its column. Its `when` leaves them out."""
    codes: Codes = ()
    """Of a labelled column. The other fields already name its cells as the source shows them."""

    @property
    def label(self) -> str:
        """Its name as the spec's author knows it."""
        return self.stands_for or self.name

    @property
    def is_open(self) -> bool:
        """Whether its values are whatever the data holds."""
        return not (self.domain or self.options or self.is_number)

    @property
    def is_category(self) -> bool:
        return not (self.is_set or self.is_number)

    @property
    def kind(self) -> str:
        return "set" if self.is_set else "number" if self.is_number else "scale" if self.ordered else "category"

    def shares_a_column(self, other: "Feature") -> bool:
        return not set(self.columns).isdisjoint(other.columns)


class Profile(NamedTuple):
    """How a source's rows become objects with features."""

    name: str
    source: str
    span: Span | None
    features: dict[str, Feature]
    filters: dict[str, Feature]
    """Columns that only a `where` or a `when` reads."""
    key: tuple[int, ...] = ()
    grouped: bool = False
    where: Premise = ()
    count_by: Feature | None = None
    weight_by: Feature | None = None
    cluster_by: int | None = None
    """The column that says which rows are one person."""
    is_applied: bool = False
    """True for a profile that reads the new objects of an `apply`."""
    called: tuple[str, str] | None = None
    """What a report calls one of its objects, and several."""

    def feature(self, name: str) -> Feature:
        """A feature or a filter."""
        return self.features.get(name) or self.filters[name]

    def tested(self) -> set[str]:
        """The features that its `where`, or any `when`, tests."""
        premises = (self.where, *(feature.when for feature in self.features.values()))
        return {self.feature(test.feature).label for premise in premises for test in premise}

    @property
    def is_stacked(self) -> bool:
        """Whether it reads several sources."""
        return any(feature.is_source for feature in self.features.values())

    @property
    def has_names(self) -> bool:
        """Whether an object is known by more than the number of its row."""
        return bool(self.key) or self.is_stacked

    @property
    def starred(self) -> list[str]:
        """The features that `*` stands for."""
        return [name for name, feature in self.features.items() if not feature.is_source]

    def columns(self) -> Iterator[int]:
        """Every column that it reads, some perhaps twice."""
        yield from self.key or (ROW_COLUMN,) * self.is_stacked
        yield from () if self.cluster_by is None else (self.cluster_by,)
        for feature in (*self.features.values(), *self.filters.values(), self.count_by, self.weight_by):
            yield from feature.columns if feature else ()


class Evaluation(NamedTuple):
    """An `evaluate` statement."""

    profile: str
    theta: Theta = Theta()
    rare: Rare = Rare()
    by: str | None = None
    alike: float | None = None
    span: Span | None = None


class Crosstab(NamedTuple):
    """A `crosstab` statement: the features of its rows, and those whose values are its columns."""

    profile: str
    span: Span
    rows: tuple[str, ...] = ()
    by: tuple[str, ...] = ()


class Table(NamedTuple):
    """A `table` statement: some of a profile's features as conditions, and perhaps one as the decision."""

    name: str
    profile: Profile
    span: Span
    conditions: tuple[str, ...]
    decision: str | None = None
    only_useful: bool = False


class Selection(NamedTuple):
    """Which rules `best` or `worst` marks: so many, or those that pass a comparison."""

    amount: float
    comparison: str | None = None


class WrittenRule(NamedTuple):
    premise: Premise
    conclusion: Condition


class Method(NamedTuple):
    """A way of finding rules. `mining/finding.py` has each one's function."""

    name: str
    is_search: bool = False
    """Whether it keeps only its best rules, ranked by the index."""
    counts_in_sql: bool = False
    """Whether its premises are few enough for the database to count."""
    builds_classes: bool = False
    """Whether it groups the objects that share answers, which numbers hardly do."""
    needs_one_category: bool = False
    """Whether the decision must be one category an object."""


METHODS = {
    method.name: method
    for method in (
        Method("classes", builds_classes=True),
        Method("cover", builds_classes=True),
        Method("shortest", builds_classes=True, needs_one_category=True),
        Method("search", is_search=True),
    )
}
WRITTEN = Method("written", counts_in_sql=True)


class RuleSet(NamedTuple):
    """A `rules` statement."""

    name: str
    table: str
    span: Span
    method: Method = METHODS["classes"]
    written: tuple[WrittenRule, ...] = ()
    rank_by: str = "intensity"
    law: str = "normal"
    best: Selection | None = None
    worst: Selection | None = None
    min_support: int | Fraction = 0
    """Objects as an int; a share of the table as a Fraction."""
    min_confidence: Fraction = Fraction(0)
    max_conditions: int = 3
    cuts: int = 19
    findings: int = 0
    conclude: tuple[Condition, ...] | None = None
    holdout: Holdout | None = None
    by: str | None = None


class Scorecard(NamedTuple):
    """A `scorecard` statement."""

    name: str
    table: str
    span: Span
    conclude: Condition | None = None
    """None for the rarer of the decision's two values."""
    max_rules: int = 15
    max_conditions: int = 3
    folds: int = 5
    holdout: Holdout | None = None
    by: str | None = None


class AbsentColumn(NamedTuple):
    """A column of a feature that the source of an `apply` lacks."""

    name: str
    option: str | None = None
    """For one tick box of a set that has others left, its option."""


class Application(NamedTuple):
    """An `apply` statement."""

    name: str
    """Of the rule set or scorecard."""
    table: str
    profile: Profile
    """The table's profile, bound to the columns of the new source."""
    absent: dict[str, tuple[AbsentColumn, ...]]
    """By feature."""
    span: Span | None
    top: int | Fraction | None = None
    """People as an int; a share of them as a Fraction."""


class Implications(NamedTuple):
    """An `implications` statement."""

    table: str
    span: Span
    threshold: float = 0.95
    law: str = "normal"
    described_by: tuple[str, ...] = ()


class Spec(NamedTuple):
    """All statements, in the order of the text."""

    files: tuple[SpecFile, ...]
    sources: dict[str, Source]
    profiles: dict[str, Profile]
    evaluations: dict[str, Evaluation]
    tables: dict[str, Table]
    rule_sets: dict[str, RuleSet]
    scorecards: dict[str, Scorecard]
    applications: tuple[Application, ...]
    reductions: dict[str, Span]
    implications: tuple[Implications, ...]
    crosstabs: dict[str, Crosstab]

    def learning_from(self, table: str) -> list[RuleSet | Scorecard]:
        """The rule sets and scorecards of a table."""
        learners: list[RuleSet | Scorecard] = [*self.rule_sets.values(), *self.scorecards.values()]
        return [learner for learner in learners if learner.table == table]
