"""Scorecards beside other models: `python benchmarks/quality.py` prints each one's held-out AUC on the public tables.

Every model learns on the same random 70% of a table, with its default settings, and is judged on the rest.
"""

import sys
import warnings

import numpy as np
import pandas as pd
import real
from peers import models
from sklearn.metrics import roc_auc_score

import ruleql

SMALL, SMALL_SPLITS = 5_000, 3
"""One split of a table with fewer rows says little, so it gets several."""


def splits(rows):
    return [np.random.default_rng(seed).random(rows) < 0.7 for seed in range(SMALL_SPLITS if rows < SMALL else 1)]


def scorecard(prepared, is_learnt, concludes):
    """Its AUC and its number of rules."""
    table = pd.read_csv(prepared.path, dtype=str, keep_default_na=False)
    spec = f'source s = ""\nsource new = ""\n{prepared.scorecard("folds 0")}\napply card to new'
    with ruleql.run(spec, sources={"s": table[is_learnt], "new": table[~is_learnt].drop(columns="outcome")}) as results:
        risks = [risk for (risk,) in results.sql("SELECT risk FROM scores ORDER BY object::INTEGER").fetchall()]
        return roc_auc_score(concludes[~is_learnt], risks), len(results.sql("FROM scorecard_rules").fetchall())


def other(model, table, is_learnt, concludes):
    cells = models.encoded(model, table)
    risks = models.fitted(model, cells[is_learnt], concludes[is_learnt]).predict_proba(cells[~is_learnt])[:, 1]
    return roc_auc_score(concludes[~is_learnt], risks)


def figures(prepared, others):
    table, concludes = models.read(prepared.path, prepared.positive)
    found = []
    for is_learnt in splits(len(table)):
        auc, rules = scorecard(prepared, is_learnt, concludes)
        found.append([rules, auc, *(other(model, table, is_learnt, concludes) for model in others)])
    return np.mean(found, axis=0)


def show(name, rules, *aucs):
    print(f"| {name} | {rules:.0f} | {' | '.join(f'{auc:.3f}' for auc in aucs)} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    others, found = sys.argv[1:] or list(models.MODELS), []
    print(f"| Table | Rules | ruleql | {' | '.join(others)} |\n{'|---' * (len(others) + 3)}|")
    for name in real.ORIGINALS:
        found.append(figures(real.prepared(name), others))
        show(name, *found[-1])
    show("mean", *np.mean(found, axis=0))
