"""Checking `apply`: a table's profile over another source, whose columns are found by name."""

from collections.abc import Iterable

from ruleql.conditions import Among, Condition, Premise
from ruleql.diagnostics import Diagnostic, Span, listing
from ruleql.language.columns import Binder
from ruleql.language.labels import with_bare_codes, with_every_step, with_new_labels
from ruleql.language.problems import Problems
from ruleql.language.syntax import Node
from ruleql.model import AbsentColumn, Application, Feature, Profile, RuleSet, Scorecard, Table
from ruleql.text import fold


def check_application(
    statement: Node, learner: RuleSet | Scorecard, table: Table, old: Binder, new: Binder, problems: Problems
) -> Application:
    """Which columns are needed depends on the rules that are found, so only the certain lacks are mistakes yet."""
    application = moved_application(learner.name, table.name, before_the_decision(table), old, new, statement.span)
    present, absent = application.profile.features, application.absent
    written = learner.written if isinstance(learner, RuleSet) else ()
    if isinstance(learner, RuleSet) and learner.method.is_search and not learner.findings:
        message = f"`apply` fires the findings of a search, and {learner.name} has `findings 0`"
        problems.add(statement.span, message, "remove that setting")
    if table.profile.is_stacked and "source" in (*table.conditions, *(t.feature for r in written for t in r.premise)):
        message = f"{learner.name} may test `source`, which new objects do not have"
        problems.add(statement.span, message, "leave it out of the conditions")
    elif old.known and new.known:
        problems.found += filter(None, [lacking_key(application)])
        if not any(name in present for name in table.conditions):
            problems.found.append(_lacks(application, (c for name in table.conditions for c in absent.get(name, ()))))
        elif mistake := lacking_columns(application, (test for rule in written for test in rule.premise)):
            problems.found.append(mistake)
    return application


def before_the_decision(table: Table) -> Profile:
    """A table's profile without any `where` on its decision, which new objects do not have yet under any name,
    and with room on its scales for their answers."""
    profile = table.profile
    decided = profile.features[table.decision].columns if table.decision in profile.features else ()
    where = (test for test in profile.where if profile.feature(test.feature).columns != decided)
    features = {name: with_every_step(feature) for name, feature in profile.features.items()}
    profile = profile._replace(features=features, where=tuple(where))
    return _of_one_source(profile) if profile.is_stacked else profile


def _of_one_source(profile: Profile) -> Profile:
    """New objects come from none of a profile's sources, so nothing is asked of which it is."""

    def without(premise: Premise) -> Premise:
        return tuple(test for test in premise if test.feature != "source")

    features = {name: profile.features[name] for name in profile.starred}
    features = {name: feature._replace(when=without(feature.when), not_in=()) for name, feature in features.items()}
    return profile._replace(features=features, where=without(profile.where))


def moved_application(
    name: str, table: str, profile: Profile, old: Binder, new: Binder, span: Span | None
) -> Application:
    """With as much of the profile as the new source has columns for."""
    mover = _ColumnMover(old, new)
    present, absent = mover.features(profile)
    key = tuple(position for position in map(mover.moved, profile.key) if position is not None)
    applied = Profile(
        name=f"{profile.name} in {new.source.name}",
        source=new.source.name,
        span=span,
        features={name: present[name] for name in profile.features if name in present},
        filters={name: present[name] for name in profile.filters if name in present},
        key=key if len(key) == len(profile.key) else (),
        grouped=profile.grouped,
        where=tuple(test for test in profile.where if test.feature in present),
        count_by=mover.whole(profile.count_by),
        weight_by=mover.whole(profile.weight_by),
        is_applied=True,
    )
    return Application(name, table, applied, absent, span)


def lacking_key(application: Application) -> Diagnostic | None:
    """The mistake, if rows are to be grouped by a column that the new source lacks."""
    profile = application.profile
    if profile.key or not profile.grouped:
        return None
    return Diagnostic(f"{profile.source} lacks a column of `group by`", application.span, "add it, under the same name")


def lacking_columns(application: Application, conditions: Iterable[Condition]) -> Diagnostic | None:
    """The mistake, if the new source lacks a column that one of these conditions is decided by."""
    needed = [
        column
        for condition in conditions
        for column in application.absent.get(condition.feature, ())
        if column.option is None or _depends_on(condition, column.option, application.profile)
    ]
    return _lacks(application, needed) if needed else None


def _depends_on(condition: Condition, option: str, profile: Profile) -> bool:
    """Only a test that some other boxes are ticked can do without a tick box."""
    feature = profile.feature(condition.feature)
    if not isinstance(condition, Among) or condition.wanted == "none" or feature.domain:
        return True
    return fold(option) in map(fold, condition.values)


def _lacks(application: Application, columns: Iterable[AbsentColumn]) -> Diagnostic:
    names = listing(dict.fromkeys(column.name for column in columns))
    hint = (
        f"the rules of {application.name} read it; give it its old header, or name both in the profile as in "
        'from "Old" | "New" and run again; or leave it out of the conditions'
    )
    return Diagnostic(f"{application.profile.source} has no column for {names}", application.span, hint)


class _ColumnMover:
    """Finds the columns of one source in another."""

    def __init__(self, old: Binder, new: Binder) -> None:
        self.old, self.new = old, new

    def moved(self, position: int) -> int | None:
        name = self.old.name(position)
        found, twins = self.new.columns.named(name), self.old.columns.named(name)
        occurrence = twins.index(position) if position in twins else 0
        return found[occurrence] if occurrence < len(found) else None

    def features(self, profile: Profile) -> tuple[dict[str, Feature], dict[str, tuple[AbsentColumn, ...]]]:
        """The features that can be read, and the columns that each one lacks."""
        present, absent = {}, {}
        for name, feature in (profile.features | profile.filters).items():
            bound = self._ticks(feature) if feature.options is not None else self.whole(feature)
            options = feature.options if bound and feature.options else [None] * len(feature.columns)
            pairs = zip(feature.columns, options, strict=True)
            lost = tuple(AbsentColumn(self.old.name(at), option) for at, option in pairs if self.moved(at) is None)
            if lost and (feature.options is not None or not bound):
                absent[name] = lost
            if bound:
                present[name] = bound
        # Who was asked cannot be told without the features that say so.
        while lost_tests := {name: t for name, f in present.items() for t in f.when if t.feature not in present}:
            for name, test in lost_tests.items():
                absent[name] = absent.get(test.feature, ())
                del present[name]
        return present, absent

    def whole(self, feature: Feature | None) -> Feature | None:
        if feature is None:
            return None
        position = self.moved(feature.columns[0])
        position = self._reworded(feature) if position is None else position
        return None if position is None else self._at(feature, (position,))

    def _reworded(self, feature: Feature) -> int | None:
        """The one column that its `from` fits, unless the old source had that as another question."""
        found = next(filter(None, map(self.new.columns.find, feature.headers)), [])
        is_new = len(found) == 1 and not self.old.columns.named(self.new.name(found[0]))
        return found[0] if is_new else None

    def _ticks(self, feature: Feature) -> Feature | None:
        """The tick boxes that are still there, and any that the form has gained."""
        assert feature.options is not None
        moved = zip(map(self.moved, feature.columns), feature.options, strict=True)
        if not (kept := {position: option for position, option in moved if position is not None}):
            return None
        if feature.pattern:
            beside = self.new.columns.matching(feature.pattern)
        else:
            beside = {position: self.new.name(position) for position in range(min(kept), max(kept))}
        gained = {
            position: option
            for position, option in beside.items()
            if position not in self.new.spare and not self.old.columns.named(self.new.name(position))
        }
        options = kept | gained
        return self._at(feature, tuple(options))._replace(options=tuple(options.values()))

    def _at(self, feature: Feature, columns: tuple[int, ...]) -> Feature:
        source = self.new.source
        feature = feature._replace(
            columns=columns,
            missing=feature.missing + source.missing,
            unknown=feature.unknown + source.unknown,
            decimal=source.decimal or feature.decimal,
        )
        codes = self.new.codes(columns)
        return with_new_labels(feature, codes) if codes else with_bare_codes(feature)
