"""What every method of finding rules is given beside its sample, and what it gives back."""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

from ruleql.cells.answers import Answers
from ruleql.dataset.sample import Sample
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array, Sets
from ruleql.mining.conclusions import Conclusions
from ruleql.mining.premises import Premises
from ruleql.model import RuleSet


class Question(NamedTuple):
    """Which premises on these features lead to these conclusions?"""

    rules: RuleSet
    features: list[Answers]
    conclusions: Conclusions
    everyone: Sample
    """The profile's objects that are not held out. Their values are the ones that a rule may name."""
    table: Sample
    """Those of them that have a decision: the sample itself, or what it is a segment of."""
    chances: int = 1
    """How many samples are asked, each of which is one more chance to find a rule."""

    def least_support(self, sample: Sample) -> int:
        """`min support` in people."""
        support = self.rules.min_support
        return ceil(support * int(sample.total.people)) if isinstance(support, Fraction) else support


class FoundClasses(NamedTuple):
    """The tolerance classes of a sample. A pattern is a distinct row of answers to the conditions."""

    premises: Premises
    """Each class's description."""
    mass: Mass
    decisions: Sets
    """For each class, the places in `decision_texts` of the decisions among its members."""
    decision_texts: list[str]
    members: Sets
    """Each class's patterns."""
    patterns: Array
    """The pattern of each of the sample's rows."""


class CountedRules(NamedTuple):
    """Rules before they are measured and ranked. Every array has one entry a rule."""

    premises: Premises
    premise_of: Array
    """Its place in `premises`."""
    conclusion_of: Array
    """Its place among the question's conclusions."""
    premise_mass: Mass
    rule_mass: Mass
    """Of those who satisfy both sides."""
    tested: Array | float
    """How many rules could have come up in each one's place."""
    known: tuple[Mass, Mass] | None = None
    """The two masses without the objects that only satisfy the premise through an unknown cell, if any do."""
    classes: FoundClasses | None = None
    family: Array | None = None
    """In a search. Only the best rule of each is kept."""
    findings: "CountedRules | None" = None
    """In a search: those of each conclusion in turn, with the masses of the objects that each one adds."""
