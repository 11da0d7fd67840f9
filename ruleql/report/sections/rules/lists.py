"""Rules as lists: each with its evidence, or the strongest few in the questions' own words."""

from collections.abc import Iterator

from ruleql.report.blocks import Block, Heading, Item, Listing, Sentence, Tone, bullets, sentences
from ruleql.report.evidence import evidence
from ruleql.report.phrases import Phrases
from ruleql.report.reading import Reading, Record, ratio
from ruleql.report.sections.rules.choice import ChosenRules, leading
from ruleql.report.sections.rules.counterexamples import counterexamples
from ruleql.report.wording import Wording

_HEADLINES = 4
_BRIEF_RULES = 3


def rule_lists(reading: Reading, rules: ChosenRules) -> Iterator[Block]:
    say, against = reading.say, counterexamples(reading, rules)
    kinds: tuple[tuple[str, Tone, list[Record]], ...] = (
        ("reliable", "good", rules.reliable),
        ("chance", "caution", rules.chance),
        ("worst", "caution", rules.worst),
    )
    for kind, tone, some in kinds:
        if some:
            yield Heading(say(f"group {kind}"), tone)
            yield Listing([_item(say, rule, against[rule["rank"]], rules.is_weighted) for rule in some])
    yield from sentences(reading.more(rules.stored - len(rules.shown), "rules"), "quiet")


def brief_rules(reading: Reading, rules: ChosenRules) -> Iterator[Block]:
    """The first few in a line each, to follow the findings."""
    say = reading.say
    measured = [rule for rule in rules.shown if rule["confidence"] is not None][:_BRIEF_RULES]
    items = []
    for rule in measured:
        key = "brief_rule" if rule["reliable"] else "brief_rule chance"
        line = say(key, rule=_text(rule), share=rule["confidence"], n=rule["people"])
        items.append(Item(line, number=rule["rank"]))
    if items:
        yield Heading(say("ranked_rules"))
        yield Listing(items)
    yield from sentences(reading.more(rules.stored - len(items), "rules"), "quiet")


def _text(rule: Record) -> str:
    return f"if {rule['premise']} then {rule['conclusion']}"


def _item(say: Wording, rule: Record, against: str | None, is_weighted: bool) -> Item:
    return Item(_text(rule), list(_support(say, rule, against, is_weighted)), "strong", rule["rank"])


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


def headlines(reading: Reading, rules: ChosenRules) -> Listing:
    say = reading.say
    measured = [rule for rule in rules.reliable if rule["confidence"] is not None]
    strongest = leading(measured, _HEADLINES)
    texts = [text for rule in strongest for text in (*rule["conditions"], rule["conclusion"])]
    phrases = Phrases(reading, rules.part["table_name"], texts)
    items = []
    for number, rule in enumerate(strongest, 1):
        sentence = say(
            "headline weighted" if rules.is_weighted else "headline",
            conclusion=phrases.condition(rule["conclusion"]),
            base=ratio(rule["n_b"], rule["n"]),
            **{column: rule[column] for column in ("confidence", "n_ab", "n_a", "people")},
        )
        body = [bullets(phrases.premise(rule["conditions"])), *_unknown_cells(say, rule)]
        items.append(Item(sentence, body, "strong", number))
    return Listing(items)
