"""A declarative rule engine for surveys and user records, with set-valued and unknown cells."""

from typing import TYPE_CHECKING

__version__ = "0.3.0"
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

if TYPE_CHECKING:
    from ruleql.api import (
        DataError,
        LimitError,
        Results,
        RuleqlError,
        SpecError,
        apply,
        check,
        explain,
        export,
        init,
        open,
        refine,
        run,
    )
else:

    def __getattr__(name: str) -> object:
        # The API imports DuckDB and numpy, which `ruleql --help` has no need of.
        if name not in __all__:
            raise AttributeError(f"module 'ruleql' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module("ruleql.api"), name)
