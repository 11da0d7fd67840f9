"""One run: each source read once, each kind of statement in turn, and the results put in place."""

from importlib import import_module
from pathlib import Path

from ruleql import limits, warmup
from ruleql.model import Spec
from ruleql.results.writer import Store
from ruleql.sources.catalogue import Catalogue
from ruleql.statements.context import Context
from ruleql.statements.inputs import Progress, RunInputs
from ruleql.statements.numbers import refuse_numbers_in_classes
from ruleql.statements.receipt import store_receipt

_STATEMENTS = {
    "evaluations": "evaluate",
    "crosstabs": "crosstab",
    "tables": "table",
    "rule_sets": "rules",
    "scorecards": "scorecard",
    "applications": "apply",
    "reductions": "reduce",
    "implications": "implications",
}
"""In the order in which they depend on each other: a field of `Spec`, and the module whose `run` does those.
A module is only imported if the spec has its statement."""

_WORTH_WAITING = 10_000_000
"""Bytes of input, past which a run makes sure of its target before it reads them."""


def run(spec: Spec, catalogue: Catalogue, target: Path, keeps_rows: bool, progress: Progress, began: float) -> None:
    """Writes the results to `target`. A run that fails leaves the file there as it was."""
    _warm_up(spec)
    inputs = RunInputs(spec, catalogue, progress)
    weighted = any(profile.weight_by for profile in inputs.profiles)
    store = Store(catalogue.embedded, target, weighted=weighted, keeps_rows=keeps_rows)
    try:
        if sum(opened.size or 0 for opened in catalogue.opened.values()) > _WORTH_WAITING:
            store.check_target()
        populations = list(map(inputs.population, inputs.profiles))
        if not keeps_rows:
            too_few = (population.most_objects_of(limits.SMALLEST_GROUP - 1) for population in populations)
            store.privacy = store.privacy._replace(smallest_group=max([limits.SMALLEST_GROUP - 1, *too_few]) + 1)
        refuse_numbers_in_classes(inputs)
        context = Context(inputs, store)
        for field, module in _STATEMENTS.items():
            if getattr(spec, field):
                store.flush()
                import_module(f"ruleql.statements.{module}").run(context)
        progress("Storing the results")
        if context.cards or context.firings:
            import_module("ruleql.statements.recipes").run(context)
        store_receipt(context, began, weighted)
        for opened in catalogue.opened.values():
            opened.verify_unchanged()
        store.publish()
    finally:
        store.close()
        warmup.finish()


def _warm_up(spec: Spec) -> None:
    if spec.implications or any(rules.law != "normal" for rules in spec.rule_sets.values()):
        warmup.start(lambda: import_module("scipy.special"))
