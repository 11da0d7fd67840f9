"""A recipe at work on a file or a data frame."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import duckdb
import numpy as np

from ruleql import conditions
from ruleql.dataset.population import Population
from ruleql.dataset.queried import everyone
from ruleql.dataset.rows import Rows
from ruleql.deployment.objects import checked_rows
from ruleql.deployment.outcomes import prediction_columns, score_columns
from ruleql.deployment.recipe import Recipe
from ruleql.diagnostics import DataError, Diagnostic, SpecError, listing
from ruleql.duck import Array, connect, holding
from ruleql.language.applying import lacking_columns, lacking_key, moved_application
from ruleql.language.columns import Binder
from ruleql.language.problems import Problems
from ruleql.mining.firing import Firing, fire
from ruleql.mining.scorecards.card import Card, RankedList, ranked_list
from ruleql.model import Application
from ruleql.origins import File, Frame, Source
from ruleql.sources.catalogue import Catalogue
from ruleql.sources.opened import Remark
from ruleql.sql.dialects import DUCKDB


class Applied(NamedTuple):
    """The scores or decisions of the new objects, and what to say beside them."""

    table: duckdb.DuckDBPyRelation
    """In a connection of its own, which lasts as long as it does."""
    receipt: list[Remark]
    cautions: list[str]
    """What a run's receipt has no line for."""


def apply_recipe(recipe: Recipe, origin: File | Frame, top: int | Fraction | None, catalogue: Catalogue) -> Applied:
    """Reads new objects as the recipe's were read. `top` marks so many people, or a share of them."""
    rules = recipe.rules
    if top is not None and not isinstance(rules, Card):
        message = f"rules such as {recipe.name} do not rank objects"
        raise SpecError(Diagnostic(message, hint="leave out --top; for a ranked list, use a scorecard"))
    application = _bound(recipe, origin, catalogue)
    profile = application.profile
    opened = catalogue.opened[profile.source]
    relation = catalogue.relation(profile.source, sorted(set(profile.columns())))
    population = Population(profile, relation, opened.location, catalogue.embedded, is_reused=True)
    rows = checked_rows(everyone(population), recipe.known)
    cautions = list(_differences(recipe, application))
    if isinstance(rules, Card):
        ranked = ranked_list(rules, rows, top)
        table = _scores(rules, ranked, rows)
        cautions += _ties_at_edge(ranked)
    else:
        table = _decisions(rules, rows)
    opened.verify_unchanged()
    return Applied(table, [*opened.remarks, *population.remarks], cautions)


def _bound(recipe: Recipe, origin: File | Frame, catalogue: Catalogue) -> Application:
    """The recipe's profile over the columns of the new data."""
    source = Source("data", origin)
    if isinstance(origin, File):
        source = source._replace(name=origin.path.name, **recipe.settings)  # type: ignore[arg-type]
    catalogue.declare(source, [recipe.header.names[column] for column in recipe.profile.columns()])
    old, new = Binder(source, recipe.header, Problems()), Binder(source, catalogue.header(source.name), Problems())
    application = moved_application(recipe.name, "", recipe.profile, old, new, None)
    if mistake := lacking_columns(application, recipe.rules.premises.conditions) or lacking_key(application):
        hint = f"{mistake.hint}\n  its columns are {listing(new.names)}"
        if recipe.settings and isinstance(origin, File):
            hint += f"\n  it was read with the {listing(recipe.settings)} of the data that {recipe.name} was learnt on"
        raise DataError(mistake._replace(hint=hint))
    return application


def _differences(recipe: Recipe, application: Application) -> Iterator[str]:
    learnt, applied = recipe.profile, application.profile
    if learnt.key and not applied.key:
        key = listing(recipe.header.names[column] for column in learnt.key)
        yield f"{applied.source} lacks the key {key}, so an object is the number of its row."
    for test in learnt.where:
        if test not in applied.where:
            yield f"{applied.source} has no column for `where {conditions.text(test)}`, so that leaves no row out."
    if not len(recipe.rules.premises.numbers):
        yield f"{recipe.name} has no rule to apply, so it says the same of every object."


def _ties_at_edge(ranked: RankedList) -> Iterator[str]:
    if ranked.selected is None or not ranked.selected.any():
        return
    points = ranked.points[ranked.selected][-1]
    is_tied = ranked.points == points
    tied, listed = is_tied.sum(), ranked.selected[is_tied].sum()
    if listed < tied:
        yield f"{tied:,} objects tie at {points} points, where the list ends; it has {listed:,} of them, drawn by lot."


def _scores(card: Card, ranked: RankedList, rows: Rows) -> duckdb.DuckDBPyRelation:
    columns, reasons = score_columns(ranked, rows), ["NULL"]
    for at, points in enumerate(card.points.tolist()):
        premise = " and ".join(map(conditions.text, card.premises.premise(at)))
        columns[f"holds_{at}"] = ranked.reasons[:, at] > 0
        reasons.append(f"CASE WHEN holds_{at} THEN {DUCKDB.literal(f'{premise} ({points:+})')} END")
    if ranked.selected is not None:
        columns = {name: cells[np.flatnonzero(ranked.selected)] for name, cells in columns.items()}
    return _table(columns, f"points, risk, rank, nullif(concat_ws('; ', {', '.join(reasons)}), '') AS reasons")


def _decisions(firing: Firing, rows: Rows) -> duckdb.DuckDBPyRelation:
    return _table(prediction_columns(firing, fire(firing, rows), rows), "decision::VARCHAR AS decision, confidence")


def _table(arrays: dict[str, Array], columns: str) -> duckdb.DuckDBPyRelation:
    connection = connect(pandas_analyze_sample=0, temp_directory="")
    with holding(connection, {"found": arrays}):
        connection.execute(f"CREATE TABLE applied AS SELECT object::VARCHAR AS object, {columns} FROM found")
    return connection.sql("FROM applied")
