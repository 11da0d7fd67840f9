"""Public tables with an outcome, each rewritten once as a plain CSV file that every tool can read.

TABLES must name the folder that holds the originals, under the paths below. docs/benchmarks.md credits them.
"""

import os
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).with_name("data")


class Original(NamedTuple):
    path: str
    outcome: str | int
    positive: tuple[str, ...]
    """The outcomes that a tool with one target looks for."""
    left_out: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    """Patterns for the columns whose numbers stand for categories."""
    reading: dict = {}  # noqa: RUF012
    pass_mark: int | None = None


ORIGINALS = {
    "adult": Original("adult/adult.csv.gz", "income", (">50K",), ("fnlwgt",)),
    "bank-marketing": Original("bank-marketing/bank.csv.gz", "term deposit", ("yes",), ("duration",)),
    "uci-dropout": Original(
        "uci-dropout/data.csv", "Target", ("Dropout",), codes=("Course",), reading={"sep": ";", "encoding": "utf-8-sig"}
    ),
    "oulad": Original("oulad/studentInfo.csv", "final_result", ("Fail", "Withdrawn"), ("id_student",)),
    "student-mat": Original(
        "uci-student/student-mat.csv", "G3", ("fail",), ("G1", "G2"), reading={"sep": ";"}, pass_mark=10
    ),
    "student-por": Original(
        "uci-student/student-por.csv", "G3", ("fail",), ("G1", "G2"), reading={"sep": ";"}, pass_mark=10
    ),
    "non-voters": Original("non-voters/nonvoters_data.csv", "voter_category", ("rarely/never",), ("RespId", "weight")),
    "house-votes": Original("house-votes-84/house-votes-84.data", 0, ("republican",), reading={"header": None}),
    "mushroom": Original("mushroom/agaricus-lepiota.data", 0, ("p",), reading={"header": None}),
}


class Prepared(NamedTuple):
    """Numbers are the columns n0, n1, …, categories c0, c1, …, and the last column is `outcome`."""

    path: Path
    positive: tuple[str, ...]

    def profile(self):
        names = self.path.open().readline().strip().split(",")
        numbers = "".join(f"optional {name} number; " for name in names if name.startswith("n"))
        return f"profile P from s {{ {numbers}optional * }}\ntable T from P {{ conditions *; decision outcome }}\n"

    def scorecard(self, settings=""):
        outcomes = ", ".join(f'"{outcome}"' for outcome in self.positive)
        return f"{self.profile()}scorecard card from T {{ conclude outcome in {{{outcomes}}}; {settings} }}"


def is_given():
    return "TABLES" in os.environ


def prepared(name):
    import pandas as pd

    original, path = ORIGINALS[name], DATA / f"real-{name}.csv"
    if not path.exists():
        table = pd.read_csv(
            Path(os.environ["TABLES"], original.path), keep_default_na=False, na_values=["", "?"], **original.reading
        )
        table = table[table[original.outcome].notna()]
        outcome, columns = table.pop(original.outcome), {}
        if original.pass_mark:
            outcome = (outcome < original.pass_mark).map({True: "fail", False: "pass"})
        for at, column in enumerate(table.drop(columns=list(original.left_out))):
            is_number = table[column].dtype.kind in "if" and table[column].nunique() > 2
            is_code = any(Path(str(column)).match(pattern) for pattern in original.codes)
            columns[f"n{at}" if is_number and not is_code else f"c{at}"] = table[column]
        DATA.mkdir(exist_ok=True)
        pd.DataFrame(columns | {"outcome": outcome}).to_csv(path, index=False)
    return Prepared(path, original.positive)
