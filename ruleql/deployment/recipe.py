"""All that it takes to use a scorecard or a rule set without its data."""

from typing import NamedTuple

from ruleql.dataset.drift import Known
from ruleql.header import Header
from ruleql.mining.firing import Firing
from ruleql.mining.scorecards.card import Card
from ruleql.model import Profile

FILE_SETTINGS = ("header", "names", "skip", "footer", "delimiter", "quotes", "encoding", "sheet")


class Recipe(NamedTuple):
    name: str
    rules: Card | Firing
    profile: Profile
    """With only the features that the rules need."""
    header: Header
    """Of the source that the rules were learnt on. The profile's columns are places in it."""
    settings: dict[str, object]
    """Those of `FILE_SETTINGS` that the spec gave that source."""
    known: dict[str, Known]
    decimal_marks: dict[str, str]
    """What each feature's numbers had, for a query that cannot look at a whole column first."""
