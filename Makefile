# Each target makes what it needs in .venv first.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
# The release that the tests are run against; the package itself accepts a range.
TORCH := torch==2.13.0

.PHONY: demo test lint

demo: .venv/base
	$(BIN)/umbrage scan examples/comments.csv

test: .venv/dev
	$(BIN)/python -m pytest

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet $(TORCH) --editable ".[dev]"
	@touch $@
