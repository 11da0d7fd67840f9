"""Whether each rule of a scorecard still holds among the held-out objects."""

from ruleql.report.blocks import Block, Cell, Column, Sentence, Table
from ruleql.report.reading import Reading, Record, ratio
from ruleql.report.sections.scorecards.card import StoredCard, signed

_FEWEST_PEOPLE = 20


def rule_by_rule(reading: Reading, card: StoredCard) -> list[Block]:
    say, record = reading.say, card.record
    rules = reading.records("FROM scorecard_rules WHERE scorecard = ? ORDER BY position", card.name)
    tested = [rule for rule in rules if (rule["holdout_people"] or 0) >= _FEWEST_PEOPLE and rule["n_a"]]
    if not tested or record["holdout_base"] is None:
        return []
    turned = [str(rule["position"]) for rule in tested if _has_turned(rule, record)]
    key = "rules_turned" if turned else "rules_hold"
    said = Sentence(
        say(key, n=len(tested), rules=say.series(turned) if turned else ""), "caution" if turned else "plain"
    )
    if reading.budget.is_brief:
        return [said]
    heads = "head rule", "head points", "head learnt", "head holdout", "head people"
    rows = [
        [
            Cell(say.number(rule["position"]), sort_key=rule["position"]),
            Cell(signed(rule["points"]), sort_key=rule["points"]),
            Cell(say.short_share(ratio(rule["n_ab"], rule["n_a"]))),
            Cell(say.short_share(rule["holdout_confidence"])),
            Cell(say.short_count(rule["holdout_people"]), sort_key=rule["holdout_people"]),
        ]
        for rule in tested
    ]
    bases = say("rule_rates", base=ratio(record["n_b"], record["n"]), held_out=record["holdout_base"])
    return [said, Sentence(bases, "quiet"), Table(bases, [Column(say(head)) for head in heads], rows)]


def _has_turned(rule: Record, card: Record) -> bool:
    """Whether its objects were on one side of the overall rate, and the held-out ones are on the other."""
    before = rule["n_ab"] / rule["n_a"] - card["n_b"] / card["n"]
    return rule["holdout_confidence"] is not None and before * (rule["holdout_confidence"] - card["holdout_base"]) < 0
