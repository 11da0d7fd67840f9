"""An editable install hides a package that the wheel would lack."""

import tomllib

from conftest import ROOT


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "ruleql").rglob("__init__.py")}
    assert set(listed) == found | {"ruleql.grammar"}
