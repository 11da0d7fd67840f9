"""Files from every release keep opening."""

import lzma

from conftest import ROOT, rows

import ruleql

FORMAT_1 = ROOT / "tests" / "format-1.duckdb.xz"


def test_format_1_keeps_opening(tmp_path):
    (tmp_path / "old.duckdb").write_bytes(lzma.decompress(FORMAT_1.read_bytes()))
    with ruleql.open(tmp_path / "old.duckdb") as results:
        assert rows(results, "select format_version from run") == [(1,)]
        assert all(results[table].fetchall() for table in results.tables())
        assert rows(results, "select round(intensity, 6) from rules where rule_set = 'ranked' and rank = 1") == [
            (0.92635,)
        ]
        assert "3 of 3, against 30% overall" in results.text() and "Cohesion tree" in results.html()
        results.to_xlsx(tmp_path / "old.xlsx")
