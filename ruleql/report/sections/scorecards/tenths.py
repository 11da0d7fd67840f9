"""The objects in tenths by falling risk: how many of the cases a list reaches, and whether the risks came true."""

from collections.abc import Iterator
from itertools import accumulate

from ruleql.report.blocks import Axis, Block, Cell, Column, Details, Dot, Figure, Scatter, Sentence, Table
from ruleql.report.reading import Reading, Record
from ruleql.report.sections.scorecards.checks import Check, misstatement
from ruleql.report.wording import Wording

_QUOTED_TENTHS = 3
_AXIS_ENDS = (0.05, 0.1, 0.25, 0.5, 1)
_AXIS_STEPS = 5


def tenth_blocks(reading: Reading, check: Check) -> Iterator[Block]:
    say, tenths = reading.say, check.tenths
    cases = sum(tenth["n_b"] for tenth in tenths)
    if not cases:
        return
    reached = [found / cases for found in accumulate(tenth["n_b"] for tenth in tenths)]
    yield Sentence(say("gains", listed=_QUOTED_TENTHS / len(tenths), reached=reached[_QUOTED_TENTHS - 1]))
    yield Figure(say("gains_figure"), _gains(say, reached))
    yield Sentence(" ".join(_calibration_sentences(say, check)))
    yield Figure(say("calibration_figure"), _calibration(say, tenths))
    if not reading.budget.is_brief:
        yield Details(say("tenths"), [_table(say, check, reached)])


def _observed(tenth: Record) -> float:
    return float(tenth["n_b"] / tenth["n"])


def _rates(tenth: Record) -> dict[str, float]:
    return {"tenth": tenth["tenth"], "foretold": tenth["mean_risk"], "observed": _observed(tenth)}


def _calibration_sentences(say: Wording, check: Check) -> Iterator[str]:
    tenths = check.tenths
    yield say("calibration highest", **_rates(tenths[0]))
    yield say("calibration lowest", **_rates(tenths[-1]))
    if off := [tenth for tenth in tenths if misstatement(check, tenth, len(tenths), say.rounded_to)]:
        worst = max(off, key=lambda tenth: abs(tenth["mean_risk"] - _observed(tenth)))
        yield say("calibration off", **_rates(worst))


def _axis(say: Wording, title: str, end: float) -> Axis:
    return Axis(say(title), end, [say.percent(end * step / _AXIS_STEPS) for step in range(_AXIS_STEPS + 1)])


def _gains(say: Wording, reached: list[float]) -> Scatter:
    points = [(at / len(reached), share) for at, share in enumerate([0.0, *reached])]
    dots = [Dot(listed, share, say("gains", listed=listed, reached=share), True) for listed, share in points]
    axes = _axis(say, "head listed", 1), _axis(say, "head reached", 1)
    return Scatter(*axes, dots, has_diagonal=True, is_joined=True)


def _calibration(say: Wording, tenths: list[Record]) -> Scatter:
    dots = [Dot(tenth["mean_risk"], _observed(tenth), say("tenth", **_rates(tenth)), True) for tenth in tenths]
    highest = max(max(dot.x, dot.y) for dot in dots)
    end = next((end for end in _AXIS_ENDS if highest <= end), 1)
    return Scatter(_axis(say, "head foretold", end), _axis(say, "head observed", end), dots, has_diagonal=True)


def _table(say: Wording, check: Check, reached: list[float]) -> Table:
    size = "head people" if check.is_weighted else "head objects"
    titles = ["head tenth", size, "head foretold", "head observed", "head reached"]
    rows = [
        [
            Cell(say.number(tenth["tenth"]), sort_key=tenth["tenth"]),
            Cell(say.short_count(tenth["people"]), sort_key=tenth["people"]),
            Cell(say.percent(tenth["mean_risk"]), sort_key=tenth["mean_risk"]),
            Cell(say.short_share(_observed(tenth)), sort_key=_observed(tenth)),
            Cell(say.short_share(share), sort_key=share),
        ]
        for tenth, share in zip(check.tenths, reached, strict=True)
    ]
    return Table(say("tenths"), [Column(say(title)) for title in titles], rows)
