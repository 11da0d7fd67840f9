"""A feature in an exported query: the raw columns that it reads, and its clean cell as conditions test it."""

from collections.abc import Sequence

from ruleql.cells.ticks import NOT_TICKS
from ruleql.conditions import State
from ruleql.deployment.export.cells import Cell
from ruleql.deployment.export.engines import BAR
from ruleql.deployment.export.items import STATES, Items, among, as_double, case
from ruleql.deployment.export.steps import Steps
from ruleql.header import Header
from ruleql.sql.predicates import Column
from ruleql.states import EMPTY, UNKNOWN
from ruleql.text import NUMBER, fold, number_text

_UNKNOWN_SET = f"'{BAR}{STATES[UNKNOWN]}{BAR}'"


class ExportedFeature:
    """It is a `conditions.SqlColumn`. The clean cell is as in `data.T`, except that a set is a text."""

    def __init__(self, steps: Steps, items: Items, header: Header, admits_unknown: bool) -> None:
        self.engine = engine = steps.engine
        self.items, self.feature = items, (feature := items.feature)
        name = steps.new_name(feature.name)
        self.name = engine.identifier(name)
        tells_unknown = admits_unknown or any(isinstance(test, State) for test in items.tests)
        flag = steps.new_name(f"{name}_unknown") if items.is_number and tells_unknown else None
        self._flag = flag and engine.identifier(flag)
        scale = [value.name for value in feature.domain or ()][: -1 if feature.adds_other else None]
        self._column = Column(engine, name, feature.is_set, True, scale, dict, items.is_number, flag)

        self.cell = Cell(self.name, items.named, feature.exact, BAR if feature.is_set else None)
        """Once any tick boxes are summed up."""
        self.raw_cells: dict[int, Cell] = {}
        """By their places in the header."""
        if feature.options is None:
            declared = [text for value in feature.domain or () for text in value.spellings]
            self.raw_cells[feature.columns[0]] = self.cell._replace(
                separator=feature.separator,
                phrases=[*declared, *feature.missing, *feature.unknown, *feature.empty],
                is_list=engine.has_lists and feature.columns[0] in header.lists,
                is_ranking=feature.is_ranking,
            )
        else:
            named = [*map(fold, (*feature.missing, *feature.unknown, *(feature.ticked or ()), *NOT_TICKS))]
            for column, option in zip(feature.columns, feature.options, strict=True):
                self.raw_cells[column] = Cell(engine.identifier(steps.new_name(f"{name}_{option}")), named)

    def ticked_items(self, step: str) -> str:
        """The marked items of a row of tick boxes, which some step has folded. `cells/ticks.py` is the original."""
        engine, feature = self.engine, self.feature
        unknown = sorted({"*", *map(fold, feature.unknown)} - {""})
        missing = sorted(set(map(fold, feature.missing)) - {""})

        def item(text: str) -> str:
            return engine.literal(BAR + self.items.state_or_key(text))

        def of_box(box: str, option: str) -> str:
            branches = [(among(engine, box, unknown), item("*"))]
            branches += [(among(engine, box, missing), f"'{BAR}'")] if missing else []
            return case([*branches, (self._is_ticked(box, fold(option), step), item(option))], "''")

        boxes = zip(self.raw_cells.values(), feature.options or (), strict=True)
        chosen = engine.concat([f"\n            {of_box(cell.name, option)}" for cell, option in boxes])
        return f"coalesce(nullif({chosen}, ''), {item('')})"

    def _is_ticked(self, box: str, option: str, step: str) -> str:
        if self.feature.ticked is not None and option not in self.feature.typed:
            return among(self.engine, box, filter(None, map(fold, self.feature.ticked)))
        is_ticked = f"NOT {among(self.engine, box, sorted(NOT_TICKS))}"
        if option not in NOT_TICKS:
            return is_ticked
        # Some exports tick a box by repeating its option, which may well be "No".
        only_repeats = f"(SELECT min({box}) = '' AND count(DISTINCT {box}) = 2 FROM {step})"
        return f"{is_ticked} OR ({among(self.engine, box, [option])} AND {only_repeats})"

    def cleaned(self) -> dict[str, str]:
        """Its clean columns, from its items' meanings."""
        engine, name = self.engine, self.name
        if self.items.is_number:
            return {name: engine.finite_number(name)} | ({self._flag: f"{name} = '*'"} if self._flag else {})
        if not self.feature.is_set:
            return {name: f"nullif({name}, '')"}
        wrapped, filled = engine.concat([f"'{BAR}'", name, f"'{BAR}'"]), engine.replaced(name, BAR, "")
        branches = [
            (engine.has_any(wrapped, [STATES[UNKNOWN]]), _UNKNOWN_SET),
            (f"{engine.replaced(filled, STATES[EMPTY], '')} <> ''", wrapped),
            (f"{filled} <> ''", f"'{BAR}'"),
        ]
        return {name: case(branches)}

    def gathered(self) -> dict[str, str]:
        """Its clean columns for a group of rows. An unknown cell outweighs a set's values, and no other value."""

        def in_any_row(test: str) -> str:
            return f"count(CASE WHEN {test} THEN 1 END) > 0"

        name = self.name
        if self.feature.is_set:
            return {name: case([(in_any_row(f"{name} = {_UNKNOWN_SET}"), _UNKNOWN_SET)], self.engine.united(name))}
        if not self.items.is_number:
            return {name: f"coalesce(max(nullif({name}, '*')), max({name}))"}
        flags = {self._flag: f"max({name}) IS NULL AND {in_any_row(self._flag)}"} if self._flag else {}
        return {name: f"max({name})"} | flags

    def if_asked(self, asked: str) -> dict[str, str]:
        flags = {self._flag: case([(asked, self._flag)], "FALSE")} if self._flag else {}
        return {self.name: case([(asked, self.name)])} | flags

    def holds_any(self, values: Sequence[str]) -> str:
        keys = list(map(self.items.value_key, values))
        if self.items.is_number:
            keys = [number_text(float(key)) for key in keys if NUMBER.fullmatch(key)]
        return self._column.holds_any(keys) if keys else "FALSE"

    def is_in_state(self, state: str) -> str:
        return self._column.is_in_state(state)

    def positions(self, limit: str) -> tuple[str, str]:
        return (self.name, as_double(limit)) if self.items.is_number else self._column.positions(limit)
