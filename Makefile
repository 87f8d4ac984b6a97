PYTHON ?= python3
TEXT ?= The plane took off from a strip on the bank of the river.
BIN := .venv/bin

.PHONY: run test test-full test-training lint

# The first run fetches and loads the sources, links ConceptNet, and encodes the glosses.
run: .venv/installed
	$(BIN)/wsd tag "$(TEXT)"

test: .venv/installed
	$(BIN)/pytest

# On the graph that `make run` builds.
test-full: run
	$(BIN)/pytest --full

test-training: .venv/installed
	$(BIN)/pip install --quiet --editable ".[train]"
	$(BIN)/pytest tests/training

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --prefer-binary --editable ".[test,lint]"
	@# Without OpenSSL 3, only an older ladybug loads.
	$(BIN)/python -c "import ladybug; ladybug.Database()" 2>/dev/null || \
		$(BIN)/pip install --quiet ladybug==0.17.1
	touch $@
