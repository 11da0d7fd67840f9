"""The steps from a table to a profile's objects, in the order that `dataset/shaping.py` takes them."""

from collections.abc import Callable, Iterable

from ruleql import conditions
from ruleql.conditions import Condition, Premise, State
from ruleql.deployment.export import cells
from ruleql.deployment.export.engines import BAR
from ruleql.deployment.export.features import ExportedFeature
from ruleql.deployment.export.items import Items, case
from ruleql.deployment.export.moments import MOMENT, moment_text
from ruleql.deployment.export.steps import Change, Steps
from ruleql.deployment.recipe import Recipe
from ruleql.sql import objects
from ruleql.sql.counting import all_of
from ruleql.text import unique_names


class Cleaning:
    """Adds its steps. The last of them has `object`, and a clean column for each feature."""

    def __init__(self, steps: Steps, recipe: Recipe) -> None:
        self.steps, self.engine, self.recipe = steps, steps.engine, recipe
        profile, premises = recipe.profile, recipe.rules.premises
        self._table_columns = unique_names(recipe.header.names)
        self.columns_read: dict[int, str] = {}
        """By their places in the header, the names that the table must have for them."""
        declared = profile.features | profile.filters
        tests = [*premises.conditions, *profile.where, *(test for f in declared.values() for test in f.when)]
        self.features: dict[str, ExportedFeature] = {}
        for name, feature in declared.items():
            own_tests = [test for test in tests if test.feature == name]
            items = Items(self.engine, feature, own_tests, recipe.decimal_marks[name])
            self.features[name] = ExportedFeature(steps, items, recipe.header, premises.admit_unknown)
        self._read()
        self._interpret()
        self._filter()
        self._group()
        self._skip_unasked()

    def test(self, premise: Premise, or_unknown: bool = False) -> str:
        return all_of(conditions.predicate(test, self.features[test.feature], or_unknown) for test in premise)

    def _name_read(self, column: int) -> str:
        return self.columns_read.setdefault(column, self._table_columns[column])

    def _raw(self, column: int) -> str:
        # Without its table, SQLite would take a column that is not there for a text.
        return f"t.{self.engine.identifier(self._name_read(column))}"

    def _moment(self, column: int) -> str:
        """As text, for a column that may be of a type for dates or times."""
        return moment_text(self.engine, self.steps.table, self._name_read(column))

    def _cell_text(self, feature: ExportedFeature, column: int) -> str:
        """How a moment is written only matters where the query names one."""
        cell = feature.raw_cells[column]
        tested = [value for test in feature.items.tests for value in test.values]
        if not cell.is_list and any(map(MOMENT.match, [*cell.named, *tested])):
            return f"coalesce({self._moment(column)}, '')"
        return cells.as_text(self.engine, cell, self._raw(column))

    def _read(self) -> None:
        steps, engine, key = self.steps, self.engine, self.recipe.profile.key
        raw_cells = [(feature, *pair) for feature in self.features.values() for pair in feature.raw_cells.items()]
        parts = [steps.new_name(f"key_{place}") for place in range(1, len(key) + 1)]
        columns = {part: self._moment(column) for part, column in zip(parts, key, strict=True)}
        columns = columns or {"object": engine.as_text(engine.row_number)}
        columns |= {cell.name: self._cell_text(feature, column) for feature, column, cell in raw_cells}
        steps.add("cells", "The columns that are needed, as text. No other step names the table.", columns)
        if key:
            trimmed = {part: objects.key_part(engine, part) for part in parts}
            steps.add("key_parts", "A key has no spaces at its ends, and 17.0 is 17.", trimmed)
            steps.add("keyed", "The name of each object.", {"object": objects.joined_key(engine, parts)}, parts)
        cells.add_folding(steps, [cell for *_, cell in raw_cells])

    def _interpret(self) -> None:
        steps, features = self.steps, list(self.features.values())
        boxed = [feature for feature in features if feature.feature.options is not None]
        marked = self._by_item((f for f in features if f not in boxed), lambda items: items.marked)
        why = "'' is missing, '*' unknown, and '{}' a set of nothing. An amount loses its unit."
        steps.add("marked", why, marked)
        boxes = [cell.name for feature in boxed for cell in feature.raw_cells.values()]
        ticked = {feature.name: feature.ticked_items(steps.last) for feature in boxed}
        steps.add("ticked", "Tick boxes become the items of one set.", ticked, boxes)
        numeric = [feature for feature in features if feature.items.reads_numbers]
        why = "Numbers get a decimal point and lose the marks between thousands. A percentage becomes a share."
        steps.add("digits", why, self._by_item(numeric, lambda items: items.digits))
        coded = (f for f in numeric if not (f.items.is_number or f.items.is_amount))
        cells.add_whole_numbers(steps, (feature.cell for feature in coded))
        steps.add("recoded", "Declared spellings and bins.", self._by_item(features, lambda items: items.meaning))
        cleaned = {name: sql for feature in features for name, sql in feature.cleaned().items()}
        why = "The clean answers, with NULL for a missing one."
        has_sets = any(feature.feature.is_set for feature in features)
        steps.add("answers", why + f" A set is written {BAR}a{BAR}b{BAR}." * has_sets, cleaned)

    def _by_item(self, features: Iterable[ExportedFeature], change: Callable[[Items], Change]) -> dict[str, str]:
        changed = {feature.name: feature.cell.by_item(self.engine, change(feature.items)) for feature in features}
        return {name: sql for name, sql in changed.items() if sql != name}

    def _filter(self) -> None:
        if where := self.recipe.profile.where:
            why = f"Only the rows where {' and '.join(map(conditions.text, where))}."
            self.steps.add("kept", why, {}, tail=f"WHERE {all_of(map(self._row_test, where))}")

    def _row_test(self, test: Condition) -> str:
        """For a step at which those who were not asked still have their answers."""
        if not (when := self.features[test.feature].feature.when):
            return self.test((test,))
        unasked = "TRUE" if test == State(test.feature, "missing") else "FALSE"
        return case([(all_of(map(self._row_test, when)), self.test((test,)))], unasked)

    def _group(self) -> None:
        if self.recipe.profile.grouped:
            gathered = {name: sql for feature in self.features.values() for name, sql in feature.gathered().items()}
            self.steps.add("grouped", "The rows of one key are one object.", gathered, tail="GROUP BY object")

    def _skip_unasked(self) -> None:
        """A question may itself depend on one that was skipped, and so waits for it."""
        waiting = {name: feature for name, feature in self.features.items() if feature.feature.when}
        for _ in range(len(waiting)):
            due = [name for name, f in waiting.items() if not any(test.feature in waiting for test in f.feature.when)]
            changed: dict[str, str] = {}
            for feature in map(waiting.pop, due):
                changed |= feature.if_asked(self.test(feature.feature.when))
            self.steps.add("asked", "Those who were not asked a question have no answer to it.", changed)
