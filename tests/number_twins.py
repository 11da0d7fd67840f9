"""Quantiles and cuts as docs/method.md defines them, in exact arithmetic and sharing no code with ruleql.

Answers are (number, weight) pairs, and a number is a Fraction.
"""

from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import accumulate, pairwise
from math import ceil, sqrt


def text(number):
    with localcontext(prec=100):
        return f"{Decimal(number.numerator) / number.denominator:f}"


def answers(cells, rows, among=None):
    among = range(len(cells)) if among is None else among
    return [(cells[x], rows[x].times * rows[x].weight) for x in among if isinstance(cells[x], Fraction)]


def distinct(answers):
    return sorted({number for number, _ in answers})


def quantile(answers, share):
    numbers, weights = zip(*sorted(answers), strict=True)
    least = share * sum(weights)
    return next(number for number, up_to in zip(numbers, accumulate(weights), strict=True) if up_to >= least)


def mean(answers):
    return sum(number * weight for number, weight in answers) / sum(weight for _, weight in answers)


def summary(answers):
    """By their names in the results."""
    centre = mean(answers)
    shares = {"minimum": 0, "q1": 1, "median": 2, "q3": 3, "maximum": 4}
    quantiles = {name: float(quantile(answers, Fraction(quarters, 4))) for name, quarters in shares.items()}
    variance = mean([((number - centre) ** 2, weight) for number, weight in answers])
    return {"mean": float(centre), "sd": sqrt(variance), **quantiles}


def roundest(low, aim, high):
    """From `low` up to, and without, `high`."""
    unit = Fraction(10) ** 40
    while not (steps := range(ceil(low / unit), ceil(high / unit))):
        unit /= 10
    return min((step * unit for step in steps), key=lambda multiple: (abs(multiple - aim), multiple))


def cut_at(answers, share, k=19):
    values, h = distinct(answers), Fraction(1, 2 * k + 2)
    low, upper_quantile = min(quantile(answers, share - h), values[-2]), quantile(answers, share + h)
    high = min((value for value in values if value > upper_quantile), default=values[-1])
    return roundest(low, quantile(answers, share), high)


def cuts(answers, k=19):
    values = distinct(answers)
    if len(values) <= k + 1:
        return [roundest(value, value, following) for value, following in pairwise(values)]
    by_split = {}
    for cut in (cut_at(answers, Fraction(i, k + 1), k) for i in range(1, k + 1)):
        by_split.setdefault(sum(value <= cut for value in values), cut)
    return sorted(by_split.values())


def ends(answers):
    """Each as its operator and its cut."""
    if len(distinct(answers)) < 2:
        return []
    return [("<=", cut_at(answers, Fraction(1, 4))), (">", cut_at(answers, Fraction(3, 4)))]
