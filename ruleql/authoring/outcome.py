"""The table, the search and the scorecard that a draft ends with, when it has a decision."""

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
        "",
        *_scorecard_lines(name, guess),
    ]


def _scorecard_lines(name: str, guess: Guess) -> list[str]:
    """Only a decision with two values says by itself what to foretell."""
    purpose = "# A scorecard gives each object a risk, from a few rules with points."
    ranking = '# To rank a new file, add `source intake = "new.csv"` and `apply risk to intake { top 10% }`.'
    is_set = guess.clauses.startswith(("set", "ticked", "empty")) or guess.comment.endswith("tick boxes")
    if len(guess.members) == 2 and not is_set:
        return [f"{purpose} It foretells the rarer value.", "scorecard risk from Outcomes", ranking]
    value = printer.value_word(guess.members[-1] if guess.members else "value")
    test = f"< {guess.median}" if guess.median is not None else f"{'has' if is_set else '='} {value}"
    return [
        f"{purpose} For one, say what to foretell:",
        f"# scorecard risk from Outcomes {{ conclude {name} {test} }}",
        ranking,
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
