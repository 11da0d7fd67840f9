"""The definitions of docs/method.md by brute force, sharing no code with ruleql.

A table is a list of rows. A cell is None (missing), UNKNOWN, or a frozenset of values.
"""

from collections import Counter
from itertools import combinations, permutations, product
from math import log2, prod, sqrt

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


def offered_conditions(name, cells, kind):
    """Each as its text, its feature unless it may be combined with others of it, and its rows."""
    answers = {x: cell for x, cell in enumerate(cells) if isinstance(cell, frozenset)}
    values = sorted(set().union(*answers.values()))
    tests = [("has" if kind == "set" else "=", value, lambda cell, v=value: v in cell) for value in values]
    if kind == "ordered":
        tests += [(">=", value, lambda cell, v=value: min(cell) >= v) for value in values[1:-1]]
        tests += [("<=", value, lambda cell, v=value: min(cell) <= v) for value in values[1:-1]]
    for operator, value, test in tests:
        yield (
            f"{name} {operator} {value}",
            None if operator == "has" else name,
            {x for x in answers if test(answers[x])},
        )
    for state, cell in (("missing", None), ("empty", frozenset())):
        if cell in cells:
            yield f"{name} is {state}", name, {x for x in range(len(cells)) if cells[x] == cell}


def search(conditions, decisions, times, longest, support, confidence, best):
    """Every premise is tried. Row x stands for `times[x]` objects."""
    n, rules = sum(times), {}
    for size in range(1, longest + 1):
        for premise in combinations(range(len(conditions)), size):
            alone = [conditions[at][1] for at in premise if conditions[at][1]]
            if len(alone) == len(set(alone)):
                admitted = set.intersection(*(conditions[at][2] for at in premise))
                for decision in set(decisions):
                    n_a, n_ab = (
                        sum(times[x] for x in admitted),
                        sum(times[x] for x in admitted if decisions[x] == decision),
                    )
                    q = index(n, n_a, sum(t for t, d in zip(times, decisions, strict=True) if d == decision), n_ab)
                    rules[premise, decision] = (
                        n_a,
                        n_ab,
                        q,
                        n_ab >= max(support, 1) and n_ab >= confidence * n_a and q < 0,
                    )
    kept = []
    for (premise, decision), (n_a, n_ab, q, qualifies) in rules.items():
        shorter = [rules[some, decision] for size in range(1, len(premise)) for some in combinations(premise, size)]
        if qualifies and all(
            (not sound or q < other or 2 * (n_a - n_ab) * m_a <= (m_a - m_ab) * n_a)
            and fisher(m_a, n_a, m_ab, n_ab) * len(conditions) < 0.05 - 1e-12
            for m_a, m_ab, other, sound in shorter
        ):
            kept.append((q, -n_ab, " and ".join(conditions[at][0] for at in premise), decision, n_a))
    return [(text, decision, n_a, -n_ab) for _, n_ab, text, decision, n_a in sorted(kept)[:best]]


def implication(n, a, b):
    """Intensity, similarity and cohesion, from two sets of objects."""
    phi = stats.norm.sf(index(n, len(a), len(b), len(a & b)))
    expected = len(a) * len(b) / n
    entropy = -sum(p * log2(p) for p in (phi, 1 - phi) if p)
    return (phi, stats.norm.cdf((len(a & b) - expected) / sqrt(expected)), sqrt(1 - entropy**2) if phi >= 0.5 else 0)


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
