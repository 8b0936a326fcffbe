PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: help test lint typecheck test-peers bench

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "%-12s %s\n", $$1, $$2}' Makefile

test: $(VENV)/has-test ## Run the tests, the trace check and every example in the documents
	$(BIN)/pytest -q -n auto

lint: $(VENV)/has-lint ## Check style and formatting
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

typecheck: $(VENV)/has-lint ## Check the types of the source
	$(BIN)/mypy

test-peers: $(VENV)/has-test $(VENV)/has-peers ## Compare with scikit-learn, statsmodels, LIBSVM and Weka
	$(BIN)/pytest -q -n auto tests/peers

bench: $(VENV)/has-peers ## Time refml beside its peers; ONLY=word picks rows
	$(BIN)/python -m tests.benchmarks $(ONLY)

# Each target installs only the extra that it needs.
$(VENV)/has-%: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -e '.[$*]'
	touch $@
