"""The technical words that the sections use, each explained once."""

from collections.abc import Iterator, Sequence

from ruleql.report.blocks import Section, bullets
from ruleql.report.reading import Reading


def glossary(reading: Reading, sections: Sequence[Section]) -> Iterator[Section]:
    if terms := dict.fromkeys(term for section in sections for term in section.terms):
        yield Section(reading.say("glossary"), [bullets(reading.say(f"term {term}") for term in terms)])
