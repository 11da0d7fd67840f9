"""Past a limit, the refusal is quick, small and names the way forward."""

import subprocess
import zipfile
from random import Random
from unittest.mock import patch

import pytest
from conftest import POSIX_ONLY, RULEQL
from examples import example

import ruleql

EVERY = 'source s = "d.csv"\nprofile P from s { optional * }\n'
SETS = 'source s = "d.csv"\ntable T from s { conditions *; decision c0 }\n'
NUMBERS = "; ".join(f"optional c{at} number" for at in range(1, 150))


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (4_000_000_000,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60,) * 2)


def table(rows, columns, cell):
    random = Random(0)
    lines = [",".join(f"c{at}" for at in range(columns))]
    return "\n".join(
        lines + [",".join([str(row % 2), *(cell(random) for _ in range(columns - 1))]) for row in range(rows)]
    )


def options(random):
    return ";".join(random.sample("abcdefghijkl", 4))


CASES = {
    "spec size": (lambda: "", "# padding\n" * 250_000, 2, "keep data in a file"),
    "columns": (lambda: table(2, 20_001, lambda _: "a"), EVERY, 1, "fewer columns"),
    "cell size": (lambda: "f\n" + "a" * 1_000_001, EVERY, 1, "longer than 1,000,000"),
    "segments": (
        lambda: table(10_100, 2, lambda random: str(random.random())),
        EVERY + "evaluate P { by c1 }",
        1,
        "fewer values",
    ),
    "classes": (lambda: table(20_000, 13, options), SETS + "rules r from T", 1, "method cover"),
    "shortest": (
        lambda: table(1_000, 501, lambda random: random.choice("abcde")),
        SETS + "rules r from T { method shortest }",
        1,
        "too many shorter premises",
    ),
    "search": (
        lambda: table(3_000, 200, options),
        SETS + "rules r from T { method search; max conditions 5 }",
        1,
        "max conditions 2",
    ),
    "search on numbers": (
        lambda: table(3_000, 150, lambda random: str(random.randrange(1000))),
        f'source s = "d.csv"\nprofile P from s {{ {NUMBERS}; mandatory c0 }}\n'
        "table T from P { conditions *; decision c0 }\nrules r from T { method search; max conditions 4 }",
        1,
        "`cuts",
    ),
    "variables": (
        lambda: table(2_100, 2, lambda random: str(random.random())),
        SETS + "implications T",
        1,
        "c1 alone has",
    ),
}


@pytest.mark.long_after(4)
@POSIX_ONLY
@pytest.mark.parametrize("case", CASES)
def test_limits_under_caps_on_memory_and_time(cli, write, case):
    data, spec, status, way_forward = CASES[case]
    write("d.csv", data())
    assert way_forward in cli("run", write("job.rql", spec), "--threads", 2, status=status, preexec_fn=capped).stderr


def test_use_depth(write):
    specs = [write(f"{depth}.rql", f'use "{depth + 1}.rql"') for depth in range(25)]
    with pytest.raises(ruleql.SpecError, match="more than 20 files deep"):
        ruleql.check(specs[0])


def test_a_workbook_is_measured_before_it_is_unpacked(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "d.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "small")
        archive.filelist[0].file_size = 2_100_000_000
    with pytest.raises(ruleql.LimitError, match="as CSV"):
        run(EVERY.replace("csv", "xlsx"))


@pytest.mark.parametrize(
    ("limit", "statement"),
    [
        ("TOLERANCE_STEPS", "reduce T"),
        ("SHORTENING_PREMISES", "rules r from T { method shortest }"),
        ("MEMBERSHIPS", "rules r from T { method cover }"),
    ],
)
@patch("ruleql.methods.combinations._ENTRIES_A_ROW", 0)
def test_limits_of_work_point_to_their_statement(limit, statement):
    with patch(f"ruleql.limits.{limit}", 1), pytest.raises(ruleql.LimitError, match=r"(?s)spec:46: .*method search"):
        ruleql.run(example(1, rows=40, columns=4).spec(statement))


@pytest.mark.parametrize(("last", "message"), [("k7", "k7 repeats"), ("", "is blank")])
def test_keys_are_checked_under_a_memory_bound(run, write, last, message):
    rows = "".join(f"k{number},a\n" for number in range(20_000))
    spec = 'source s = "d.csv"\nprofile P from s { key id; optional f }'
    write("d.csv", f"id,f\n{rows}")
    run(spec, memory="300MB")
    write("d.csv", f"id,f\n{rows}{last},a\n")
    with pytest.raises(ruleql.DataError, match=f"d.csv:20002: .*{message}"):
        run(spec, memory="300MB")


@POSIX_ONLY
def test_a_scale_of_very_many_steps_gives_a_result_or_a_refusal_within_the_caps(write):
    write("d.csv", table(10_000, 2, lambda random: str(random.random())))
    spec = EVERY.replace("optional *", "optional c1 ordered; mandatory c0")
    spec += "evaluate P\ntable T from P { conditions *; decision c0 }\nrules r from T { method search }"
    command = [*RULEQL, "run", write("job.rql", spec), "--threads", "2"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", preexec_fn=capped)
    assert done.returncode == 0 or "`bins`" in done.stderr, done.stderr
