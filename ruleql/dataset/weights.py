"""The columns of `count by` and `weight by`, as numbers."""

from ruleql import printer
from ruleql.cells.cleaning import CellProblem
from ruleql.cells.numbers import AmbiguousNumber, plain_numbers
from ruleql.dataset.reader import FeatureReader
from ruleql.dataset.tally import Weighing, tally
from ruleql.model import Feature
from ruleql.text import shorten, spelling

_LARGEST = 1e15


def number_column(reader: FeatureReader, feature: Feature, whole: bool) -> str:
    """SQL for each row's number. The database reads plain numbers; any others are cleaned here."""
    relation, column = reader.relation, feature.columns[0]
    cell = f"c{column}"
    number = f"d{column}" if column in relation.doubles else relation.database.dialect.plain_number(cell)
    sound = f"{number} BETWEEN 0 AND {_LARGEST}" + (f" AND {number} = round({number})" if whole else "")
    odd = f"SELECT count(*) FROM {relation.sql} WHERE CASE WHEN {sound} THEN 0 ELSE 1 END = 1"
    if feature.decimal != "," and relation.rows(f"whether {feature.name} holds plain numbers", odd) == [(0,)]:
        return number
    raw = list(
        dict.fromkeys(
            text or "" for text in tally(relation, [cell], Weighing(), f"the cells of {feature.name}")[0].cells
        )
    )
    codes = {label: repr(code) for label, code in feature.reads}
    texts = [codes.get(text, text) for text in map(spelling, raw)]
    try:
        numbers = [float(text or "nan") for text in plain_numbers(texts, feature.decimal)]
    except AmbiguousNumber as error:
        message = f"{feature.name}: {printer.quoted(raw[error.position])} can be read in two ways"
        raise reader.located(cell, raw, CellProblem([error.position], message, AmbiguousNumber.HINT)) from None
    if bad := [at for at, value in enumerate(numbers) if not 0 <= value < _LARGEST or (whole and value % 1)]:
        need = "a whole number of 0 or more" if whole else "a number of 0 or more"
        message = f"{feature.name} must be {need}, and here it is {printer.quoted(shorten(raw[bad[0]]))}"
        hint = "correct it, or leave such rows out with `where`" + (
            "; survey weights go in `weight by`" if whole else ""
        )
        raise reader.located(cell, raw, CellProblem(bad[:1], message, hint))
    return relation.database.lookup(f"coalesce({cell}, '')", raw or [""], numbers or [0.0])
