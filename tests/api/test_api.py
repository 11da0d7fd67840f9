"""The Python API."""

import duckdb
import pytest
from conftest import SPECS, rows

import ruleql

PAPER = SPECS / "paper.rql"


def test_explain_prints_sql_and_reads_a_source_once(write):
    write("d.csv", "f,g,d\n" + "a,b,x\nb,b,y\n" * 20_000)
    statements = (
        "profile P from s { optional * }\nprofile Q from s { where f = a; optional g }\nevaluate P { by f }\nevaluate Q"
    )
    rules = "table T from P { conditions *; decision d }\nrules a from T\nrules b from T { if f = a then d = x }"
    sql = ruleql.explain(write("job.rql", f'source s = "d.csv"\n{statements}\n{rules}'))
    assert sql.count("read_csv") == 1 and "-- frequencies of P" in sql and "-- contingency counts of" in sql
    assert len(duckdb.extract_statements(sql)) == sql.count("\n-- ") + 1


def test_results_are_relations_and_a_texts_are_temporary(capfd):
    with ruleql.run(PAPER.read_text("utf-8")) as results:
        assert results.rules.filter("rank = 1").project("n_ab").fetchall() == rows(results, "select 3")
        assert results["data.Paper"].df().shape == (10, 8)
        assert "<iframe" in results._repr_html_() and "rules" in dir(results)
        with pytest.raises(ruleql.SpecError, match="did you mean rules"):
            results["rule"]
    assert not results.path.parent.exists() and capfd.readouterr() == ("", "")
