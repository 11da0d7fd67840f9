"""Rules as a table to sort and search, and as a plot."""

from collections.abc import Iterator

from ruleql.report.blocks import Axis, Badge, Block, Cell, Column, Dot, Explorer, Figure, Scatter, Sentence, Table
from ruleql.report.reading import Reading, Record, ratio
from ruleql.report.rule_texts import RuleTexts
from ruleql.report.sections.rules.choice import ChosenRules
from ruleql.report.sections.rules.entries import Entries
from ruleql.report.wording import Wording
from ruleql.text import shorten

_FEWEST_PLOTTED = 3
_FEWEST_SEARCHED = 6
_TEXT_COLUMNS = ("premise", "conclusion", "trust")
_LOWEST_FIRST = ("rank", "index")
_LEAST_LETTERS = {"premise": 24}
_MOST_CONCLUSION_LETTERS = 20
_INTERVALS = 4
_TICK_PERCENTS = (0.001, 0.01, 0.025, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20, 25)


def rule_table(reading: Reading, rules: ChosenRules, sharing: int) -> Iterator[Block]:
    """`sharing` parts share the page."""
    say, part = reading.say, rules.part
    shown = sorted(rules.shown, key=lambda rule: (not rule["reliable"], rule["rank"]))
    if shown:
        entries = Entries(reading, rules, shown, sharing)
        if part["segment"] is None:
            yield Sentence(say("rule_opens rounded" if say.rounded_to else "rule_opens"), "quiet")
        texts = RuleTexts(reading, part["table_name"], shown)
        plot = _plot(say, texts, shown) if part["segment"] is None else None
        yield Explorer(_table(reading, texts, rules, shown), entries.all, entries.filters(), plot)
        if entries.lacks_members:
            yield Sentence(say("members of rules"), "quiet")
    if any(rule["unknown"] for rule in shown):
        yield Sentence(say("unknown_key"), "quiet")
    if len(shown) < rules.stored:
        worst = len(rules.worst)
        yield Sentence(say("rules_shown", shown=len(shown) - worst, n=rules.stored, worst=worst or None), "quiet")


def _table(reading: Reading, texts: RuleTexts, rules: ChosenRules, shown: list[Record]) -> Table:
    say = reading.say
    rows = [_cells(say, texts, rule, rules) for rule in shown]
    longest = max(len(rule["decision"]) for rule in shown)
    least = _LEAST_LETTERS | {"conclusion": min(longest + 2, _MOST_CONCLUSION_LETTERS)}
    columns = [
        Column(say(f"head {key}"), key in _TEXT_COLUMNS, least.get(key, 0), key in _LOWEST_FIRST) for key in rows[0]
    ]
    prompt = say("search_rules") if len(rows) >= _FEWEST_SEARCHED else ""
    return Table(say("rules", name=rules.part["rule_set"]), columns, [list(cells.values()) for cells in rows], prompt)


def _cells(say: Wording, texts: RuleTexts, rule: Record, rules: ChosenRules) -> dict[str, Cell]:
    """A rule's row, by the keys of its columns."""

    def share(value: float | None, note: str = "") -> Cell:
        return Cell(say.short_share(value), note, value or 0)

    def measure(column: str, decimals: int) -> Cell:
        return Cell(say.number(rule[column], decimals), sort_key=rule[column] or 0)

    cells = {
        "rank": Cell(str(rule["rank"]), sort_key=rule["rank"]),
        "premise": Cell(shorten(texts.premise(rule), 600)),
        "conclusion": Cell(shorten(rule["decision"])),
    }
    remarks = say("unknown_count", n=rule["unknown"]) if rule["unknown"] else ""
    if rules.is_weighted:
        cells["people"] = Cell(say.short_count(rule["people"]), remarks, rule["people"] or 0)
    else:
        matches = f"{say.short_count(rule['n_ab'])} / {say.short_count(rule['n_a'])}"
        cells["matches"] = Cell(matches, remarks, rule["n_ab"] or 0)
    low, high = rule["confidence_low"], rule["confidence_high"]
    interval = f"{say.short_share(low)}–{say.percent(high)}" if rule["n_a"] and None not in (low, high) else ""
    if interval and rule["unknown"]:
        interval = say("interval with unknown", interval=interval)
    cells["confidence"] = share(rule["confidence"], interval)
    cells["base"] = share(ratio(rule["n_b"], rule["n"]))
    if rules.part["is_tested"]:
        held_out = rule["holdout_people" if rules.is_weighted else "holdout_n_a"]
        cells["holdout"] = share(rule["holdout_confidence"], say("held_out_count", n=held_out) if held_out else "")
    cells["intensity"] = measure("intensity", 3)
    cells["index"] = measure("implication_index", 2)
    trust = Badge(say("group reliable"), "good") if rule["reliable"] else Badge(say("group chance"), "caution")
    chosen_as = say("group worst") if rule["selected"] == "worst" else ""
    cells["trust"] = Cell(trust, chosen_as, 1 if rule["p_adjusted"] is None else rule["p_adjusted"])
    return cells


def _plot(say: Wording, texts: RuleTexts, shown: list[Record]) -> Figure | None:
    rules = {row: rule for row, rule in enumerate(shown) if None not in (rule["confidence"], rule["support"])}
    if len(rules) < _FEWEST_PLOTTED:
        return None
    widest = min(max(rule["support"] for rule in rules.values()), 1)
    step = next(percent for percent in _TICK_PERCENTS if percent * _INTERVALS >= widest * 100)
    decimals = len(f"{step:g}".partition(".")[2])
    ticks = range(_INTERVALS + 1)
    support = Axis(
        say("head support"), step * _INTERVALS / 100, [f"{say.number(step * at, decimals)}%" for at in ticks]
    )
    confidence = Axis(say("head confidence"), 1, [say.percent(at / _INTERVALS) for at in ticks])
    dots = [
        Dot(
            x=rule["support"],
            y=rule["confidence"],
            hint=shorten(f"{rule['rank']}. {texts.premise(rule)} → {texts.conclusion(rule)}", 160),
            is_filled=rule["reliable"],
            row=row,
        )
        for row, rule in rules.items()
    ]
    return Figure(say("plot"), Scatter(support, confidence, dots))
