"""The definitions of docs/method.md by brute force, sharing no code with ruleql.

A table is a list of rows. A cell is None (missing), UNKNOWN, or a frozenset of values.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product
from math import log2, prod, sqrt
from typing import NamedTuple

from scipy import stats

UNKNOWN = "*"


def frequencies(cells):
    answers = [cell for cell in cells if isinstance(cell, frozenset)]
    top = max(Counter(answers).values(), default=None)
    return (len(answers), cells.count(None), cells.count(UNKNOWN), top, Counter(v for cell in answers for v in cell))


def _values(cell):
    return None if cell == UNKNOWN else frozenset(["<missing>"]) if cell is None else cell or frozenset(["<empty>"])


def _meet(a, b):
    return b if a is None else a if b is None else a & b


def description(table, members):
    shared = [None] * len(table[0])
    for member in members:
        shared = [_meet(a, _values(b)) for a, b in zip(shared, table[member], strict=True)]
    return shared


def is_class(table, members):
    return all(values is None or values for values in description(table, members))


def maximal_classes(table):
    domains = [set().union(*(_values(row[at]) or () for row in table)) or {None} for at in range(len(table[0]))]
    classes = {
        frozenset(
            x
            for x, row in enumerate(table)
            if all(c == UNKNOWN or v in _values(c) for v, c in zip(point, row, strict=True))
        )
        for point in product(*domains)
    }
    return {members for members in classes if members and not any(members < other for other in classes)}


def greedy_cover(table):
    classes = set()
    for start in range(len(table)):
        members = {start}
        for x in range(len(table)):
            if is_class(table, members | {x}):
                members.add(x)
        classes.add(frozenset(members))
    return classes


def possible_decisions(table, decisions, conditions):
    part = [[row[at] for at in conditions] for row in table]
    return [{decisions[y] for y in range(len(part)) if is_class(part, [x, y])} for x in range(len(part))]


def reducts(table, decisions):
    everything = range(len(table[0]))
    full = possible_decisions(table, decisions, everything)
    subsets = (some for size in range(len(everything) + 1) for some in combinations(everything, size))
    enough = [set(some) for some in subsets if possible_decisions(table, decisions, some) == full]
    return [sorted(some) for some in enough if not any(other < some for other in enough)]


def shortest_premises(table, decisions):
    """Each premise as (position, values) pairs, with the rows that it admits."""
    found = {}
    for members in maximal_classes(table):
        conditions = [(at, values) for at, values in enumerate(description(table, members)) if values is not None]
        for size in range(len(conditions) + 1):
            admitted = {
                some: [x for x, row in enumerate(table) if all(_meet(values, _values(row[at])) for at, values in some)]
                for some in combinations(conditions, size)
            }
            sound = [
                some for some in admitted if {decisions[x] for x in admitted[some]} <= {decisions[x] for x in members}
            ]
            if sound:
                best = max(sound, key=lambda some: len(admitted[some]))
                found |= {best: admitted[best]} if best else {}
                break
    return found


def index(n, n_a, n_b, n_ab):
    expected = n_a * (n - n_b) / n
    return round((n_a - n_ab - expected) / sqrt(expected), 10) if expected else 0


def fisher(n, n_a, n_b, n_ab):
    return stats.hypergeom.sf(n_ab - 1, n, n_b, n_a)


class Row(NamedTuple):
    """What a test needs of an object: it stands for `times` people of this weight each."""

    decision: str
    times: int = 1
    weight: int | Fraction = 1
    person: object = None


def scaled_weights(rows):
    """What each row counts as, so that all add up to Kish's size."""
    scale = sum(row.times * row.weight for row in rows) / sum(row.times * row.weight**2 for row in rows)
    return [float(row.times * row.weight * scale) for row in rows]


def cluster_factor(rows):
    sizes = Counter(x if row.person is None else row.person for x, row in enumerate(rows)).values()
    return Fraction(sum(sizes), sum(size**2 for size in sizes))


def rate_and_size(side, decision):
    """A side's weighted rate, and the smaller of Kish's and of Korn and Graubard's effective size."""
    total = sum(row.times * row.weight for row in side)
    if not total:
        return 0, 0
    rate = Fraction(sum(row.times * row.weight for row in side if row.decision == decision), total)
    with_it = sum(row.times * row.weight**2 for row in side if row.decision == decision)
    without = sum(row.times * row.weight**2 for row in side if row.decision != decision)
    size = Fraction(total**2, with_it + without)
    if 0 < rate < 1:
        size = min(size, total**2 * rate * (1 - rate) / (with_it * (1 - rate) ** 2 + without * rate**2))
    return rate, size


def p_value(inside, others, decision, factor=1):
    """The larger of the tests on people and on effective sizes. Fractions keep a tie a tie."""

    def test(*sides):
        rates = [rate_and_size(side, decision) for side in sides]
        a, b, c, d = (round(share * size * factor) for rate, size in rates for share in (rate, 1 - rate))
        return fisher(a + b + c + d, a + b, a + c, a) if a else 1

    unweighted = ([row._replace(weight=1) for row in side] for side in (inside, others))
    return max(test(*unweighted), test(inside, others))


def interval(inside, decision, factor=1):
    """Wilson's, as the two shares whose normal test the rate just passes."""
    rate, size = rate_and_size(inside, decision)
    if not size:
        return None, None
    spread = stats.norm.isf(0.025) ** 2 / float(size * factor)
    a, b, c = 1 + spread, -2 * float(rate) - spread, float(rate) ** 2
    return tuple((-b + sign * sqrt(b * b - 4 * a * c)) / (2 * a) for sign in (-1, 1))


def _counterexamples(law, function, against, n, expected):
    if law == "poisson":
        return getattr(stats.poisson, function)(against, expected)
    return getattr(stats.binom, function)(against, n, expected / n)


def log_odds_against(law, n, n_a, n_b, n_ab):
    """Of the intensity under a discrete law."""
    below, above = (_counterexamples(law, tail, n_a - n_ab, n, n_a * (n - n_b) / n) for tail in ("logcdf", "logsf"))
    return below - above


def measures(n, n_a, n_b, n_ab, law="normal"):
    """By their names in the results, for a rule whose premise and whose opposite conclusion both occur."""

    def entropy(share):
        return 1 if share >= 0.5 else -sum(p * log2(p) for p in (share, 1 - share) if p > 0)

    against, expected = max(n_a - n_ab, 0), n_a * (n - n_b) / n
    q = (against - expected) / sqrt(expected)
    phi = stats.norm.sf(q) if law == "normal" else _counterexamples(law, "sf", against, n, expected)
    rates = against / n_a, min(against / (n - n_b), 1)
    return {
        "support": n_ab / n,
        "confidence": n_ab / n_a,
        "lift": n_ab / n_a / (n_b / n),
        "implication_index": q,
        "intensity": phi,
        "entropic": sqrt(phi * prod(1 - entropy(rate) ** 2 for rate in rates) ** 0.25),
        "implifiance": phi * prod(round(1 - rate, 14) for rate in rates) ** 0.25,
    }


def satisfies(cell, operator, values, admits_unknown=False):
    """One row of the table `conditions`. A scale's values are numbers."""
    if cell == UNKNOWN:
        return admits_unknown or operator == "is unknown"
    if cell is None:
        return operator == "is missing"
    match operator:
        case "=" | "in" | "has" | "has any":
            return bool(cell & set(values))
        case "has all":
            return cell >= set(values)
        case "!=" | "lacks":
            return not cell & set(values)
        case "<" | "<=" | ">" | ">=":
            excess = float(min(cell)) - float(values[0])
            return {"<": excess < 0, "<=": excess <= 0, ">": excess > 0, ">=": excess >= 0}[operator]
    return operator == "is answered" or (operator == "is empty" and not cell)


def implication(n, a, b):
    """Intensity, similarity and cohesion, from two sets of objects."""
    phi = stats.norm.sf(index(n, len(a), len(b), len(a & b)))
    expected = len(a) * len(b) / n
    entropy = -sum(p * log2(p) for p in (phi, 1 - phi) if p)
    similarity = stats.norm.cdf((len(a & b) - expected) / sqrt(expected)) if expected else 0.5
    return (phi, similarity, sqrt(1 - entropy**2) if phi >= 0.5 else 0)


def similarity_of(groups, similarity):
    return {
        (a, b): max(similarity.get(pair, 0) for pair in product(a, b)) ** (len(a) * len(b))
        for a, b in permutations(groups, 2)
    }


def cohesion_of(groups, cohesion):
    def mean(members):
        pairs = list(combinations(members, 2))
        return prod(cohesion.get(pair, 0) for pair in pairs) ** (1 / len(pairs))

    return {(a, b): mean(a + b) for a, b in permutations(groups, 2)}
