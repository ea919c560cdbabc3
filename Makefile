PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: report study publish republish test slow lowest ptx lint bench docs messages lab notebooks

report: $(VENV)/.has-core
	$(BIN)/dragulji report --out out/report

study: $(VENV)/.has-core
	$(BIN)/dragulji study $(FLAGS)

# reports/, in both languages. After a change of wording alone, `republish` plays no deals.
PUBLISHING := $(BIN)/python -m dragulji.analysis.report.publishing
publish: $(VENV)/.has-core
	$(PUBLISHING) play out/published.pickle
	$(PUBLISHING) write out/published.pickle reports

republish: $(VENV)/.has-core
	$(PUBLISHING) write out/published.pickle reports

test: $(VENV)/.has-dev
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist loadfile

# The simulator under plain njit. Run it after changing numba or sim/machine.
slow: $(VENV)/.has-dev
	$(BIN)/python -m pytest -q -m slow

# The study app in Firefox and WebKit. It needs geckodriver, WebKitWebDriver and xvfb-run on the path.
.PHONY: browsers
browsers: $(VENV)/.has-dev
	DRAGULJI_BROWSERS=1 xvfb-run -a $(BIN)/python -m pytest -q -n0 tests/study/test_study_other_browsers.py

# The tests, with each library at the lower bound that pyproject.toml gives it. Needs Python 3.11.
LOWEST := out/lowest
TESTS ?= tests
lowest: $(LOWEST)/.ready
	NUMBA_CACHE_DIR=$(abspath $(LOWEST))/kernels $(LOWEST)/bin/python -m pytest -q $(TESTS)

$(LOWEST)/.ready: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	grep -oE '[a-z0-9_-]+>=[0-9.]+' pyproject.toml | sed 's/>=/==/' > $(LOWEST)/bounds.txt
	$(LOWEST)/bin/python -m pip install --quiet --disable-pip-version-check --prefer-binary \
	    -c $(LOWEST)/bounds.txt -e '.[cluster,jupyter,rl,train]' \
	    axe-playwright-python hypothesis nbclient playwright pytest setuptools
	@touch $@

# Whether the batch kernel still compiles for a GPU. None is needed, and nothing is run.
PTX := out/ptx
ptx: $(PTX)/.ready
	PYTHONPATH=. $(PTX)/bin/python tests/compile_to_ptx.py

$(PTX)/.ready: constraints.txt
	$(PYTHON) -m venv $(PTX)
	$(PTX)/bin/python -m pip install --quiet --disable-pip-version-check -c constraints.txt \
	    numba 'numba-cuda[cu12]>=0.30,<0.31'
	@touch $@

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks $(FLAGS)

# Rewrite the outputs shown in the README and the manual.
docs: $(VENV)/.has-dev
	$(BIN)/python -m pytest -q tests/test_docs.py --refresh-docs

# Gather the sentences that players read into each language's catalogue.
messages: $(VENV)/.has-core
	mkdir -p out
	$(BIN)/pybabel -q extract --no-location --sort-output --project Dragulji -o out/messages.pot analysis dragulji/_cli dragulji/_study
	$(BIN)/pybabel -q update -i out/messages.pot -l sr_Latn -o analysis/text/locale/sr.po \
	    --no-fuzzy-matching --ignore-obsolete --ignore-pot-creation-date

# It serves the whole clone, since the notebooks link to the manual.
lab: $(VENV)/.has-jupyter
	$(BIN)/jupyter lab --ServerApp.root_dir=. --LabApp.default_url=/lab/tree/notebooks

# Execute the notebooks in place, at full size.
notebooks: $(VENV)/.has-dev
	$(BIN)/python notebooks/execute.py

# The recipes of the shipped data, in order. Stored runs name the released weights, so these write
# to out/, and new weights ship under a new name.
SIZES := 2 3 4 5 6 7 8 9
.PHONY: strong expert solutions cards table-cards rivals table-model

strong: $(VENV)/.has-core
	$(BIN)/dragulji tune opener --players 4 --deals 8M --generations 50 --seed 1 --out out/strong.toml

expert: $(VENV)/.has-train
	$(BIN)/python -m dragulji.analysis.training.shipping out/expert 2500k 4 1

solutions: $(SIZES:%=out/expert-solved-%.toml)
cards: $(SIZES:%=out/expert-card-%.json)
table-cards: $(SIZES:%=out/table-cards/cards-%.json)

out/expert-solved-%.toml: | $(VENV)/.has-core
	$(BIN)/dragulji solve --players $* --policy expert --deals 250k --steps 4 --seed 1 --out $@

out/expert-card-%.json: out/expert-solved-%.toml
	$(BIN)/dragulji card --players $* --solution $< --deals 16k --seed 1 --json > $@

# For analysis/card/data. The counts are the deals to fit on, to solve on and to measure on.
out/table-cards/cards-%.json: | $(VENV)/.has-core
	$(BIN)/python -m dragulji.analysis.card.shipping $(@D) $* 40k 150k 40k

# No stored run names these, so they are written in place.
rivals: $(VENV)/.has-core
	$(BIN)/python -m dragulji.analysis.training.rival_data

table-model: $(VENV)/.has-train
	$(BIN)/python -m dragulji.analysis.training.table_model out/table-model 2400

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Dragulji needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-core: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[$*]'
	@touch $@
