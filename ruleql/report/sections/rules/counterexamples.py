"""How many objects go against each rule, and who."""

from ruleql.report.reading import Reading
from ruleql.report.sections.rules.choice import ChosenRules
from ruleql.sql.dialects import DUCKDB
from ruleql.text import shorten

_RULES_WITH_NAMES = 10
_NAMES = 3
# The first rows are enough to find a few, and keep a large table from being read again.
_ROWS_SEARCHED = 20_000


def counterexamples(reading: Reading, rules: ChosenRules) -> dict[int, str | None]:
    """A phrase for each rank. Under weights the count is no number of people, so there are only names."""
    say, names = reading.say, _names(reading, rules)
    if rules.is_weighted:
        named = {rank: say("counterexamples weighted", objects=objects) for rank, objects in names.items()}
        return {rule["rank"]: named.get(rule["rank"]) for rule in rules.shown}
    return {
        rule["rank"]: say("counterexamples", n=rule["counterexamples"] or 0, objects=names.get(rule["rank"]))
        for rule in rules.shown
    }


def _names(reading: Reading, rules: ChosenRules) -> dict[int, str]:
    table = rules.part["table_name"]
    has_rows = reading.run["rows_stored"] and not reading.tables[table]["cluster_query"]
    wanted = [rule for rule in rules.reliable[:_RULES_WITH_NAMES] if rule["counterexamples"]]
    if not (has_rows and wanted and rules.part["segment"] is None):
        return {}
    tests = [f"({rule['predicate']}) AND NOT ({rule['conclusion_predicate']})" for rule in wanted]
    lists = ", ".join(f"list(object) FILTER ({test})[:{_NAMES}] AS r{at}" for at, test in enumerate(tests))
    found = reading.records(f"SELECT {lists} FROM (FROM data.{DUCKDB.identifier(table)} LIMIT {_ROWS_SEARCHED})")[0]
    return {
        rule["rank"]: ", ".join(shorten(name, 30) for name in objects)
        for rule, objects in zip(wanted, found.values(), strict=True)
        if objects
    }
