"""Rules as lists: each with its evidence, or the strongest few in the questions' own words."""

from collections.abc import Iterator

from ruleql.report.blocks import Block, Heading, Item, Listing, Sentence, Tone, sentences
from ruleql.report.evidence import evidence
from ruleql.report.phrases import Phrases
from ruleql.report.rates import group_rate, outcome_heading, picture
from ruleql.report.reading import Reading, Record, grouped, ratio
from ruleql.report.rule_texts import RuleTexts
from ruleql.report.sections.rules.choice import ChosenRules, leading
from ruleql.report.sections.rules.counterexamples import counterexamples
from ruleql.report.wording import Wording

_HEADLINES = 4
_BRIEF_RULES = 3


def rule_lists(reading: Reading, rules: ChosenRules) -> Iterator[Block]:
    say, against = reading.say, counterexamples(reading, rules)
    texts = RuleTexts(reading, rules.part["table_name"], rules.shown)
    kinds: tuple[tuple[str, Tone, list[Record]], ...] = (
        ("reliable", "good", rules.reliable),
        ("chance", "caution", rules.chance),
        ("worst", "caution", rules.worst),
    )
    for kind, tone, some in kinds:
        if some:
            yield Heading(say(f"group {kind}"), tone)
            yield Listing([_item(say, texts, rule, against[rule["rank"]], rules.is_weighted) for rule in some])
    yield from sentences(reading.more(rules.stored - len(rules.shown), "rules"), "quiet")


def brief_rules(reading: Reading, rules: ChosenRules) -> Iterator[Block]:
    """The first few in a line each, to follow the findings; and apart from them the worst, if they were asked for."""
    say, shown = reading.say, 0
    texts = RuleTexts(reading, rules.part["table_name"], rules.shown)
    for title, some in (("ranked_rules", rules.reliable + rules.chance), ("group worst", rules.worst)):
        measured = [rule for rule in some if rule["confidence"] is not None][:_BRIEF_RULES]
        if measured:
            yield Heading(say(title))
            yield Listing([_brief_item(say, texts, rule) for rule in measured])
        shown += len(measured)
    yield from sentences(reading.more(rules.stored - shown, "rules"), "quiet")


def _brief_item(say: Wording, texts: RuleTexts, rule: Record) -> Item:
    key = "brief_rule" if rule["reliable"] else "brief_rule chance"
    return Item(say(key, rule=texts.rule(rule), share=rule["confidence"], n=rule["people"]), number=rule["rank"])


def _item(say: Wording, texts: RuleTexts, rule: Record, against: str | None, is_weighted: bool) -> Item:
    return Item(texts.rule(rule), list(_support(say, rule, against, is_weighted)), "strong", rule["rank"])


def _support(say: Wording, rule: Record, against: str | None, is_weighted: bool) -> Iterator[Block]:
    if not rule["n_a"]:
        yield Sentence(evidence(say, rule, is_weighted))
        return
    mean = say.mean(rule["decision_mean"])
    remarks = [evidence(say, rule, is_weighted), mean and say("mean", mean=mean, base=None), against]
    counts = "; ".join(filter(None, remarks))
    if rule["holdout_confidence"] is not None:
        people = rule["holdout_people" if is_weighted else "holdout_n_a"]
        counts += ". " + say("held_out", confidence=rule["holdout_confidence"], n=people)
    yield Sentence(counts)
    yield from _unknown_cells(say, rule)
    key = "confidence with unknown" if rule["unknown"] else "confidence"
    share = say(key, share=rule["confidence"], low=rule["confidence_low"], high=rule["confidence_high"])
    yield Sentence(share + say("intensity", intensity=rule["intensity"], index=rule["implication_index"]), "quiet")


def _unknown_cells(say: Wording, rule: Record) -> list[Block]:
    return [Sentence(say("unknown_cells", n=rule["unknown"]))] if rule["unknown"] else []


def headlines(reading: Reading, rules: ChosenRules, room: int) -> Iterator[Block]:
    """The strongest reliable rules, under their conclusions."""
    say = reading.say
    measured = [rule for rule in rules.reliable if rule["confidence"] is not None]
    best = [rule for rule in measured if rule["selected"] == "best"]
    strongest = leading(best or measured, min(room, _HEADLINES))
    texts = [text for rule in strongest for text in (*rule["conditions"], rule["conclusion"])]
    phrases = Phrases(reading, rules.part["table_name"], texts)
    by_conclusion = grouped(strongest, "conclusion")
    for conclusion, same in by_conclusion.items():
        base, items = ratio(same[0]["n_b"], same[0]["n"]) or None, []
        for number, rule in enumerate(same, 1):
            premise = phrases.joined(rule["conditions"])
            text = group_rate(say, premise, rule["confidence"], rule["people"], rules.is_weighted)
            body = [*picture(say, rule["confidence"], base), *_unknown_cells(say, rule)]
            items.append(Item(text, body, number=number))
        yield outcome_heading(say, phrases.condition(conclusion), base, rules.part["people"], rules.is_weighted)
        yield Listing(items)
    if len(strongest) > len(by_conclusion):
        yield Sentence(say("may_overlap"), "quiet")
