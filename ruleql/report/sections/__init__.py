"""What a report says. Each statement has a file here, whose `sections` reads the results and yields blocks."""

from collections.abc import Callable, Iterator

from ruleql.report.blocks import Section
from ruleql.report.reading import Reading
from ruleql.report.sections import apply, crosstabs, evaluate, implications, reduce, rules, scorecards

_STATEMENTS: tuple[Callable[[Reading], Iterator[Section]], ...] = (
    evaluate.sections,
    crosstabs.sections,
    rules.sections,
    apply.sections,
    scorecards.sections,
    reduce.sections,
    implications.sections,
)


def statement_sections(reading: Reading) -> list[Section]:
    return [section for sections in _STATEMENTS for section in sections(reading)]
