"""A recipe as JSON, in the table `store.recipes`.

Every later release must read what this one writes. So each key is named here, whatever the model calls it by then,
and a change to what one means takes a new `VERSION`.
"""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from ruleql.codes import Code
from ruleql.conditions import COMPARISONS, Among, Bound, Condition, Premise, State
from ruleql.dataset.drift import Known
from ruleql.deployment.recipe import FILE_SETTINGS, Recipe
from ruleql.diagnostics import Diagnostic, SpecError, data_error, suggestion
from ruleql.header import Header
from ruleql.methods.sets import Array
from ruleql.mining.firing import Firing
from ruleql.mining.premises import Premises
from ruleql.mining.scorecards.card import Card
from ruleql.model import BinEnd, Feature, Profile, Value
from ruleql.results.reader import StoredResults

VERSION = 2

Json = dict[str, Any]
_PLAIN_FEATURE_KEYS = (
    *("name", "columns", "options", "pattern", "ticked", "is_set", "separator", "otherwise", "adds_other", "is_number"),
    *("reads", "in_percent", "ordered", "exact", "missing", "unknown", "empty", "decimal", "stands_for"),
)


def as_json(recipe: Recipe) -> str:
    rules = recipe.rules
    whole = {
        "profile": _profile_json(recipe.profile),
        "header": {"names": recipe.header.names, "lists": sorted(recipe.header.lists)},
        "settings": recipe.settings,
        "known": {name: {"values": known.values, "limits": known.limits} for name, known in recipe.known.items()},
        "decimal_marks": recipe.decimal_marks,
        "conditions": _conditions_json(rules.premises.conditions),
        "premises": rules.premises.numbers.tolist(),
        "admit_unknown": rules.premises.admit_unknown,
    }
    whole |= {"scorecard": _card_json(rules)} if isinstance(rules, Card) else {"rule_set": _firing_json(rules)}
    return json.dumps(whole, separators=(",", ":"), allow_nan=False)


def stored_recipe(results: StoredResults, name: str) -> Recipe:
    """That of a scorecard or rule set, or an error that says why the results have none."""
    query = "SELECT scorecard AS name FROM scorecards UNION SELECT rule_set FROM rule_sets ORDER BY ALL"
    names = [record["name"] for record in results.records(query)]
    if name not in names:
        hint = suggestion(name, names) or "add a `scorecard` or `rules` statement to the spec, and run it again"
        raise SpecError(Diagnostic(f"{results.path} has no scorecard or rule set named {name}", hint=hint))
    if not results.records("FROM store.contents WHERE (schema_name, table_name) = ('store', 'recipes')"):
        message = f"{results.path} is from an earlier ruleql, which did not store how {name} reads new data"
        raise data_error(message, "run the spec again")
    found = results.records("SELECT version, recipe FROM store.recipes WHERE name = ?", name)
    if found and found[0]["recipe"] is None:
        message = f"{results.path} was made with --no-rows, which leaves out how {name} reads new data"
        raise data_error(message, "run the spec without --no-rows; a query from `ruleql export` can then be handed on")
    if found and found[0]["version"] > VERSION:
        raise data_error(f"{name} in {results.path} was stored by a later ruleql", "upgrade ruleql")
    try:
        return _recipe(name, json.loads(found[0]["recipe"]))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise data_error(f"ruleql's own tables in {results.path} have been changed", "run the spec again") from None


def _recipe(name: str, whole: Json) -> Recipe:
    numbers = np.array(whole["premises"], np.int64) if whole["premises"] else np.zeros((0, 0), np.int64)
    premises = Premises(list(_conditions(whole["conditions"])), numbers, whole["admit_unknown"])
    return Recipe(
        name,
        _card(whole["scorecard"], premises) if "scorecard" in whole else _firing(whole["rule_set"], premises),
        _profile(whole["profile"]),
        Header(tuple(whole["header"]["names"]), frozenset(whole["header"]["lists"])),
        {key: _frozen(value) for key, value in whole["settings"].items() if key in FILE_SETTINGS},
        {name: Known(tuple(known["values"]), _frozen(known["limits"])) for name, known in whole["known"].items()},
        whole["decimal_marks"],
    )


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _card_json(card: Card) -> Json:
    return {
        "conclusion": _conditions_json([card.conclusion]),
        "points": card.points.tolist(),
        "base_points": int(card.base_points),
        "base_rate": float(card.base_rate),
    }


def _card(stored: Json, premises: Premises) -> Card:
    [conclusion], points = _conditions(stored["conclusion"]), np.array(stored["points"], np.int64)
    return Card(conclusion, premises, points, int(stored["base_points"]), stored["base_rate"])


def _firing_json(firing: Firing) -> Json:
    def with_nulls(numbers: Array) -> Any:
        return np.where(np.isnan(numbers), np.array(None), numbers).tolist()

    return {
        "conclusions": _conditions_json(firing.conclusions),
        "conclusion_of": firing.conclusion_of.tolist(),
        "queues": firing.queues.tolist(),
        "confidence": with_nulls(firing.confidence),
        "ranks": with_nulls(firing.ranks),
        "positions": with_nulls(firing.positions),
        "keeps_one": firing.keeps_one,
    }


def _firing(stored: Json, premises: Premises) -> Firing:
    return Firing(
        premises,
        list(_conditions(stored["conclusions"])),
        np.array(stored["conclusion_of"], np.int64),
        np.array(stored["queues"], np.int64),
        np.array(stored["confidence"], float),
        np.array(stored["ranks"], float),
        np.array(stored["positions"], float),
        stored["keeps_one"],
    )


def _profile_json(profile: Profile) -> Json:
    return {
        "name": profile.name,
        "features": list(map(_feature_json, profile.features.values())),
        "filters": list(map(_feature_json, profile.filters.values())),
        "key": profile.key,
        "grouped": profile.grouped,
        "where": _conditions_json(profile.where),
        "count_by": profile.count_by and _feature_json(profile.count_by),
        "weight_by": profile.weight_by and _feature_json(profile.weight_by),
    }


def _profile(stored: Json) -> Profile:
    return Profile(
        name=stored["name"],
        source="",
        span=None,
        features={feature.name: feature for feature in map(_feature, stored["features"])},
        filters={feature.name: feature for feature in map(_feature, stored["filters"])},
        key=tuple(map(int, stored["key"])),
        grouped=stored["grouped"],
        where=_conditions(stored["where"]),
        count_by=stored["count_by"] and _feature(stored["count_by"]),
        weight_by=stored["weight_by"] and _feature(stored["weight_by"]),
    )


def _feature_json(feature: Feature) -> Json:
    return {key: getattr(feature, key) for key in _PLAIN_FEATURE_KEYS} | {
        "domain": feature.domain and [(value.name, value.spellings) for value in feature.domain],
        "bounds": feature.bounds and [(end.number, end.inclusive) for end in feature.bounds],
        "when": _conditions_json(feature.when),
        "is_ranking": feature.is_ranking,
        "typed": feature.typed,
        "headers": feature.headers,
        "codes": [(code.code, code.label, code.cell) for code in feature.codes if code.label],
    }


def _feature(stored: Json) -> Feature:
    domain, bounds = _frozen(stored["domain"]), _frozen(stored["bounds"])
    return Feature(
        **{key: _frozen(stored[key]) for key in _PLAIN_FEATURE_KEYS},
        question=stored["name"],
        domain=domain and tuple(Value(name, spellings) for name, spellings in domain),
        bounds=bounds and tuple(BinEnd(float(number), inclusive) for number, inclusive in bounds),
        when=_conditions(stored["when"]),
        typed=tuple(stored.get("typed", ())),
        headers=tuple(stored.get("headers", ())),
        is_ranking=stored.get("is_ranking", False),
        codes=tuple(Code(*code) for code in stored.get("codes", ())),
    )


def _conditions_json(conditions: Iterable[Condition]) -> list[list[str]]:
    """Each as its feature, its operator and its values."""
    return [[condition.feature, condition.operator, *condition.values] for condition in conditions]


def _conditions(stored: Iterable[list[str]]) -> Premise:
    return tuple(_condition(feature, operator, tuple(values)) for feature, operator, *values in stored)


def _condition(feature: str, operator: str, values: tuple[str, ...]) -> Condition:
    if operator.startswith("is "):
        return State(feature, operator.removeprefix("is "))
    if operator in COMPARISONS:
        return Bound(feature, operator, values[0])
    if operator in ("!=", "lacks"):
        return Among(feature, values, operator == "lacks", "none")
    return Among(feature, values, operator.startswith("has"), "all" if operator == "has all" else "any")
