"""The whole query: what its reader must know, the cleaning, and the rules."""

from collections.abc import Iterator

import numpy as np

from ruleql import __version__, conditions, limits
from ruleql.deployment.export.cleaning import Cleaning
from ruleql.deployment.export.engines import ENGINES
from ruleql.deployment.export.steps import Steps, comment
from ruleql.deployment.recipe import Recipe
from ruleql.diagnostics import Diagnostic, SpecError, limit_error, listing, suggestion
from ruleql.methods.sets import Array
from ruleql.mining.firing import Firing, preferences
from ruleql.mining.scorecards.card import Card

_LINE = "\n            "
_MOST_ARGUMENTS = 90


def exported(recipe: Recipe, to: str, table: str) -> str:
    """One query for the engine `to`, which applies the recipe to the raw rows of `table`."""
    if to not in ENGINES:
        raise SpecError(Diagnostic(f"there is no export to {to}", hint=suggestion(to, ENGINES)))
    if not all(table.split(".")) or not table.isprintable():
        raise SpecError(Diagnostic(f"{table!r} is not the name of a table", hint="write it as in registry.intake"))
    rules = recipe.rules
    if (size := len(rules.premises.numbers)) > limits.EXPORTED_RULES:
        message = f"{recipe.name} has {size:,} rules that fire, and a query takes {limits.EXPORTED_RULES:,}"
        raise limit_error(message, "keep fewer with `best`, or use `ruleql apply`")
    steps = Steps(ENGINES[to], table)
    cleaning = Cleaning(steps, recipe)
    ending = _scores(cleaning, rules) if isinstance(rules, Card) else _decisions(cleaning, rules)
    cautions = (comment(caution, "-- * ", "--   ") for caution in _cautions(cleaning))
    return "\n".join([comment(_summary(recipe, steps.engine.title, table)), *cautions, steps.text(), ending, ""])


def _summary(recipe: Recipe, engine: str, table: str) -> str:
    rules, made = recipe.rules, f"as a query for {engine}, made by ruleql {__version__}. It only reads {table}"
    if isinstance(rules, Card):
        gives = f"each object's points, and its risk of {conditions.text(rules.conclusion)}"
        return f"The scorecard {recipe.name} {made}, and gives {gives}. Ten points double the odds."
    rows = "one row" if rules.keeps_one else "a row for each of its decisions"
    return f"The rules {recipe.name} {made}, and gives each object {rows}, with NULL where no rule fires."


def _cautions(cleaning: Cleaning) -> Iterator[str]:
    """Where the query cannot do as `ruleql apply` does."""
    recipe, engine, features = cleaning.recipe, cleaning.engine, cleaning.features.values()
    profile = recipe.profile
    yield (
        "It checks nothing. Where `ruleql apply` would stop at a cell, such as a word among numbers or an answer "
        "outside a declared list, that cell is missing here. Repeated keys and mostly new answers go unnoticed."
    )
    yield from engine.cautions
    for column, name in cleaning.columns_read.items():
        if name != recipe.header.names[column]:
            yield f"Column {column + 1} of the source repeated an earlier one's name. The table must call it: {name}"
    if any(len(name.encode()) > engine.longest_name for name in cleaning.columns_read.values()):
        yield (
            f"{engine.title} cuts a name at {engine.longest_name} bytes, and some columns here have longer ones. "
            "Where those begin alike, give them short names, in the table and in the first step."
        )
    if not profile.key:
        yield "The profile has no key, so an object is the number of its row, in whatever order the database reads."
    if guessed := [f.items for f in features if f.items.reads_numbers and not f.feature.decimal]:
        commas = [items.feature.label for items in guessed if items.mark == ","]
        exception = f", except in {listing(commas, len(commas))}" if commas else ""
        yield f"In a number that can be read in two ways, such as 1,234, the decimal mark is the point{exception}."
    if boxed := [f.feature.name for f in features if f.feature.options is not None]:
        yield f"It reads the tick boxes that {listing(boxed)} had when the rules were learnt, and none added since."
    if lists := [f.feature.name for f in features if f.feature.columns[0] in recipe.header.lists]:
        kind = "arrays here too" if engine.has_lists else f"text such as a;b, since {engine.title} has no arrays"
        yield f"The cells of {listing(lists)} were lists, and must be {kind}."
    if weights := [feature.name for feature in (profile.count_by, profile.weight_by) if feature]:
        yield f"It does not read {listing(weights)}, and so keeps the rows in which that is 0."


def _scores(cleaning: Cleaning, card: Card) -> str:
    steps, terms = cleaning.steps, [str(card.base_points)]
    for at, points in enumerate(card.points.tolist()):
        terms.append(f"+ CASE WHEN {cleaning.test(card.premises.premise(at))} THEN {points} ELSE 0 END")
    query = f"SELECT\n        object,\n        {_LINE.join(terms)} AS points\n    FROM {steps.last}"
    scored = steps.define("scored", "The base points, and those of each rule that holds.", query)
    risk = steps.engine.risk("points")
    why = comment("risk = 1 / (1 + 2^(-points / 10))")
    return f"{why}\nSELECT object, points, {risk} AS risk\nFROM {scored}\nORDER BY points DESC, object"


def _decisions(cleaning: Cleaning, firing: Firing) -> str:
    steps, engine = cleaning.steps, cleaning.engine
    if not len(firing.confidence):
        nulls = f"CAST(NULL AS {engine.text_type}) AS decision, CAST(NULL AS {engine.double_type}) AS confidence"
        return f"{comment('There is no rule to fire.')}\nSELECT object, {nulls}\nFROM {steps.last}"
    numbers = preferences(firing) + 1
    queues = {
        f"first_{place}": _first_match(cleaning, firing, np.flatnonzero(firing.queues == queue).tolist(), numbers)
        for place, queue in enumerate(np.unique(firing.queues).tolist(), 1)
    }
    columns = "".join(f",\n        {sql} AS {name}" for name, sql in queues.items())
    why = "The first rule of each list that the object satisfies. A rule of a lower number is more confident."
    fired = steps.define("fired", why, f"SELECT\n        object{columns}\n    FROM {steps.last}")
    decisions = [engine.literal(conditions.decision_text(conclusion)) for conclusion in firing.conclusions]
    listed = sorted(zip(numbers.tolist(), firing.conclusion_of.tolist(), firing.confidence.tolist(), strict=True))
    rows = ",\n        ".join(f"({n}, {decisions[at]}, {_double(confidence)})" for n, at, confidence in listed)
    rules = steps.define("rules", "What each rule concludes.", f"VALUES\n        {rows}", " (n, decision, confidence)")
    chosen = f"= {_least(engine.least, [*queues])}" if firing.keeps_one else f"IN ({', '.join(queues)})"
    return (
        f"SELECT object, decision, CAST(confidence AS {engine.double_type}) AS confidence\n"
        f"FROM {fired} LEFT JOIN {rules} ON n {chosen}\nORDER BY object, n"
    )


def _first_match(cleaning: Cleaning, firing: Firing, rules: list[int], numbers: Array) -> str:
    """Past the last rule's number where none holds, since SQLite's least of some is null if any is."""
    premises = firing.premises
    lines = (f"WHEN {cleaning.test(premises.premise(at), premises.admit_unknown)} THEN {numbers[at]}" for at in rules)
    return _LINE.join(["CASE", *lines, f"ELSE {len(numbers) + 1}"]) + "\n        END"


def _least(function: str, columns: list[str]) -> str:
    if len(columns) > _MOST_ARGUMENTS:
        return _least(function, [_least(function, columns[:_MOST_ARGUMENTS]), *columns[_MOST_ARGUMENTS:]])
    return f"{function}({', '.join(columns)})" if len(columns) > 1 else columns[0]


def _double(number: float) -> str:
    text = repr(number)
    return text if "e" in text else f"{text}e0"
