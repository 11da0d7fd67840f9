PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-all test-servers lint bench cluster

demo: .venv/has-base
	$(BIN)/ruleql run specs/university.rql

test: .venv/has-test
	$(BIN)/pytest -n auto

test-all: .venv/has-test
	$(BIN)/pytest -n auto -m "not servers"

# Needs PostgreSQL's server programs, Java 17 or later, Chromium and Firefox ESR. Starts and stops its own servers.
test-servers: .venv/has-test .venv/has-servers
	$(BIN)/pytest -m servers

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# SubDisc needs Java. The rows on public tables need TABLES; see docs/benchmarks.md.
bench: .venv/has-bench .venv/older-numpy
	$(if $(ONLY),,$(BIN)/python benchmarks/headlines.py)
	$(BIN)/python benchmarks/run.py $(ONLY)

cluster: .venv/has-servers
	$(BIN)/python tests/servers.py

.venv/older-numpy: | $(BIN)/python
	$(PYTHON) -m venv $@
	$@/bin/python -m pip install --quiet pysubgroup

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
