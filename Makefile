PYTHON ?= python3
BIN := .venv/bin
# Each target builds .venv first if it is missing or out of date.
INSTALLED := .venv/.installed
WITH_TESTS := .venv/.installed-tests
RUN := runs/quickstart-$(shell date +%Y%m%d-%H%M%S)

WASM_LD ?= wasm-ld-22
WASM_OPT ?= npx --yes --package=binaryen@132.0.0 wasm-opt

.PHONY: help quickstart play setup test test-browser lint benchmark wasm

help:
	@echo "make quickstart    install, train for three minutes, and evaluate the result"
	@echo "make play          play the champion in a browser (ARGS=--terminal for the terminal)"
	@echo "make setup         only build .venv, with the test extras"
	@echo "make test          run the tests"
	@echo "make test-browser  run the browser tests; needs Chromium and Firefox"
	@echo "make lint          run Ruff and mypy"
	@echo "make benchmark     measure the engine against OpenSpiel and RLCard"
	@echo "make wasm          rebuild the page's engine after a change to compiled code; needs LLD and npm"

quickstart: $(INSTALLED)
	$(BIN)/python train.py --minutes 3 --out $(RUN)
	$(BIN)/python evaluate.py $(RUN)/policy.safetensors simple expert --matches 1000

play: $(INSTALLED)
	@$(BIN)/gin-rummy play $(ARGS)

setup: $(WITH_TESTS)

test: $(WITH_TESTS)
	$(BIN)/python -m pytest --numprocesses 2 $(ARGS)

test-browser: $(WITH_TESTS)
	$(BIN)/python -m pytest --numprocesses 2 tests/browser $(ARGS)

lint: $(WITH_TESTS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	@# Ruff bans `import agents` elsewhere, but here it cannot tell that from a relative import.
	! grep -rnE --include='*.py' '^\s*(from|import) agents\b' agents

benchmark: $(WITH_TESTS)
	$(BIN)/python benchmarks/speed.py

# With no processor's features, the dense layers take the tile that suits WebAssembly.
wasm: $(INSTALLED)
	NUMBA_CPU_NAME=generic NUMBA_CPU_FEATURES= NUMBA_BOUNDSCHECK=0 \
	  $(BIN)/python -m gin_agents.play.web.wasm --linker "$(WASM_LD)" --optimiser "$(WASM_OPT)"

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed; name one with: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt --editable .
	@touch $@

$(WITH_TESTS): pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt --editable '.[test]'
	@touch $@ $(INSTALLED)
