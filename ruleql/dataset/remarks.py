"""What the receipt says about the cleaning of a feature."""

from collections.abc import Iterator, Sequence

import numpy as np

from ruleql import conditions, printer
from ruleql.cells.answers import Answers
from ruleql.cells.cleaning import clean
from ruleql.conditions import Among, Condition
from ruleql.dataset.reader import FeatureReader, Reading
from ruleql.diagnostics import DataError, Diagnostic, listing, nearest, wordless_listing
from ruleql.model import Feature
from ruleql.sources.opened import Remark
from ruleql.states import FIRST
from ruleql.text import NUMBER_CELL, shorten

_LOOKED_AT = 1_000


def cleaning_remarks(reader: FeatureReader, feature: Feature) -> Iterator[Remark]:
    name, reading = feature.name, reader.readings[feature.name]
    cleaned = reading.cleaned
    if cleaned.merged:
        examples = (" = ".join(map(shorten, spellings[:4])) for spellings in cleaned.merged[:5])
        yield Remark("spellings", len(cleaned.merged), "; ".join(examples), name)
    if cleaned.strays:
        yield Remark(
            f"sent_to_{feature.otherwise}", sum(cleaned.strays.values()), wordless_listing(cleaned.strays, 5), name
        )
    if name in reader.percentages:
        yield Remark("percentages", feature=name)
    if cleaned.lone_bin:
        yield Remark("lone_bin", detail=cleaned.lone_bin, feature=name)
    if not (feature.is_set or feature.domain) and (separator := _joining(cleaned.answers.values[:_LOOKED_AT])):
        yield Remark("looks_like_set", detail=printer.quoted(separator), feature=name)
    for condition in feature.when:
        yield from unseen_values(reader.readings[condition.feature].cleaned.answers, condition)
    if discarded := _discarded_answers(reader, feature, reading):
        yield Remark("when_discarded", discarded, feature=name)


def _joining(values: Sequence[str]) -> str | None:
    """The separator of values that seem to join several others."""
    for separator in ";,":
        joined, alone = [value.split(separator) for value in values if separator in value], set(values)
        if sum(any(part.strip() in alone for part in parts) for parts in joined) * 2 > len(joined) > 2:
            return separator
    return None


def unseen_values(answers: Answers, condition: Condition) -> Iterator[Remark]:
    """A value that nobody gave is allowed in a condition, but is more often a slip of the pen."""
    for value in condition.values if isinstance(condition, Among) and not answers.feature.is_number else ():
        if answers.place(value) is None:
            close = nearest(value, answers.values)
            yield Remark("unseen_value", detail=value + (f" (≈ {close})" if close else ""), feature=answers.name)


def _discarded_answers(reader: FeatureReader, feature: Feature, reading: Reading) -> float:
    """How many answered although the `when` says that they were not asked. If most did, the `when` is wrong."""
    if reading.unasked is None or not any(reading.unasked.cells):
        return 0
    # Such cells often hold a code for "skipped", so nothing in them is an error.
    domain = feature.domain if feature.bounds is None else None
    lenient = feature._replace(when=(), is_set=True, ordered=False, bounds=None, domain=domain, otherwise="missing")
    filled = [at for at, cell in enumerate(reading.unasked.cells) if cell]
    cells, people = [reading.unasked.cells[at] for at in filled], reading.unasked.mass.people[filled]
    cleaned = clean(lenient._replace(decimal=None, is_number=False), cells, people, reader.is_grouped)
    is_answer = cleaned.codes >= FIRST
    discarded, kept = float(people[is_answer].sum()), reading.mass.people[FIRST:].sum()
    given = [cleaned.answers.text(code) for code in np.unique(cleaned.codes[is_answer])[:5]]
    is_skip_code = kept and len(given) == 1 and not domain and reading.cleaned.answers.place(given[0]) is None
    if NUMBER_CELL in given:
        given, is_skip_code = ["with numbers"], False
    if discarded > kept and not is_skip_code and not reader.profile.is_applied:
        premise = " and ".join(map(conditions.text, feature.when))
        message = f"`when {premise}` discards {discarded:,.0f} answers to {feature.name}, and keeps {kept:,.0f}"
        hint = (
            f"the others answered {listing(given, 4)}: correct the `when`, or list under `missing {{…}}` "
            "what stands for not asked; to study only some objects, use `where`"
        )
        raise DataError(Diagnostic(message, feature.span, hint))
    return discarded
