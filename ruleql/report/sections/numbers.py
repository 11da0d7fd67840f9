"""A number in `evaluate`: its histogram and its quartiles."""

from collections.abc import Iterable

from ruleql.report.blocks import Bar, Bars, Block, Sentence
from ruleql.report.reading import Reading, Record, grouped
from ruleql.report.wording import Wording

_SUMMARIES = "FROM feature_numbers WHERE profile = ? AND segment IS NULL"
_HISTOGRAMS = "FROM feature_histograms WHERE profile = ? AND feature IN (SELECT unnest(?)) ORDER BY low NULLS FIRST"
_WIDENINGS = (1, 2, 3, 4, 5, 10)


def number_charts(reading: Reading, profile: str, features: Iterable[str]) -> dict[str, list[Block]]:
    """For those of the features that are numbers."""
    summaries = {summary["feature"]: summary for summary in reading.records(_SUMMARIES, profile)}
    numbers = [feature for feature in features if feature in summaries]
    if not numbers:
        return {}
    histograms = grouped(reading.records(_HISTOGRAMS, profile, numbers), "feature")
    return {feature: _chart(reading, summaries[feature], histograms[feature]) for feature in numbers}


def _chart(reading: Reading, summary: Record, ranges: list[Record]) -> list[Block]:
    say = reading.amounts(summary["profile"], summary["feature"])
    # Adding up rounded counts would add up their errors.
    if not say.rounded_to:
        ranges = _widened(ranges, reading.budget.bars)
    bars = [
        Bar(_label(say, summary, row), row["share"] or 0, say.short_share(row["share"]), say.short_count(row["people"]))
        for row in ranges
    ]
    return [Bars(bars), Sentence(_quartiles(say, summary))]


def _widened(ranges: list[Record], most: int) -> list[Record]:
    """Neighbours joined until there are few enough. The new ranges are even, and start at multiples of their width."""
    if len(ranges) <= most:
        return ranges
    width = ranges[1]["high"] - ranges[1]["low"]
    for times in _WIDENINGS:
        joined = [dict(ranges[0])]
        for row in ranges[1:]:
            if round(row["low"] / width) % times == 0:
                joined.append(dict(row))
                continue
            joined[-1]["high"] = row["high"]
            joined[-1]["share"] += row["share"]
            joined[-1]["people"] += row["people"]
        if len(joined) <= most:
            break
    return joined


def _label(say: Wording, summary: Record, row: Record) -> str:
    """A range holds its low end and not its high one. The outer two are open, unless the extremes are known."""
    low, high, minimum, maximum = row["low"], row["high"], summary["minimum"], summary["maximum"]
    if low is None and high is None:
        return say.amount(minimum) or say("range all")
    if summary["is_whole"]:
        first = minimum if low is None else low
        last = maximum if high is None else high - 1
        if first is not None and first == last:
            return say.exact(first)
        if first is not None and last is not None:
            return say("range whole" if first >= 0 else "range signed", first=say.exact(first), last=say.exact(last))
    if low is None:
        return say("bound <", limit=say.exact(high))
    if high is None:
        return say("range last", low=say.exact(low))
    return say("range", low=say.exact(low), high=say.exact(high))


def _quartiles(say: Wording, summary: Record) -> str:
    """Without rows, the extremes are unknown, and so is a quartile that few people gave."""
    amounts = {name: say.amount(summary[name]) for name in ("minimum", "q1", "median", "q3", "maximum")}
    return say("number_summary", mean=say.mean(summary["mean"]), **amounts)
