"""The graph of all questions, and that of each one alone."""

from collections.abc import Iterator

from ruleql.report.blocks import Block, Choice, Sentence, Steps
from ruleql.report.graph import STRONGEST_FIRST
from ruleql.report.reading import Reading, grouped
from ruleql.report.sections.implications.edges import Edges
from ruleql.report.sections.implications.names import Names
from ruleql.text import without_middle

_MOST_QUESTIONS = 50
_EDGES_OF_ALL_QUESTIONS = 250
_MOST_EDGES = 30
_QUESTION_LETTERS = 160
# A graded variable is no condition, and goes by its feature's name.
_BY_QUESTION = f"""
    WITH features AS (SELECT condition, any_value(feature) AS feature FROM conditions GROUP BY condition),
    ends AS (
        SELECT edges.*, unnest(list_distinct([coalesce(start.feature, a), coalesce(goal.feature, b)])) AS feature
        FROM (FROM implications WHERE table_name = ? AND edge) edges
        LEFT JOIN features start ON start.condition = a LEFT JOIN features goal ON goal.condition = b)
    SELECT *, count(*) OVER own AS edges, sum(coalesce(reliable, false)::INT) OVER own AS reliable_edges
    FROM ends WINDOW own AS (PARTITION BY feature)
    QUALIFY row_number() OVER (own ORDER BY {STRONGEST_FIRST}) <= {_MOST_EDGES}
    ORDER BY {STRONGEST_FIRST}, feature
"""


def by_question(reading: Reading, table: str, whole: Steps) -> Iterator[Block]:
    say, features = reading.say, reading.features(table)
    every = grouped(reading.records(_BY_QUESTION, table), "feature")
    each = _EDGES_OF_ALL_QUESTIONS // min(len(every), _MOST_QUESTIONS)
    offered = {feature: edges[:each] for feature, edges in list(every.items())[:_MOST_QUESTIONS]}
    names = Names(reading, table, [edge[end] for edges in offered.values() for edge in edges for end in "ab"])
    drawer = Edges(say, names, reading.is_weighted(table))
    options = []
    for feature, edges in offered.items():
        question = without_middle(features.get(feature, {}).get("question") or feature, _QUESTION_LETTERS)
        totals = {"edges": edges[0]["edges"], "reliable": edges[0]["reliable_edges"]}
        options.append((question, drawer.graphs(edges, totals)))
    options.sort(key=lambda option: option[0])
    yield Choice(say("graph question"), [(say("graph every question"), whole), *options])
    if len(every) > len(offered):
        yield Sentence(say("graph questions cut", n=len(offered)), "quiet")
