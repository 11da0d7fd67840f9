"""The report for a terminal. Users' text goes in as segments, so it is never read as markup."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from ruleql import printer
from ruleql.report import analysis_findings, feature_findings, rule_findings
from ruleql.report.analysis_findings import Branch, ImplicationFinding
from ruleql.report.feature_findings import FeatureFinding, ProfileFinding
from ruleql.report.findings import Budget, Findings, Record
from ruleql.report.rule_findings import RuleFinding, RuleSetFinding
from ruleql.results.reader import StoredResults
from ruleql.text import printable, shorten

_BUDGET = Budget(
    features=40, values=8, segments=6, rules=10, segment_rules=3, notes=8, implications=10, merges=12, is_brief=True
)
_WIDEST = 100
_BAR = 16
_VERDICT_STYLES = {"useful": "green", "informative": "green", "useless": "red", "no data": "red", "mandatory": "blue"}
_VALUE_STYLES = {"extra": "red", "rare": "yellow", "unused": "yellow"}


class _Page:
    def __init__(self, width: int) -> None:
        self.width = width
        self.segments: list[Segment] = []

    def line(self, *pieces: tuple[str, str]) -> None:
        self.segments += [Segment(printable(text), Style.parse(style) if style else None) for text, style in pieces]
        self.segments.append(Segment.line())

    def text(self, text: str, indent: int = 2, style: str = "", hanging: int = 0, label: str = "") -> None:
        """A paragraph. `label` goes in the first line's indent."""
        room, lines = max(self.width - indent - hanging, 10), [""]
        for word in _pieces(shorten(text, 1_500), room):
            if lines[-1] and cell_len(lines[-1]) + 1 + cell_len(word) > room:
                lines.append("")
            lines[-1] += f" {word}" if lines[-1] else word
        for number, line in enumerate(lines):
            self.line(
                (" " * (indent + hanging) if number else label.rjust(indent), "dim" if label else ""), (line, style)
            )

    def texts(self, texts: Iterable[str], indent: int = 2, style: str = "") -> None:
        for text in texts:
            self.text(text, indent, style, hanging=2)

    def heading(self, text: str) -> None:
        self.line()
        self.text(text, 0, "bold")
        self.line(("─" * min(cell_len(text), self.width), "dim"))


def _pieces(text: str, room: int) -> Iterator[str]:
    """Its words, with any that is longer than a line cut up."""
    for word in text.split():
        yield from [word] if word.isascii() and len(word) <= room else chop_cells(word, room)


def _fitted(text: str, width: int) -> str:
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


def print_report(results: StoredResults, console: Console, language: str) -> None:
    findings, page = Findings(results, language, _BUDGET), _Page(max(min(console.width, _WIDEST), 40))
    say = findings.say
    page.text(findings.run["spec_name"], 0, "bold")
    page.heading(say("receipt"))
    for section in findings.receipt():
        page.texts([section.line])
        page.texts(section.remarks, 4, "dim")
    only_receipt = len(page.segments)
    for profile in feature_findings.evaluated_profiles(findings):
        _profile(page, findings, profile)
    for rule_set in rule_findings.rule_sets(findings):
        _rule_set(page, findings, rule_set)
    for reduction in analysis_findings.reductions(findings):
        page.heading(say("reduction", name=reduction.table))
        page.text(reduction.headline, style="bold")
        page.text(" ".join(reduction.sentences))
        page.texts(reduction.details, 4)
    for implications in analysis_findings.implications(findings):
        _implications(page, findings, implications)
    if len(page.segments) == only_receipt:
        page.line()
        page.text(say("nothing"), 0)
    page.line()
    console.print(Segments(page.segments), end="", crop=False)


def _profile(page: _Page, findings: Findings, profile: ProfileFinding) -> None:
    page.heading(findings.say("features", name=profile.name))
    page.text(" ".join(profile.summary))
    for feature in profile.features:
        _feature(page, findings, feature)
    page.texts(profile.left_out)
    if profile.segments:
        page.line()
        page.text(findings.say("segments", by=profile.by), style="bold")
        page.texts(profile.segments, 4)


def _feature(page: _Page, findings: Findings, feature: FeatureFinding) -> None:
    say, record = findings.say, feature.record
    verdict = say(f"verdict {record['verdict']}")
    page.line()
    name = _fitted(record["feature"], page.width - 4 - cell_len(verdict)).rstrip()
    page.line((f"  {name}", "bold"), (f"  {verdict}", _VERDICT_STYLES[record["verdict"]]))
    if record["question"].casefold() != record["feature"].casefold():
        page.text(shorten(record["question"], 220), 4, "italic")
    counts = [say.number(bar.people) for bar in feature.bars]
    digits = max(map(len, counts), default=0)
    advice = max((cell_len(bar.advice) for bar in feature.bars), default=0)
    room = page.width - _BAR - digits - 15
    names = min(max((cell_len(bar.value) for bar in feature.bars), default=0), max(room - advice, room // 2, 4))
    for bar, count in zip(feature.bars, counts, strict=True):
        eighths = max(round(bar.share * _BAR * 8), bar.share > 0)
        drawn, style = (
            ("█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8])[:_BAR].ljust(_BAR),
            _VALUE_STYLES.get(bar.verdict, "cyan"),
        )
        fits = cell_len(bar.advice) <= room - names
        numbers, note = (
            f" {count:>{digits}} {say.percent(bar.share):>5}",
            f"  {bar.advice}" if bar.advice and fits else "",
        )
        page.line((f"    {_fitted(bar.value, names)}  ", ""), (drawn, style), (numbers, ""), (note, style))
        if not fits:
            page.text(bar.advice, 6, style)
    if feature.other_values:
        page.text(say("more_values", n=feature.other_values), 4, "dim")
    if record["missing"] or record["unknown"] or record["not_asked"] or record["is_set"]:
        page.text(feature.coverage, 4, "dim")
    page.text(feature.sentence, 4)


def _rule_set(page: _Page, findings: Findings, rule_set: RuleSetFinding) -> None:
    say = findings.say
    page.heading(say("rules", name=rule_set.name))
    page.texts(rule_set.warnings, style="yellow")
    for part in rule_set.parts:
        if part.record["segment"] is not None:
            page.line()
            page.text(
                say("within", by=part.record["by_feature"], segment=part.record["segment"]), style="bold underline"
            )
        page.text(" ".join(part.summary))
        exceptions = rule_findings.counterexamples(findings, part)
        for kind, rules in (("reliable", part.reliable), ("chance", part.chance), ("worst", part.worst)):
            if rules:
                page.line()
                page.text(say(f"group {kind}"), style="bold green" if kind == "reliable" else "bold yellow")
            for rule in rules:
                _rule(page, findings, part, rule, exceptions[rule["rank"]])
        page.texts(findings.more(part.record["rules"] - len(part.shown), "rules"), style="dim")
    page.texts(rule_set.left_out, style="dim")
    if rule_set.applications:
        page.line()
        page.text(" ".join(rule_set.applications))


def _rule(page: _Page, findings: Findings, part: RuleFinding, rule: Record, exceptions: str) -> None:
    say, indent = findings.say, max(len(str(part.shown[-1]["rank"])), 2) + 4
    text = f"if {rule['premise']} then {printer.word(part.decision['feature'])} = {printer.word(rule['decision'])}"
    page.text(text, indent, "bold", hanging=3, label=f"{rule['rank']}  ")
    if not rule["n_a"]:
        page.text(say("no_match"), indent)
        return
    held_out = (
        f". {say('held_out', confidence=rule['holdout_confidence'], n=rule['holdout_n_a'])}"
        if rule["holdout_n_a"]
        else ""
    )
    page.text(f"{rule_findings.evidence(say, rule)}; {exceptions}{held_out}", indent)
    interval = {"low": rule["confidence_low"], "high": rule["confidence_high"]}
    page.text(
        say(
            "strength",
            confidence=rule["confidence"],
            intensity=rule["intensity"],
            index=rule["implication_index"],
            **interval,
        ),
        indent,
        "dim",
    )


def _implications(page: _Page, findings: Findings, found: ImplicationFinding) -> None:
    say = findings.say
    page.heading(say("implications", name=found.table))
    page.text(" ".join(found.summary))
    page.line()
    for edge in found.edges:
        page.text(f"{edge['a']} → {edge['b']}", style="bold", hanging=2)
        strength = say("intensity", intensity=edge["intensity"], index=edge["implication_index"])
        page.text(f"{rule_findings.evidence(say, edge)}; {strength}", 4)
    page.texts(findings.more(found.edge_count - len(found.edges), "implications"), style="dim")

    def draw(branch: Branch, lead: str, below: str) -> None:
        label = f"┬ {say.number(branch.value, 3)}" if branch.children else f"─ {branch.name}"
        page.line(
            (lead, "dim"), (_fitted(label, max(page.width - len(lead), 4)).rstrip(), "dim" if branch.children else "")
        )
        for child in branch.children:
            is_last = child is branch.children[-1]
            draw(child, below + ("└─" if is_last else "├─"), below + ("  " if is_last else "│ "))

    for tree in found.trees:
        page.line()
        page.text(say(f"tree {tree.kind}"), style="bold")
        for root in tree.roots:
            draw(root, "    ", "    ")
        page.texts(tree.left_out, 4, "dim")
