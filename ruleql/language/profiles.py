"""Checking `profile` statements, and the profile that a `table` of a source implies."""

from collections.abc import Iterable, Mapping
from functools import partial
from graphlib import CycleError, TopologicalSorter

from ruleql.codes import named_by
from ruleql.conditions import COMPARISONS
from ruleql.diagnostics import Span, listing, suggestion
from ruleql.header import Columns
from ruleql.language.columns import Binder
from ruleql.language.features import Domain, check_feature, column_feature
from ruleql.language.labels import needs_codes, reading_codes, refuse_unclear_numbers, values_named
from ruleql.language.premises import SET_OPERATORS, check_premise, operator_of
from ruleql.language.problems import Problems
from ruleql.language.stacking import StackBinder
from ruleql.language.syntax import Node, Word
from ruleql.model import Feature, Profile
from ruleql.text import NUMBER, fold, unique_names

_FEATURES = ("mandatory", "optional")


class Features:
    """A profile's features by name, which matches as a column's name does."""

    def __init__(self, profile: Profile, complete: bool, problems: Problems, is_implied: bool = False) -> None:
        self.profile = profile
        self.is_implied = is_implied
        """True for a table straight from a source, whose exceptions never became features."""
        self.complete = complete
        self._by_fold = {fold(name): feature for name, feature in profile.features.items()}
        self._problems = problems

    def get(self, word: Word) -> Feature | None:
        return self._by_fold.get(fold(word.text))

    def find(self, word: Word) -> Feature | None:
        """As `get`, but to find none is a mistake, provided that all features are known."""
        if not (feature := self.get(word)) and self.complete:
            message = f"{self.profile.name} has no feature named {word.name}"
            self._problems.undefined(word, message, suggestion(word.name, self.profile.features))
        return feature

    def matching(self, word: Word) -> list[str]:
        """The names of the features that a name or a pattern picks."""
        names = list(self.profile.features)
        found = [names[at] for at in Columns(names).find(word.text)]
        if not found and "*" in word.text and self.complete:
            message = f"no feature of {self.profile.name} fits {word.name}"
            self._problems.undefined(word, message, f"a pattern matches feature names, which are {listing(names)}")
        elif not found:
            self.find(word)
        return found

    def splitting(self, word: Word) -> Feature | None:
        """The feature of a `by`."""
        if (feature := self.find(word)) and feature.is_number:
            hint = "add a second feature from its column, with `bins`, and split by that"
            self._problems.add(word.span, f"{feature.name} is a number, and `by` needs groups", hint)
        return feature


def check_profile(statement: Node, binder: Binder, domains: Mapping[str, Domain], problems: Problems) -> Features:
    once = (node for node in statement.nodes if node.kind not in (*_FEATURES, "ignore", "where"))
    settings = problems.settings(once, ("key", "group_by"))
    key_node = settings.get("key") or settings.get("group_by")
    key = tuple(map(binder.one, key_node.words)) if key_node else ()
    count_by, weight_by = (
        reading_codes(column_feature(node.words[0].name, binder.one(node.words[0]), node.words[0], binder))
        if node
        else None
        for node in (settings.get("count_by"), settings.get("weight_by"))
    )
    cluster_by = binder.one(settings["cluster_by"].words[0]) if "cluster_by" in settings else None
    reserved = {*key, *(feature.columns[0] for feature in (count_by, weight_by) if feature)}
    reserved.update(() if cluster_by is None else (cluster_by,))
    reserved.update(at for node in statement.each("ignore") for word in node.words for at in binder.all(word))

    features = {"source": binder.source_feature(statement.words[1].span)} if isinstance(binder, StackBinder) else {}
    taken, gained = set(features), len(features)
    for node in statement.each(*_FEATURES):
        feature = check_feature(node, binder, domains, reserved, problems)
        if fold(feature.name) in taken or not feature.name:
            message = f"there is already a feature named {feature.name}" if feature.name else "a blank name"
            problems.add(node.words[0].span, message, "give each feature a name of its own")
        taken.add(fold(feature.name))
        features[feature.name] = feature
    if star := settings.get("every_column"):
        used = reserved.union(*(feature.columns for feature in features.values()))
        features |= _every_column(binder, used, features, star.span)
    complete = binder.known or not star
    if complete and len(features) == gained:
        problems.add(statement.words[0].span, "this profile has no features", "add `optional NAME` or `optional *`")

    name, grouped = statement.words[0].name, "group_by" in settings
    profile = Profile(name, binder.source.name, statement.span, features, {}, key, grouped)
    profile = profile._replace(count_by=count_by, weight_by=weight_by, cluster_by=cluster_by)
    profile = profile._replace(called=_nouns(settings.get("called"), problems))
    profile = _with_premises(profile, statement, binder, problems)
    if isinstance(binder, StackBinder):
        profile = binder.asked_where_present(profile, statement.words[0].span)
    return Features(profile, complete, problems)


def _nouns(called: Node | None, problems: Problems) -> tuple[str, str] | None:
    """One word serves for both, as in Vietnamese."""
    if not called:
        return None
    for word in called.words:
        if not word.name:
            problems.add(word.span, "a blank name", "write it as in `called student, students`")
    return called.words[0].name, called.words[-1].name


def _every_column(binder: Binder, used: set[int], taken: Iterable[str], span: Span) -> dict[str, Feature]:
    used = used.union(*(boxes for position, boxes in binder.header.sets if position in used))
    positions = [
        position for position in range(len(binder.names)) if position not in used and position not in binder.spare
    ]
    names = unique_names((binder.names[position] for position in positions), taken)
    return {
        name: column_feature(name, position, Word(name, span), binder)
        for name, position in zip(names, positions, strict=True)
    }


def _with_premises(profile: Profile, statement: Node, binder: Binder, problems: Problems) -> Profile:
    find = partial(_feature_or_filter, Features(profile, True, problems), binder)
    for node in statement.each(*_FEATURES):
        for when in node.each("when"):
            feature = profile.features[node.words[0].name]
            profile.features[feature.name] = feature._replace(when=check_premise(when.nodes, find, problems))
    asked_after = {name: [test.feature for test in f.when] for name, f in profile.features.items() if f.when}
    try:
        TopologicalSorter(asked_after).prepare()
    except CycleError as error:
        circle = error.args[1]
        message = f"who was asked {circle[0]} depends on itself: {' → '.join(circle)}"
        problems.add(profile.features[circle[0]].span or statement.span, message, "remove one `when`")
    conditions = (condition for node in statement.each("where") for condition in node.nodes)
    return profile._replace(where=check_premise(conditions, find, problems))


def _feature_or_filter(features: Features, binder: Binder, condition: Node) -> Feature | None:
    """A `where` or `when` may also test a column that is no feature."""
    word, operator = condition.words[0], operator_of(condition)
    filters = features.profile.filters
    is_number = operator in COMPARISONS and bool(NUMBER.fullmatch(condition.texts[2]))
    feature = features.get(word)
    if not (feature or binder.columns.find(word.text)):
        return features.find(word) if binder.known else None
    is_declared = feature is not None
    feature = feature or filters.get(word.name) or column_feature(word.name, binder.one(word), word, binder)
    if operator in COMPARISONS and _compares_numbers(feature, condition.texts[2]):
        name = unique_names([f"{feature.name}_number"], features.profile.features)[0]
        cell = feature._replace(name=name, domain=None, bounds=None, ordered=False, when=())
        refuse_unclear_numbers(cell, condition.span, binder.problems)
        return filters.setdefault(name, reading_codes(cell._replace(is_number=True, stands_for=feature.name)))
    if is_declared:
        return feature
    if operator in SET_OPERATORS:
        feature = feature._replace(is_set=True, separator=";")
    filters[word.name] = feature._replace(ordered=feature.ordered or is_number)
    return filters[word.name]


def _compares_numbers(feature: Feature, limit: str) -> bool:
    """Whether a limit is for the number in the cell or its code, and not for its bin or its label."""
    if feature.is_set or feature.is_number or any(fold(limit) == fold(value.name) for value in feature.domain or ()):
        return False
    is_number = bool(NUMBER.fullmatch(limit) or named_by(limit, feature.codes))
    if feature.bounds is not None:
        return is_number
    is_step = feature.domain and feature.ordered and values_named(limit, feature)
    return is_number and needs_codes(feature) and not is_step


def table_profile(statement: Node, binder: Binder, problems: Problems) -> Features:
    """The profile of a table that is read straight from a source."""
    key = tuple(binder.one(word) for node in statement.each("key") for word in node.words)
    named = [word for node in statement.each("conditions", "decision") for word in node.words]
    features: dict[str, Feature] = {}
    for word in named:
        if fold(word.text) not in map(fold, features):
            features[word.name] = column_feature(word.name, binder.one(word), word, binder)
    for star in statement.each("every_condition", "useful_conditions"):
        used = set(key).union(*(feature.columns for feature in features.values()), *map(binder.all, star.words))
        features |= _every_column(binder, used, features, star.span)
    decisions = {fold(node.texts[0]) for node in statement.each("decision")}
    # A decision is split like a set, so that a cell with two values is noticed and refused.
    features = {name: f._replace(is_set=fold(name) not in decisions, separator=";") for name, f in features.items()}
    profile = Profile(statement.words[0].name, binder.source.name, statement.span, features, {}, key)
    return Features(profile, binder.known, problems, is_implied=True)
