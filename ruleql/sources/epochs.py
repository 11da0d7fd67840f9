"""SPSS, Stata and SAS keep a date or a duration as a number, and only its display format says which it is."""

import re
from collections.abc import Callable


def _span(seconds: str) -> str:
    return f"to_microseconds(round(({seconds}) * 1e6)::BIGINT)"


def _since(day: str, unit_seconds: float) -> Callable[[str], str]:
    return lambda number: f"(TIMESTAMP '{day}' + {_span(f'{number}::DOUBLE * {unit_seconds}')})"


def _period(year: str, mark: str, number: str, digits: int = 1) -> str:
    return f"printf('%d-{mark}%0{digits}d', ({year})::BIGINT, ({number})::BIGINT)"


def _stata_period(in_a_year: int, mark: str) -> str:
    years = f"floor(# / {in_a_year})"
    return _period(f"1960 + {years}", mark, f"floor(#) - {years} * {in_a_year} + 1", len(str(in_a_year)))


def _of_calendar(instant: str, day: str, month: str, quarter: str) -> list[tuple[str, str, str]]:
    return [
        (day, f"{instant}::DATE", "DATE"),
        (month, _period(f"year({instant})", "", f"month({instant})", 2), "VARCHAR"),
        (quarter, _period(f"year({instant})", "Q", f"quarter({instant})"), "VARCHAR"),
    ]


_SPSS = _since("1582-10-14", 1)("#")
_DAYS = _since("1960-01-01", 86_400)("#")
_FORMATS = {
    "SPSS": [
        ("DATETIME|YMDHMS", _SPSS, "TIMESTAMP"),
        ("[DM]?TIME", _span("#"), "INTERVAL"),
        ("WKYR", _period(f"year({_SPSS})", "W", f"(dayofyear({_SPSS}) + 6) // 7", 2), "VARCHAR"),
        *_of_calendar(_SPSS, "[AEJS]?DATE", "MOYR", "QYR"),
    ],
    "Stata": [
        ("%-?t[cC][^CYyNnDdJjm]*[Hh]:MM[^CYyNnDdJj]*", f"{_since('1960-01-01', 0.001)('#')}::TIME", "TIME"),
        ("%-?t[cC].*", _since("1960-01-01", 0.001)("#"), "TIMESTAMP"),
        ("%-?t?d.*", f"{_DAYS}::DATE", "DATE"),
        ("%-?tw.*", _stata_period(52, "W"), "VARCHAR"),
        ("%-?tm.*", _stata_period(12, ""), "VARCHAR"),
        ("%-?tq.*", _stata_period(4, "Q"), "VARCHAR"),
        ("%-?th.*", _stata_period(2, "H"), "VARCHAR"),
    ],
    "SAS": [
        ("DATETIME|DATEAMPM|MDYAMPM|NLDATM|(?:[BE]|IS)8601D[TN]", _since("1960-01-01", 1)("#"), "TIMESTAMP"),
        ("DTDATE", f"{_since('1960-01-01', 1)('#')}::DATE", "DATE"),
        ("TIME|TIMEAMPM|TOD|HHMM|MMSS|(?:[BE]|IS)8601TM", _span("#"), "INTERVAL"),
        *_of_calendar(
            _DAYS,
            "(?:NL)?DATE|(?:DDMMYY|MMDDYY|YYMMDD)[BCDNPS]?|(?:WEEK|WORD)DAT[EX]|JULIAN|(?:[BE]|IS)8601DA",
            "MONYY|YYMON|(?:MMYY|YYMM)[CDNPS]?",
            "YYQ[CDNPS]?",
        ),
    ],
}
"""By program: a format's name, SQL over the number `#`, and the type that this gives."""


def moment(program: str, display_format: str, column: str) -> tuple[str, str] | None:
    """SQL for the column's typed value, which is null beyond any calendar, and its type. None for a plain number."""
    for names, sql, kind in _FORMATS[program]:
        if re.fullmatch(f"(?:{names})[0-9.]*", display_format):
            return f"try({sql.replace('#', column)})", kind
    return None
