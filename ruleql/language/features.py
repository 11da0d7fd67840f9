"""Checking a feature's clauses, and the domains and thresholds that they name."""

from collections.abc import Collection, Mapping
from fractions import Fraction

from ruleql.codes import Codes
from ruleql.diagnostics import suggestion
from ruleql.language.columns import Binder
from ruleql.language.labels import refuse_clashes, refuse_unclear_numbers, shown_by_label, with_labels
from ruleql.language.problems import Problems, is_percent
from ruleql.language.syntax import Node, Word
from ruleql.model import BinEnd, Feature, Rare, Theta, Value
from ruleql.text import fold, shared_start, spelling, tidy

Domain = tuple[Value, ...]
THETA = ("theta", "theta_fit")
FROM = ("from", "from_column", "from_columns", "from_range")


def column_feature(name: str, position: int, word: Word, binder: Binder) -> Feature:
    """The feature that a column is when the spec says nothing more about it."""
    return with_labels(_plain(name, position, word, binder), binder.codes([position]))


def _plain(name: str, position: int, word: Word, binder: Binder) -> Feature:
    source, is_set = binder.source, position in binder.lists
    return Feature(
        name,
        (position,),
        binder.question(position),
        word.span,
        is_set=is_set,
        separator=";" if is_set else None,
        missing=source.missing,
        unknown=source.unknown,
        decimal=source.decimal,
    )


def check_feature(
    node: Node, binder: Binder, domains: Mapping[str, Domain], reserved: Collection[int], problems: Problems
) -> Feature:
    """All but the `when` clause, which needs the other features."""
    clauses = problems.settings(node.nodes, FROM, THETA, ("in", "bins", "number"), ("set", "first"))
    feature = _bound(node.words[0], clauses, binder, reserved)._replace(
        mandatory=node.kind == "mandatory",
        ordered=("ordered" in clauses or "bins" in clauses) and "number" not in clauses,
        is_number="number" in clauses,
        graded="graded" in clauses,
        exact="exact" in clauses,
        theta=check_theta(clauses, problems),
        rare=check_rare(clauses, problems),
    )
    markers = {kind: clauses[kind].texts if kind in clauses else () for kind in ("missing", "unknown", "empty")}
    feature = feature._replace(
        missing=feature.missing + markers["missing"],
        unknown=feature.unknown + markers["unknown"],
        empty=markers["empty"],
    )
    if clause := clauses.get("question"):
        feature = feature._replace(question=tidy(clause.texts[0]) or feature.question)
    if clause := clauses.get("set") or clauses.get("first"):
        is_ranking, separator = clause.kind == "first", clause.texts[0] if clause.words else ";"
        feature = feature._replace(is_set=not is_ranking, is_ranking=is_ranking, separator=separator)
        if is_ranking and (feature.is_number or feature.options is not None):
            hint = "remove `number`" if feature.is_number else "name the column of the first choice with `from`"
            problems.add(clause.span, "`first` takes the first option of a ranking in one cell", hint)
        if not feature.separator:
            problems.add(clause.span, "a set cannot be split at nothing", 'for example: set split ","')
    if clause := clauses.get("ticked"):
        feature = feature._replace(ticked=clause.texts)
        if feature.options is None:
            problems.add(clause.span, "`ticked` is for a set with one column an option", "add `from columns`")
    if clause := clauses.get("typed"):
        feature = feature._replace(typed=tuple(map(fold, clause.texts)))
        _check_typed(clause, feature, problems)
    if "empty" in clauses and not feature.is_set:
        problems.add(clauses["empty"].span, "only a set can be empty", "add `set`, or write `missing {…}`")
    if feature.is_number and feature.is_set:
        problems.add(
            clauses["number"].span, "a set cannot be a number", "use `bins`, which puts each item into a range"
        )
    if feature.graded and feature.kind not in ("number", "scale"):
        hint = "remove `graded`" if feature.is_set else "add `number`, or `in {…} ordered` with its steps"
        problems.add(clauses["graded"].span, f"only a number or a scale can be graded, not a {feature.kind}", hint)
    if clause := clauses.get("reads"):
        feature = feature._replace(reads=_readings(clause, feature, problems))
        if not (feature.is_number or "bins" in clauses):
            problems.add(clause.span, "`reads` turns words into numbers", "add `number` or `bins`")
    if "bins" in clauses:
        feature = _binned(feature, clauses["bins"], problems)
    if clause := clauses.get("in"):
        domain = (
            problems.lookup(clause.words[0], domains, "domain")
            if clause.words
            else check_domain(clause.nodes[0], problems)
        )
        feature = feature._replace(domain=domain, exact=feature.exact or _differ_in_case(domain or ()))
    feature = _labelled(feature, binder.codes(feature.columns), node.words[0], problems)
    if clause := clauses.get("otherwise"):
        if "in" not in clauses:
            problems.add(clause.span, "`otherwise` needs a list of the expected values", "add `in {…}`")
        feature = _with_otherwise(feature, problems.choice(clause.words[0], ("other", "missing"), "fallback"))
    return feature


def _check_typed(clause: Node, feature: Feature, problems: Problems) -> None:
    if feature.options is None:
        problems.add(clause.span, "`typed` is for a set with one column an option", "add `from columns`")
    for word in clause.words if feature.options else ():
        if fold(word.text) not in map(fold, feature.options or ()):
            hint = suggestion(word.text, feature.options or ())
            problems.undefined(word, f"{feature.name} has no option {word.text}", hint)


def _labelled(feature: Feature, codes: Codes, name: Word, problems: Problems) -> Feature:
    if not codes:
        return feature
    named = [feature.missing, feature.unknown, feature.ticked or (), [text for text, _ in feature.reads]]
    if feature.options is None and feature.bounds is None and feature.domain:
        named += [value.spellings for value in feature.domain]
        feature = feature._replace(domain=shown_by_label(feature.domain, codes))
    elif feature.is_number or feature.ordered:
        as_named = with_labels(feature._replace(is_number=False, ordered=False, bounds=None, domain=None), codes)
        refuse_unclear_numbers(as_named, name.span, problems)
    for texts in named:
        refuse_clashes(texts, codes, name.span, problems)
    return with_labels(feature, codes)


def _bound(name: Word, clauses: Mapping[str, Node], binder: Binder, reserved: Collection[int]) -> Feature:
    if clause := clauses.get("from_columns") or clauses.get("from_range"):
        options = binder.options(clause, reserved)
        shared = shared_start([binder.question(position) for position in options])
        return _plain(name.name, -1, name, binder)._replace(
            columns=tuple(options),
            options=tuple(options.values()),
            pattern=clause.texts[0] if clause.kind == "from_columns" else None,
            question=shared.rpartition(" - ")[0] or shared.rpartition(" ")[0] or name.name,
            is_set=True,
        )
    if clause := clauses.get("from_column"):
        return _plain(name.name, binder.numbered(clause.words[0]), name, binder)
    columns = clauses["from"].words if "from" in clauses else [name]
    headers = tuple(word.text for word in columns) if "from" in clauses else ()
    return _plain(name.name, binder.one(*columns), name, binder)._replace(headers=headers)


def _readings(clause: Node, feature: Feature, problems: Problems) -> tuple[tuple[str, float], ...]:
    markers = set(map(fold, feature.missing + feature.unknown))
    seen: set[str] = set()
    for word in (node.words[0] for node in clause.nodes):
        if fold(word.text) in seen | markers:
            reason = "is listed twice" if fold(word.text) in seen else "already stands for no answer"
            problems.add(word.span, f"{word.text} {reason}", "keep it in one place")
        seen.add(fold(word.text))
    return tuple((spelling(node.texts[0]), float(problems.amount(node.nodes[0]))) for node in clause.nodes)


def _with_otherwise(feature: Feature, fallback: str) -> Feature:
    domain = feature.domain
    if fallback == "other" and domain and all(fold(value.name) != "other" for value in domain):
        feature = feature._replace(domain=(*domain, Value("other", ("other",))), adds_other=True)
    return feature._replace(otherwise=fallback)


def _differ_in_case(domain: Domain) -> bool:
    owners: dict[str, str] = {}
    names = {fold(value.name) for value in domain}
    return len(names) < len(domain) or any(
        owners.setdefault(fold(text), value.name) != value.name for value in domain for text in value.spellings
    )


def check_domain(members: Node, problems: Problems) -> Domain:
    values: dict[str, Value] = {}
    owners: dict[str, str] = {}
    for member in members.nodes:
        name, spelt = spelling(member.texts[0]), member.words[1:] or member.words
        if name in values or name in ("", "*"):
            reason = "is listed twice" if name in values else "stands for no answer, and cannot be a value"
            shown = name or '""'
            problems.add(member.span, f"{shown} {reason}", "remove it")
            continue
        for word in spelt:
            if (owner := owners.setdefault(spelling(word.text), name)) != name:
                problems.add(word.span, f"{word.text} already stands for {owner}", "keep it in one place")
        values[name] = Value(name, tuple(spelling(word.text) for word in spelt), member.kind == "mandatory_value")
    if not members.nodes:
        problems.add(members.span, "a domain needs at least one value", "for example: {yes, no}")
    return tuple(values.values())


def _binned(feature: Feature, clause: Node, problems: Problems) -> Feature:
    example = "for example: bins {young < 30, middle <= 59, old}"
    bounds: list[BinEnd] = []
    for node in clause.nodes:
        if len(node.words) == 1:
            if node is not clause.nodes[-1]:
                problems.add(node.span, "only the last bin may go without an upper end", example)
            continue
        bounds.append(BinEnd(float(problems.amount(node.nodes[0])), node.texts[1] == "<="))
        if node.texts[1] not in ("<", "<="):
            problems.add(node.span, "a bin is given by its upper end, with < or <=", example)
        elif len(bounds) > 1 and bounds[-1] <= bounds[-2]:
            problems.add(node.span, "this bin ends no later than the one before", "list bins from low to high")
    names = clause._replace(nodes=tuple(node._replace(words=node.words[:1]) for node in clause.nodes))
    return feature._replace(
        domain=check_domain(names, problems),
        bounds=tuple(bounds),
        in_percent=any(is_percent(end) for node in clause.nodes for end in node.nodes),
    )


def check_theta(settings: Mapping[str, Node], problems: Problems) -> Theta | None:
    if node := settings.get("theta"):
        return Theta(problems.share(node.nodes[0], least=Fraction(1, 2)), Fraction(0))
    if not (node := settings.get("theta_fit")):
        return None
    points = [(problems.whole(point.words[0], 1), problems.share(point.nodes[0])) for point in node.nodes]
    if len({size for size, _ in points}) < 2:
        problems.add(node.span, "a line needs two domain sizes", "for example: theta fit {2: 0.9, 10: 0.5}")
        return None
    mean_size = Fraction(sum(size for size, _ in points), len(points))
    mean_theta = sum((theta for _, theta in points), Fraction(0)) / len(points)
    spread = sum(((size - mean_size) ** 2 for size, _ in points), Fraction(0))
    slope = sum((size - mean_size) * theta for size, theta in points) / spread
    return Theta(mean_theta - slope * mean_size, slope)


def check_rare(settings: Mapping[str, Node], problems: Problems) -> Rare | None:
    if not (node := settings.get("rare")):
        return None
    test = problems.choice(node.words[0], ("median", "gap", "share"), "rare test")
    return Rare(test, problems.share(node.nodes[0]))
