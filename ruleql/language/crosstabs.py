"""Checking `crosstab` statements."""

from collections.abc import Callable, Mapping

from ruleql.language.problems import Problems
from ruleql.language.profiles import Features
from ruleql.language.syntax import Node, Word
from ruleql.model import Crosstab, Feature


def check_crosstab(statement: Node, profiles: Mapping[str, Features | None], problems: Problems) -> Crosstab:
    name = statement.words[0]
    crosstab = Crosstab(name.name, statement.span)
    settings = problems.settings(statement.nodes, ("crossed", "every_crossed"))
    if not (features := problems.lookup(name, profiles, "profile")):
        return crosstab
    if "banners" not in settings:
        problems.add(name.span, "this crosstab has no groups to compare", "add `by FEATURE`, or several with commas")
        return crosstab
    by = _named(settings["banners"], features.splitting, problems)
    if "crossed" in settings:
        rows = _named(settings["crossed"], features.find, problems)
    else:
        excepted = settings["every_crossed"].words if "every_crossed" in settings else ()
        left_out = {name for word in excepted for name in features.matching(word)}
        rows = tuple(name for name in features.profile.starred if name not in left_out)
    is_sound = by and features.complete and (rows or "crossed" not in settings)
    if is_sound and all(row == banner for row in rows for banner in by):
        hint = "a feature is not crossed with itself; add another to `rows`, or to the profile"
        problems.add(name.span, "this crosstab has no feature left for its rows", hint)
    return crosstab._replace(rows=rows, by=by)


def _named(setting: Node, find: Callable[[Word], Feature | None], problems: Problems) -> tuple[str, ...]:
    names: list[str] = []
    for word in setting.words:
        if not (feature := find(word)):
            continue
        if feature.name in names:
            problems.add(word.span, f"{feature.name} is already in this list", "remove it here")
        names.append(feature.name)
    return tuple(names)
