"""Where a segment of `evaluate` answers most unlike everyone."""

from ruleql import limits
from ruleql.report.reading import Reading
from ruleql.text import shorten

_WIDE_GAP = 0.1

# A gap must also pass three standard errors, or the largest of many would mostly be chance.
_LARGEST = """
    SELECT s.segment, s.feature, s.value, s.share, o.share AS overall, f.people, f.is_set,
           abs(s.share - o.share) AS gap
    FROM feature_values s
    JOIN feature_values o ON (o.profile, o.feature, o.value) = (s.profile, s.feature, s.value) AND o.segment IS NULL
    JOIN features f ON (f.profile, f.segment, f.feature) = (s.profile, s.segment, s.feature)
    WHERE s.profile = ? AND s.segment IN (SELECT unnest(?)) AND f.people >= ?
        AND gap >= greatest(?, 3 * sqrt(abs(o.share * (1 - o.share)) / f.people))
    QUALIFY row_number() OVER (PARTITION BY s.segment ORDER BY round(gap, 6) DESC, s.share DESC, s.feature, s.value) = 1
"""


def largest_shifts(reading: Reading, profile: str, segments: list[str]) -> dict[str, str]:
    """A phrase for each segment that has a wide one."""
    shifts = {}
    for shift in reading.records(_LARGEST, profile, segments, limits.SMALL_BASE, _WIDE_GAP):
        key = "op has" if shift["is_set"] else "op ="
        answer = reading.say(key, question=shift["feature"], values=shorten(shift["value"], 80))
        shifts[shift["segment"]] = reading.say("segment_shift", answer=answer, **shift)
    return shifts
