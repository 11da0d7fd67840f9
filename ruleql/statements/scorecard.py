"""`scorecard`: learn it, judge it on objects that it has not seen, and store it."""

from itertools import count
from typing import NamedTuple

import numpy as np

from ruleql import conditions, limits
from ruleql.conditions import Condition
from ruleql.dataset.rows import Rows
from ruleql.dataset.sample import Sample
from ruleql.dataset.tables import DecisionTable
from ruleql.diagnostics import DataError, Diagnostic, SpecError, listing, placed_at
from ruleql.methods.measures import ratio
from ruleql.methods.scoring.quality import Scored
from ruleql.methods.sets import Array, in_parallel
from ruleql.mining.conclusions import Conclusions
from ruleql.mining.matching import count_rules
from ruleql.mining.scorecards.card import Card, scored
from ruleql.model import Scorecard
from ruleql.results.privacy import Measured
from ruleql.statements.context import Context
from ruleql.statements.giveaways import warn_of_giveaways
from ruleql.statements.validations import store_validation


def run(context: Context) -> None:
    for settings in context.spec.scorecards.values():
        context.progress(f"Learning {settings.name}")
        with placed_at(settings.span):
            _Learning(context, settings).run()


class _Tested(NamedTuple):
    scored: Scored
    segments: list[Array]
    """Each row's answer to the `by` feature, if there is one."""


class _Learning:
    def __init__(self, context: Context, settings: Scorecard) -> None:
        self.context, self.settings = context, settings
        self.table = table = context.inputs.table(settings.table)
        self.declared = context.spec.tables[settings.table]
        self.by = table.population.answers[settings.by] if settings.by else None
        self.whole, self.held_out = table.sample, None
        if settings.holdout:
            learning, held_out = table.split(table.everyone, settings.holdout)
            self.whole, self.held_out = table.decided(learning), held_out.in_memory(limits.CLUSTER_DRAW)
        self.conclusions = Conclusions.named(table.outcome, [settings.conclude or _rarer_value(table, self.whole)])
        self.conclusion = self.conclusions.conditions[0]
        self.sample = self.whole.in_memory(limits.CLUSTER_DRAW)
        self._fits_done = count(1)

    def run(self) -> None:
        context, settings = self.context, self.settings
        warn_of_giveaways(context, self.table, self.conclusions)
        self._refuse_if_one_sided()
        if self.by:
            self.sample.segment_values(self.by)
        self._fetch_columns()
        fits = in_parallel(self._fit, [None, *range(settings.folds)], self.table.population.embedded.threads)
        card = context.cards[settings.name] = next(fit for fit in fits if isinstance(fit, Card))
        self._store(card)
        if tested := [fit for fit in fits if isinstance(fit, _Tested)]:
            self._validate("folds", tested)
        if self.held_out and self.held_out.total.people:
            self._validate("holdout", [self._tested(card, self.held_out.rows([]))])

    def _fetch_columns(self) -> None:
        """Once, before the folds each take their part."""
        rows = self.sample.rows(self.table.conditions)
        rows.numbers([answers for answers in self.table.conditions if answers.feature.is_number])
        rows.draws()

    def _refuse_if_one_sided(self) -> None:
        concludes, text = self.sample.rows([]).satisfying(self.conclusion), conditions.text(self.conclusion)
        if concludes.all() or not concludes.any():
            message = f"{'every' if concludes.any() else 'no'} object to learn from has {text}"
            raise DataError(Diagnostic(message, hint="a scorecard needs objects with the conclusion and without it"))

    def _fit(self, fold: int | None) -> Card | _Tested | None:
        """The scorecard of all the objects; or, for a fold, how that of the others fares in it."""
        from ruleql.mining.scorecards.learning import learn_card

        settings, sample, rows, features = self.settings, self.sample, None, self.table.conditions
        if fold is not None:
            sample, rows = sample.fold(fold, settings.folds)
            if not (len(rows) and sample.total.people):
                return None
            if self.declared.only_useful:
                features = self.context.inputs.useful_conditions(self.declared, sample)
        card = learn_card(sample, features, self.conclusion, settings)
        self.context.progress(f"Learning {settings.name}: {next(self._fits_done)} of {settings.folds + 1} fits done")
        return card if rows is None else self._tested(card, rows)

    def _tested(self, card: Card, rows: Rows) -> _Tested:
        return _Tested(scored(card, rows), rows.codes([self.by] if self.by else []))

    def _validate(self, name: str, parts: list[_Tested]) -> None:
        by = (self.by, np.concatenate([part.segments[0] for part in parts])) if self.by else None
        found = Scored.concatenate([part.scored for part in parts])
        store_validation(self.context.store, self.settings.name, name, found, by, self.sample.independence)

    def _store(self, card: Card) -> None:
        context, settings, table, total = self.context, self.settings, self.table, self.sample.total
        context.store.add(
            "scorecards",
            self._held_out_base(),
            scorecard=settings.name,
            table_name=table.name,
            conclusion=context.conditions.quote(table.population, card.conclusion),
            n=total.weight,
            n_b=card.base_rate * total.weight,
            base_points=card.base_points,
            people=total.people,
            rules=len(card.points),
            folds=settings.folds,
            **context.conditions.holdout(table.population, settings.holdout),
            by_feature=settings.by,
            drawn_from=self.whole.total.people if self.whole.total.people > total.people else None,
            predicate=settings.holdout and table.learning_predicate(settings.holdout),
            conclusion_predicate=table.predicate(card.conclusion),
        )
        matched, both = count_rules(self.sample, card.premises, self.conclusions)
        tested, tested_both = (
            count_rules(self.held_out, card.premises, self.conclusions) if self.held_out else (None, None)
        )
        context.store.add(
            "store.scorecard_rules",
            _rate("holdout_confidence", tested_both.weight[:, 0], tested.weight) if tested and tested_both else None,
            holdout_people=tested.people if tested else None,
            scorecard=settings.name,
            position=np.arange(len(card.points)) + 1,
            premise_id=context.conditions.premises(table, card.premises, matched.people),
            points=card.points,
            n_a=matched.weight,
            n_ab=both.weight[:, 0],
            people=matched.people,
        )

    def _held_out_base(self) -> Measured | None:
        if not self.held_out:
            return None
        return _rate("holdout_base", self.held_out.where(self.conclusion).total.weight, self.held_out.total.weight)


def _rate(column: str, part: Array, whole: Array) -> Measured:
    return Measured(lambda *counts: {column: ratio(*counts)[()]}, (part, whole))


def _rarer_value(table: DecisionTable, sample: Sample) -> Condition:
    decision = table.outcome
    weights = decision.by_value(sample.masses([decision])[0].weight)
    given = np.flatnonzero(weights)
    if len(given) != 2:
        example = conditions.text(decision.condition(int(given[weights[given].argmin()])))
        message = (
            f"a scorecard foretells one thing, and {decision.name} has {listing(decision.values[at] for at in given)}"
        )
        raise SpecError(
            Diagnostic(message, hint=f"say which, as in `conclude {example}`, or list some with `in {{…}}`")
        )
    return decision.condition(int(given[weights[given].argmin()]))
