PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
COMMA := ,
PACKAGES := $(patsubst %/__init__.py,%,$(wildcard plugins/*/dialect_*/__init__.py))
PROJECTS := pyproject.toml $(wildcard plugins/*/pyproject.toml)
SOURCES := core/dialecta $(PACKAGES) $(wildcard plugins/*/dialecta) examples/polynomials/polynomials benchmarks

.PHONY: demo test lint bench dist docs

demo: $(VENV)/installed
	$(BIN)/dialecta-opt examples/simplify.mlir --canonicalize --cse

test: $(VENV)/installed-for-tests
	$(BIN)/pytest -q -n auto --dist loadfile

lint: $(VENV)/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	MYPYPATH=core:examples/polynomials:benchmarks$(subst $(eval) ,,$(addprefix :,$(wildcard plugins/*))) $(BIN)/mypy $(SOURCES)
	sed 's/@PLUGINS@/$(patsubst %,"%"$(COMMA),$(notdir $(PACKAGES)))/' importlinter.toml.in > $(VENV)/importlinter.toml
	$(BIN)/lint-imports --config $(VENV)/importlinter.toml

bench: $(VENV)/installed-for-tests
	$(BIN)/pip install -q -r benchmarks/requirements.txt
	$(BIN)/python benchmarks/run.py --write docs

docs: $(VENV)/installed
	$(BIN)/pip install -q -r docs/requirements.txt
	$(BIN)/mkdocs build

# Each wheel is built from its sdist, so a file that an sdist lacks shows here.
dist: $(VENV)/installed
	$(BIN)/pip install -q build twine
	rm -rf dist
	for project in $(dir $(PROJECTS)); do $(BIN)/python -m build --no-isolation --outdir dist $$project || exit; done
	$(BIN)/twine check --strict dist/*

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: requirements.txt $(PROJECTS) | $(BIN)/pip
	$(BIN)/pip install -q hatchling editables
	$(BIN)/pip install -q --no-build-isolation $(addprefix -e ,$(shell grep -v '^\#' requirements.txt))
	$(BIN)/python -m compileall -q core plugins
	touch $@

$(VENV)/installed-for-tests: requirements-dev.txt $(VENV)/installed
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@
