"""The whole page: its head, the summaries, and a section for each statement."""

import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from ruleql.report.files import SIGNATURE
from ruleql.report.page.brief import brief
from ruleql.report.page.elements import elements
from ruleql.report.page.markup import Markup, tag
from ruleql.report.reading import Budget, Reading
from ruleql.report.sections import spec, statement_sections
from ruleql.report.sections.glossary import glossary
from ruleql.report.sections.receipt import receipt
from ruleql.results.reader import StoredResults

_BUDGET = Budget(
    features=300,
    values=16,
    segments=12,
    bars=20,
    findings=120,
    segment_findings=15,
    rules=250,
    segment_rules=10,
    notes=40,
    implications=240,
    merges=60,
    is_brief=False,
)


def page(results: StoredResults, language: str) -> str:
    reading = Reading(results, language, _BUDGET)
    say, run = reading.say, reading.run
    statements = statement_sections(reading)
    sections = [*statements, *glossary(reading, statements), receipt(reading), *spec.sections(reading)]
    titles = [say("summary"), *(section.title for section in sections)]
    contents = [brief(say, statements), *(elements(section.body) for section in sections)]

    title = re.sub(r"[-_]+", " ", run["spec_name"].removesuffix(".rql")).capitalize()
    made = say("made", version=run["ruleql_version"], when=f"{run['started_at']:%Y-%m-%d %H:%M}")
    names = _numbered([titles[0], *(section.link or section.title for section in sections)])
    links = [tag("a", name, href=f"#s{at}") for at, name in enumerate(names)]
    header = tag("header", tag("h1", title), tag("p.quiet", made), tag("nav", links, aria_label=say("contents")))
    main = [tag("section", tag("h2", titles[at]), content, id=f"s{at}") for at, content in enumerate(contents)]
    script = _asset("page.js")
    body = tag("body", header, tag("main", main), tag("script", script))
    return "<!doctype html>\n" + tag("html", _head(title, script), body, lang=say.language) + "\n"


def _numbered(names: list[str]) -> list[str]:
    """Those that repeat."""
    return [f"{name} {names[: at + 1].count(name)}" if names.count(name) > 1 else name for at, name in enumerate(names)]


def _asset(name: str) -> Markup:
    return Markup(Path(__file__).with_name(name).read_text("utf-8"))


def _head(title: str, script: str) -> Markup:
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script_hash}'"
    return tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="generator", content=SIGNATURE),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", _asset("page.css"), _asset("brief.css")),
    )
