"""One function for each command. Nothing here prints, and every failure is a RuleqlError."""

from ruleql.api.commands import check, explain, init, open, refine, run
from ruleql.api.deployment import apply, export
from ruleql.api.results import Results
from ruleql.diagnostics import DataError, LimitError, RuleqlError, SpecError

__all__ = [
    "DataError",
    "LimitError",
    "Results",
    "RuleqlError",
    "SpecError",
    "apply",
    "check",
    "explain",
    "export",
    "init",
    "open",
    "refine",
    "run",
]
