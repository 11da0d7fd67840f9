"""The table and the search that a draft ends with, when it has a decision."""

from ruleql import printer
from ruleql.authoring.guesses import Guess


def outcome_lines(decision: str, guess: Guess, rows: int) -> list[str]:
    name = printer.word(decision)
    return [
        "# Leave out whatever is only known after the outcome, as in `conditions * except a, b`.",
        f"table Outcomes from Record {{ conditions *; decision {name} }}",
        "",
        *_advice(name, guess),
        f"rules patterns from Outcomes {{ method search; min support {max(5, rows // 100)} }}",
    ]


def _advice(name: str, guess: Guess) -> list[str]:
    holdout = "# Add `holdout 30%` to test the findings on objects that the search has not seen."
    if guess.median is not None:
        return [
            "# This looks for a few findings for about the lowest quarter, and for the highest.",
            f"# For a limit of your own, such as a pass mark, add a line like `conclude {name} < {guess.median}`.",
            holdout,
        ]
    example = printer.values(guess.members[-1:] or ["value"])
    return [f"# This looks for a few findings for each value; `conclude {example}` asks for just one.", holdout]
