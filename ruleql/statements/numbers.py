"""Refusing numbers where objects must share their answers, with bins that fit the data in their place."""

from collections.abc import Iterator
from fractions import Fraction

from ruleql.diagnostics import Diagnostic, Span, SpecError
from ruleql.methods.cuts import Distribution
from ruleql.statements.inputs import RunInputs
from ruleql.text import number_text


def refuse_numbers_in_classes(inputs: RunInputs) -> None:
    """The data is only read if there may be something to refuse."""
    spec = inputs.spec
    grouping = [rules for rules in spec.rule_sets.values() if rules.method.builds_classes]
    users = [(f"`{rules.method.name}`", rules.table, rules.span) for rules in grouping]
    users += [("`reduce`", table, span) for table, span in spec.reductions.items()]
    if mistakes := [mistake for user in users for mistake in _mistakes(inputs, *user)]:
        raise SpecError(*mistakes)


def _mistakes(inputs: RunInputs, user: str, name: str, span: Span) -> Iterator[Diagnostic]:
    declared = inputs.spec.tables[name]
    if not any(declared.profile.features[condition].is_number for condition in declared.conditions):
        return
    table = inputs.table(name)
    numbers = [answers for answers in table.conditions if answers.feature.is_number]
    for answers, distribution in zip(numbers, table.sample.distributions(numbers), strict=True):
        message = f"{user} groups objects that share their answers, and {answers.name} is a number"
        hint = f"write `{_bins(distribution)}` in place of `number`, or leave it out of the conditions"
        yield Diagnostic(message, span, hint + ("" if user == "`reduce`" else "; `method search` cuts numbers itself"))


def _bins(distribution: Distribution | None) -> str:
    if not distribution or distribution.distinct < 2:
        return "bins {…}"
    cuts = sorted({distribution.cut_at(Fraction(third, 20)) for third in (7, 13)})
    ends = (f"{name} <= {number_text(cut)}" for name, cut in zip(("low", "middle"), cuts, strict=False))
    return f"bins {{{', '.join(ends)}, high}}"
