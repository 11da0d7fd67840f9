"""The values of a feature that its chart has no room for."""

from ruleql.report.blocks import Block, Details, Sentence, sentences
from ruleql.report.reading import Reading, Record, grouped
from ruleql.text import shorten

_VALUES_ON_A_PAGE = 4_000
_MOST_A_FEATURE = 200
_RARE = ("rare", "unused", "informative")
# A filtered count over a window would take quadratic time.
_COMMONEST = """
    SELECT feature, unnest(commonest, recursive := true), rare FROM (
        SELECT feature, count(*) FILTER (verdict IN $4) AS rare,
               min_by({'value': value, 'people': people, 'verdict': verdict}, (-count, value), $3) AS commonest
        FROM feature_values WHERE profile = $1 AND segment IS NULL AND feature IN (SELECT unnest($2))
        GROUP BY feature
    )
"""


def other_values(
    reading: Reading, profile: str, features: list[Record], charted: dict[str, list[Record]]
) -> dict[str, Block]:
    """For each feature with more values than are `charted`: a line that says so, and on the page unfolds."""
    sizes = {feature["feature"]: feature["domain_size"] for feature in features}
    cut = [name for name, values in charted.items() if 0 < len(values) < sizes[name]]
    if not cut:
        return {}
    room = min(_VALUES_ON_A_PAGE // len(reading.profiles) // len(cut), _MOST_A_FEATURE)
    fetched = grouped(reading.records(_COMMONEST, profile, cut, room + reading.budget.values, list(_RARE)), "feature")
    return {name: _line(reading, fetched[name], charted[name], sizes[name]) for name in cut}


def _line(reading: Reading, values: list[Record], charted: list[Record], size: int) -> Block:
    say, shown = reading.say, {value["value"] for value in charted}
    rare = values[0]["rare"] - sum(value["verdict"] in _RARE for value in charted)
    title = say("more_values", n=size - len(charted)) + say("of_them_rare", n=rare or None)
    others = [value for value in values if value["value"] not in shown]
    if reading.budget.is_brief or not others:
        return Sentence(title, "quiet")
    body: list[Block] = []
    for key, is_rare in (("values_common", False), ("values_rare", True)):
        some = [value for value in others if (value["verdict"] in _RARE) == is_rare]
        texts = [say("answer_given", value=shorten(value["value"]), n=value["people"]) for value in some]
        body += [Sentence(say(key, values=", ".join(texts)))] if texts else []
    return Details(title, body + sentences(reading.more(size - len(charted) - len(others), "feature_values"), "quiet"))
