"""Results without rows."""

import json
import re

import pytest
from conftest import rows

import ruleql


def test_no_rows_stores_nothing_about_few_people(write, cli, tmp_path):
    lines = [
        f"| person{n} | {'sunny' if n % 2 else 'rainy'} | big | {'pass' if n % 2 else 'fail'} |" for n in range(40)
    ]
    lines += ["| person98 | secretword | tinysite | pass |", "| person99 | SECRETWORD | big | oddresult |"]
    write(
        "job.rql",
        "source s = rows {\n| id | f | site | d |\n"
        + "\n".join(lines)
        + """
    }
    profile P from s { key id; optional * }
    evaluate P { by site }
    table T from P { conditions f, site; decision d }
    rules a from T { by site }; rules b from T { method search; min support 1 }; rules c from T { method shortest }
    apply a to s; reduce T; implications T""",
    )
    printed = cli("run", "job.rql", "--no-rows", "--format", "json", "--html", "r.html", "--csv", "out").stdout
    stored = [
        path.read_bytes().decode("latin-1")
        for path in (tmp_path / "job-results.duckdb", tmp_path / "r.html", *(tmp_path / "out").iterdir())
    ]
    assert not re.search("person[0-9]|secretword|tinysite|oddresult", "".join([printed, *stored]), re.I)
    tables = json.loads(printed)
    assert {value["value"]: value["count"] for value in tables["feature_values"] if value["feature"] == "f"} == {
        "rainy": 20,
        "sunny": 20,
    }
    assert (
        tables["rules"]
        and tables["classes"]
        and not (tables["class_members"] or tables["predictions"] or tables["object_regions"])
    )


def test_no_rows_hides_rare_values_in_predicates_verdicts_and_old_exports(tmp_path):
    lines = "| x | 100 | ok | 200 |\n| x | 200 | ok | 30 |\n| x | 987654 | ok | 1 |\n| y | 100 | rareoutcome | 2 |\n"
    spec = f"""source s = rows {{\n| f | pay | d | n |\n{lines}}}
    profile P from s {{ count by n; optional f; optional pay ordered; mandatory d }}
    evaluate P; table T from P {{ conditions *; decision d }}; rules r from T {{ if pay >= 200 then d = ok }}"""
    results = ruleql.run(spec, rows=False)
    assert rows(results, "select verdict from features where feature = 'f'") == [("informative",)]
    assert not re.search("987654|rareoutcome", str([results[table].fetchall() for table in results.tables()]))
    ruleql.run(spec).to_csv(tmp_path)
    with pytest.raises(ruleql.DataError, match=r"data\.T\.csv"):
        results.to_csv(tmp_path)
