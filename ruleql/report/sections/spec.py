"""The spec that made the results, and those that it took in."""

from collections.abc import Iterator

from ruleql.report.blocks import Code, Details, Section
from ruleql.report.reading import Reading
from ruleql.text import shorten

_MOST_LETTERS = 60_000
_LONGEST_OPEN = 4_000


def sections(reading: Reading) -> Iterator[Section]:
    # A spec can quote cells and name people, and format 1 stored it even without rows.
    if not reading.run["rows_stored"]:
        return
    used = reading.records("FROM used_specs")
    room = _MOST_LETTERS // (1 + len(used))
    text = reading.run["spec"]
    main = Details(reading.run["spec_name"], [Code(shorten(text, room))], is_open=len(text) < _LONGEST_OPEN)
    others = [Details(file["name"], [Code(shorten(file["spec"], room))]) for file in used]
    yield Section(reading.say("spec"), [main, *others])
