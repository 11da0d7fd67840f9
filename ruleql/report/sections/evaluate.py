"""`evaluate`: the verdict on each feature and its values."""

from collections.abc import Iterator

from ruleql.model import IDLE_VERDICTS
from ruleql.printer import word
from ruleql.report.blocks import (
    Badge,
    Bar,
    Bars,
    Block,
    Card,
    Cards,
    Heading,
    Section,
    Sentence,
    Tone,
    bullets,
    sentences,
)
from ruleql.report.evidence import weighting
from ruleql.report.reading import Reading, Record, grouped, ratio
from ruleql.report.sections.form import FormAdvice, whole_answer
from ruleql.report.sections.numbers import number_charts
from ruleql.report.sections.other_values import other_values
from ruleql.report.sections.pruning import Pruning
from ruleql.report.sections.shifts import largest_shifts
from ruleql.report.wording import Wording
from ruleql.text import shorten

_FEWEST_FEATURES = 20
_VERDICT_TONES: dict[str, Tone] = {"useful": "good", "informative": "good", "useless": "bad", "no data": "bad"}
_VALUE_TONES: dict[str, Tone] = {"extra": "bad", "rare": "caution", "unused": "caution", "informative": "good"}
_UNANSWERED = ("missing", "unknown", "not_asked")

# Where there is no room for all: the commonest values, the rarest two, and the first rare ones that predict.
_VALUES = """
    SELECT * FROM (
        SELECT *, row_number() OVER (PARTITION BY feature ORDER BY count DESC, position) AS place,
               row_number() OVER (PARTITION BY feature, verdict ORDER BY count DESC, position) AS place_in_verdict,
               count(*) OVER (PARTITION BY feature) AS size
        FROM (SELECT row_number() OVER () AS position, * FROM feature_values
              WHERE profile = $1 AND segment IS NULL AND feature IN (SELECT unnest($2)))
    ) WHERE size <= $3 OR place <= $3 - 2 OR place > size - 2 AND verdict IN ('rare', 'unused')
        OR verdict = 'informative' AND place_in_verdict <= $3 / 2
    ORDER BY position
"""
_SEGMENTS = """
    WITH judged AS (SELECT row_number() OVER () AS position, * FROM features WHERE profile = ?)
    SELECT s.segment, count(*) OVER () AS segments,
           list({'feature': s.feature, 'verdict': s.verdict} ORDER BY s.position)
               FILTER (s.verdict <> o.verdict) AS changes
    FROM judged s JOIN judged o USING (feature) WHERE s.segment IS NOT NULL AND o.segment IS NULL
    GROUP BY s.segment ORDER BY min(s.position) LIMIT ?
"""
_SEGMENT_SIZES = """
    FROM feature_values WHERE profile = ? AND segment IS NULL AND feature = ? AND value IN (SELECT unnest(?))
"""


def sections(reading: Reading) -> Iterator[Section]:
    by_profile = grouped(reading.records("FROM features WHERE segment IS NULL"), "profile")
    most = reading.budget.features
    if not reading.budget.is_brief:
        most = max(most // max(len(by_profile), 1), _FEWEST_FEATURES)
    for name, profile in reading.profiles.items():
        if name in by_profile:
            yield _section(reading.of_profile(name), profile, by_profile[name], most)


def _section(reading: Reading, profile: Record, features: list[Record], most: int) -> Section:
    say, name = reading.say, profile["profile"]
    is_weighted = profile["effective"] is not None
    # Where some must be left out, those that call for action come first.
    by_urgency = sorted(features, key=lambda feature: feature["verdict"] not in IDLE_VERDICTS)
    shown = {feature["feature"] for feature in by_urgency[:most]}
    values = grouped(reading.records(_VALUES, name, list(shown), reading.budget.values), "feature")
    numbers = number_charts(reading, name, shown)
    others = other_values(reading, name, features, values)
    cards = []
    for feature in (feature for feature in features if feature["feature"] in shown):
        own = feature["feature"]
        chart = numbers.get(own) or _value_chart(say, feature, values[own], others.get(own), is_weighted)
        cards.append(_card(reading, feature, chart, own in numbers, is_weighted))
    pruning = Pruning(reading, name, features)
    advice, opening = FormAdvice(reading, name, features, pruning), _opening(say, features)
    body: list[Block] = [Sentence(opening) if reading.budget.is_brief else Sentence(say("theta_key"), "quiet")]
    if is_weighted:
        body.append(Sentence(weighting(say, features[0]["people"])))
    body.append(Cards(cards))
    body += sentences(reading.more(len(features) - len(shown), "features"), "quiet")
    body += [*advice.blocks(), *pruning.blocks()]
    if profile["by_feature"]:
        body += _segments(reading, profile, is_weighted)
    summaries = advice.summaries(opening)
    title = say("features", name=name)
    return Section(
        title, body, next(summaries), summary_title=say("brief form"), shorter=summaries, link=say("link questions")
    )


def _opening(say: Wording, features: list[Record]) -> str:
    verdicts = [feature["verdict"] for feature in features if feature["verdict"] != "mandatory"]
    useful = sum(verdict not in IDLE_VERDICTS for verdict in verdicts)
    if useful == len(verdicts) > 1:
        return say("features_summary all", n=useful)
    return say("features_summary", keep=useful, n=len(verdicts)) if verdicts else ""


def _card(reading: Reading, feature: Record, chart: list[Block], is_number: bool, is_weighted: bool) -> Card:
    say, verdict = reading.say, feature["verdict"]
    name, question = feature["feature"], feature["question"]
    is_renamed = name.casefold() != question.casefold()
    coverage = _coverage(say, feature, is_weighted, is_number)
    advice = Sentence(_advice(reading, feature, is_number))
    badge = Badge(say(f"verdict {verdict}"), _VERDICT_TONES.get(verdict, "neutral"))
    if not reading.budget.is_brief:
        subtitle = f"{shorten(name)} · {coverage}" if is_renamed else coverage
        return Card(shorten(question, 300), badge, [Sentence(subtitle, "quiet"), *chart, advice])
    if is_renamed:
        chart.insert(0, Sentence(shorten(question, 220), "quoted"))
    bars_add_up = not (is_weighted or feature["is_set"] or any(feature[state] for state in _UNANSWERED))
    if not bars_add_up:
        chart.append(Sentence(coverage, "quiet"))
    # Most numbers have no commonest value to speak of, and their badge says all.
    goes_without_saying = is_number and verdict == "useful" and feature["conclusive"]
    return Card(name, badge, chart if goes_without_saying else [*chart, advice])


def _value_chart(
    say: Wording, feature: Record, values: list[Record], others: Block | None, is_weighted: bool
) -> list[Block]:
    # For a set, θ bounds the commonest whole answer and not each value, so it has no place on the bars.
    theta = None if feature["is_set"] or feature["verdict"] == "mandatory" else feature["theta"]
    chart: list[Block] = [Bars([_bar(say, value, is_weighted) for value in values], theta)]
    if others:
        chart.append(others)
    elif hidden := feature["domain_size"] - len(values):
        chart.append(Sentence(say("hidden_values", n=hidden), "quiet"))
    return chart


def _bar(say: Wording, value: Record, is_weighted: bool) -> Bar:
    return Bar(
        label=value["value"],
        length=value["share"] or 0,
        share=say.short_share(value["share"]),
        people=say.short_count(value["people" if is_weighted else "count"]),
        note=_value_advice(say, value),
        tone=_VALUE_TONES.get(value["verdict"], "plain"),
    )


def _value_advice(say: Wording, value: Record) -> str:
    verdict = value["verdict"]
    target = value["merge_into"] and shorten(value["merge_into"])
    if verdict == "informative":
        predicts = shorten(value["predicts"] or say("an_outcome"))
        return say("value informative step" if target else "value informative", predicts=predicts, target=target)
    # Whether there is an "other" to merge into is for the advice on the whole form to say.
    target = None if target == "other" else target
    return "" if verdict == "ordinary" else say(f"value {verdict}", target=target)


def _coverage(say: Wording, feature: Record, is_weighted: bool, is_number: bool) -> str:
    """Who answered, who did not, and from how many values."""
    answered = feature["people" if is_weighted else "answered"]
    states = [say("answered", n=answered)] if answered is not None else []
    everyone = sum(feature[state] or 0 for state in ("answered", *_UNANSWERED))
    for state in _UNANSWERED:
        if feature[state] and is_weighted:
            states.append(say(f"{state} weighted", share=ratio(feature[state], everyone)))
        elif feature[state]:
            states.append(say(state, n=feature[state]))
    domain = say("domain number" if is_number else "domain", n=feature["domain_size"])
    parts = [", ".join(states), domain, say("several") if feature["is_set"] else ""]
    return "; ".join(filter(None, parts))


def _advice(reading: Reading, feature: Record, is_number: bool) -> str:
    say, verdict, share, top = reading.say, feature["verdict"], feature["top_share"], reading.top_answer(feature)
    if verdict == "no data" and say.rounded_to:
        return say("no data rounded", n=0)
    # The verdict comes from exact counts, and a rounded share may be 0, or fall on the other side of θ.
    if say.rounded_to and (not share or (share > feature["theta"]) == (verdict == "useful")):
        share = None
    key = "useful set" if verdict == "useful" and feature["is_set"] else verdict
    if share is None and verdict in ("useful", "informative", "useless"):
        key = f"{verdict} without share"
    elif is_number and top is not None and verdict in ("useful", "informative", "useless"):
        key = f"{verdict} number"
    top = say("top_hidden") if top is None else whole_answer(say, feature, shorten(top))
    advice = say(key, share=share, theta=feature["theta"], top=top, predicts=feature["predicts"] or say("an_outcome"))
    if feature["conclusive"] is False and verdict in ("useful", "useless"):
        advice += " " + say("inconclusive")
    return advice


def _segments(reading: Reading, profile: Record, is_weighted: bool) -> Iterator[Block]:
    """One line a segment, with the verdicts that differ from the overall ones."""
    say, name, by = reading.say, profile["profile"], profile["by_feature"]
    segments = reading.records(_SEGMENTS, name, reading.budget.segments * 3)
    if not segments:
        return
    values = reading.records(_SEGMENT_SIZES, name, by, [segment["segment"] for segment in segments])
    sizes = {value["value"]: value["people" if is_weighted else "count"] for value in values}
    shifts = largest_shifts(reading, name, [segment["segment"] for segment in segments])
    lines = []
    for segment in segments:
        changes = [_change(say, change["feature"], change["verdict"]) for change in segment["changes"] or ()]
        verdicts = say.series(changes) or say("segment_same")
        line = say("segment", name=segment["segment"], n=sizes.get(segment["segment"]), verdicts=verdicts)
        lines.append("; ".join(filter(None, [line, shifts.get(segment["segment"])])))
    yield Heading(say("segments", by=by))
    yield bullets(lines + reading.more(segments[0]["segments"] - len(segments), "features"))
    if not reading.records("FROM crosstab_groups WHERE profile = ? AND by_feature = ? LIMIT 1", name, by):
        yield Sentence(say("try_crosstab", statement=f"crosstab {word(name)} {{ by {word(by)} }}"), "quiet")


def _change(say: Wording, feature: str, verdict: str) -> str:
    if verdict == "no data":
        return say("segment_unanswered", feature=feature)
    return say("segment_change", feature=feature, verdict=say(f"verdict {verdict}"))
