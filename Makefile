PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --constraint constraints.txt
# Each target builds as much of .venv as it needs, if that is missing or out of date.
FOR_PLAY := .venv/.installed-for-play
LIBRARY := .venv/.library
INSTALLED := .venv/.installed
WITH_TESTS := .venv/.installed-tests
PAGE_TOOLS := node_modules/.package-lock.json
SOURCES := $(shell find gin_env agents -name '*.py')
# The dependencies that only training, statistics and pictures need. gin_agents.cli lists them too.
NOT_FOR_PLAY := filelock|matplotlib|pillow|scipy|tensorboard|tomli-w|torch
# Each worker takes neighbouring tests, so that it seldom builds a fixture that the other has.
PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist worksteal
RUN := runs/quickstart-$(shell date +%Y%m%d-%H%M%S)

WASM_LD ?= wasm-ld-22
WASM_OPT ?= npx --yes --package=binaryen@132.0.0 wasm-opt

.PHONY: help quickstart play site setup test test-browser lint format benchmark library wasm ladder derived

help:
	@echo "make play          play in a browser (ARGS=--terminal for the terminal); installs only what that needs"
	@echo "make quickstart    install, train for three minutes, and evaluate the result"
	@echo "make site          write the browser game to _site, as static files"
	@echo "make setup         only build .venv, with the test extras"
	@echo "make check         the quick check: Ruff, the layers, and the engine's and the docs' tests"
	@echo "make test          run the tests"
	@echo "make test-browser  run the browser tests; needs Chromium and Firefox"
	@echo "make lint          check the Python and the page's scripts; needs npm"
	@echo "make format        format both"
	@echo "make benchmark     measure the engine against OpenSpiel and RLCard"
	@echo "make library       compile now what an edit to a kernel has made stale"
	@echo "make wasm          rebuild the page's engine after an edit to a kernel; needs LLD and npm"
	@echo "make ladder        measure the levels' error rates again, after the coach changes"
	@echo "make derived       rebuild all that follows from the shipped weights, the ladder included"

quickstart: $(INSTALLED)
	$(BIN)/python train.py --minutes 3 --out $(RUN)
	$(BIN)/python evaluate.py $(RUN)/policy.safetensors simple expert --matches 1000

# The page runs WebAssembly, so only the terminal waits for the library.
play: $(FOR_PLAY) $(if $(findstring --terminal,$(ARGS)),$(LIBRARY))
	@$(BIN)/gin-rummy play $(ARGS)

site: $(FOR_PLAY)
	$(BIN)/gin-rummy site _site

setup: $(WITH_TESTS)

.PHONY: check
check: $(WITH_TESTS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(PYTEST) --quiet tests/core/test_melds_and_scoring.py tests/game tests/observations tests/envs \
	  tests/bots tests/storage tests/release tests/test_manual.py $(ARGS)

test: $(WITH_TESTS) $(LIBRARY)
	@if command -v node >/dev/null; then node --test tests/page/*/*.test.js; \
	  else echo "Without Node, the page's own tests are skipped."; fi
	$(PYTEST) $(ARGS)

test-browser: $(WITH_TESTS)
	$(PYTEST) tests/browser $(ARGS)

lint: $(WITH_TESTS) $(PAGE_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	@# Ruff bans `import agents` elsewhere, but here it cannot tell that from a relative import.
	! grep -rnE --include='*.py' '^\s*(from|import) agents\b' agents
	npm run lint

format: $(WITH_TESTS) $(PAGE_TOOLS)
	$(BIN)/ruff format .
	npm run format

benchmark: $(WITH_TESTS)
	$(BIN)/python benchmarks/speed.py

library: $(FOR_PLAY)
	$(BIN)/python -m gin_agents.prebuild

wasm: $(FOR_PLAY)
	NUMBA_BOUNDSCHECK=0 \
	  $(BIN)/python -m gin_agents.play.web.wasm --linker "$(WASM_LD)" --optimiser "$(WASM_OPT)"

ladder: $(FOR_PLAY)
	$(BIN)/python -m gin_agents.coach.ladder $(ARGS)

# The digest comes last, and a test compares it with the weights.
derived: $(WITH_TESTS) ladder
	$(BIN)/python benchmarks/reading.py --matches 2000 --picture checkpoints/reading.png
	$(BIN)/python -c 'from gin_agents.levels import shipped_digest; print(shipped_digest())' >checkpoints/derived.sha256

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "Python 3.11 to 3.14 is needed; name one with: make PYTHON=python3.13")'
	@[ "$$(uname -sm)" != "Darwin x86_64" ] || { echo "Numba has no build for Intel Macs." >&2; exit 1; }
	$(PYTHON) -m venv .venv

$(FOR_PLAY): pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' \
	  | grep -vE '^($(NOT_FOR_PLAY))\b' >.venv/playing.txt
	$(PIP) --requirement .venv/playing.txt 'setuptools>=77'
	GIN_RUMMY_PREBUILD=0 $(PIP) --no-deps --no-build-isolation --editable .
	@touch $@

$(LIBRARY): $(FOR_PLAY) $(SOURCES)
	$(BIN)/python -m gin_agents.prebuild
	@touch $@

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	@touch $(FOR_PLAY) $(LIBRARY) $@

$(WITH_TESTS): pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[test]'
	@touch $(FOR_PLAY) $(LIBRARY) $(INSTALLED) $@

$(PAGE_TOOLS): package-lock.json
	npm ci
