"""Opening a spec's sources, each once, for the checks that need their columns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from ruleql.diagnostics import DataError, Diagnostic, SpecError, placed_at, suggestion
from ruleql.header import Header
from ruleql.language.columns import Binder
from ruleql.language.features import FROM, Domain
from ruleql.language.problems import Problems
from ruleql.language.profiles import Features, check_profile
from ruleql.language.sources import check_source
from ruleql.language.stacking import StackBinder
from ruleql.language.syntax import Document, Node, Word
from ruleql.origins import InlineRows, Origin, Source
from ruleql.text import unique_names


class Catalogue(Protocol):
    """Where the checker learns a source's columns."""

    def declare(self, source: Source, mentioned: Sequence[str]) -> None:
        """`mentioned` are the column names that the spec uses; they show where the header is."""

    def header(self, name: str) -> Header: ...


class SpecSources:
    """`replaced` has other origins for some of them, by name."""

    def __init__(
        self, document: Document, catalogue: Catalogue, replaced: Mapping[str, Origin], problems: Problems
    ) -> None:
        self.document, self.catalogue, self.problems = document, catalogue, problems
        self.unreadable: list[DataError] = []
        statements = problems.by_name(document.each("source"))
        self.sources = {name: check_source(node, self.problems) for name, node in statements.items()}
        self.can_open = not (self.problems.found or document.mistakes)
        for name, origin in replaced.items():
            if name in self.sources:
                self.sources[name] = self.sources[name]._replace(origin=origin)
            else:
                hint = suggestion(name, self.sources)
                self.problems.found.append(Diagnostic(f"the spec has no source named {name} to replace", hint=hint))
        self.stacks: dict[str, Source] = {}
        self.binders: dict[str, Binder] = {}

    def declare(self) -> None:
        """Tells the catalogue of every source, before any is opened."""
        for source in self.sources.values():
            self.catalogue.declare(source, list(_mentioned(self.document, source.name)))

    def binder(self, source: Source) -> Binder:
        """Opens the source the first time. One that cannot be opened gets a binder that knows no columns."""
        if source.name not in self.binders:
            header = None
            try:
                if self.can_open and source.name in self.sources:
                    with placed_at(source.span):
                        header = self.catalogue.header(source.name)
            except SpecError as error:
                self.problems.found += error.diagnostics
            except DataError as error:
                self.unreadable.append(error)
            self.binders[source.name] = Binder(source, header, self.problems)
        return self.binders[source.name]

    def profile(self, statement: Node, domains: Mapping[str, Domain]) -> Features:
        """Checks a profile against the columns of its source, or of the stack of its several sources."""
        binders: dict[str, Binder] = {}
        for word in statement.words[1:]:
            if word.name in binders:
                self.problems.add(word.span, f"{word.name} is listed twice", "remove one")
            binders[word.name] = self.binder(self.problems.lookup(word, self.sources, "source") or _stand_in(word))
        if len(binders) == 1:
            return check_profile(statement, binders[statement.words[1].name], domains, self.problems)
        binder = StackBinder(list(binders.values()), self.problems)
        # Each profile matches up the columns in its own way.
        [name] = unique_names([binder.source.name], [*self.sources, *self.stacks])
        binder.source = binder.source._replace(name=name)
        features = check_profile(statement, binder, domains, self.problems)
        self.binders[name], self.stacks[name] = binder, binder.source
        self.catalogue.declare(binder.source, [])
        return features


def _mentioned(document: Document, source: str) -> Iterator[str]:
    """The words that name a column of the source, also through the rules applied to it."""
    readers = {(node.kind, node.words[0].name): node for node in document.each("profile", "table")}
    learners = {node.words[0].name: node for node in document.each("rules", "scorecard")}
    statements = [node for node in readers.values() if source in (word.name for word in node.words[1:])]
    for application in document.each("apply"):
        if application.words[1].name == source and (node := learners.get(application.words[0].name)):
            for kind in ("table", "profile"):
                node = readers.get((kind, node.words[1].name), node)
            statements.append(node)
    for setting in (node for statement in statements for node in statement.nodes):
        clause = next(setting.each(*FROM), setting)
        if clause.kind not in ("from_column", "from_range"):
            yield from clause.texts


def _stand_in(name: Word) -> Source:
    return Source(name.name, InlineRows((), ()))
