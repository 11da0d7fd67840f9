"""Rules for the outcome with pyfim, ranked by implication index: PATH ALGORITHM CONDITIONS SUPPORT%."""

import csv
import heapq
import sys
from collections import Counter
from math import sqrt

import fim

path, algorithm, conditions, support = sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4])
with open(path, newline="") as file:
    rows = csv.reader(file)
    names = next(rows)
    known = [{} for _ in names]
    baskets = []
    for row in rows:
        basket = []
        for name, items, cell in zip(names, known, row, strict=True):
            if cell not in items:
                items[cell] = [sys.intern(f"{name}={value}") for value in cell.split(";")]
            basket += items[cell]
        baskets.append(basket)
outcomes = Counter(basket[-1] for basket in baskets)
appear = {None: "in"} | dict.fromkeys(outcomes, "out")
settings = {"supp": support, "conf": 50, "zmin": 2, "zmax": conditions + 1, "report": "ab", "mode": "o"}
rules = getattr(fim, algorithm)(baskets, target="r", appear=appear, **settings)


def index(rule):
    outcome, _, n_ab, n_a = rule
    expected = n_a * (1 - outcomes[outcome] / len(baskets))
    return (n_a - n_ab - expected) / sqrt(expected)


print(len(rules), heapq.nsmallest(100, rules, index)[:1])
