PYTHON ?= python3
BIN := .venv/bin
LAYERS := arena cli engine protocol training web
COMPILED := $(shell find engine -name '*.pyx' -o -name '*.pxd' -o -name '*.h') setup.py pyproject.toml

.PHONY: demo play test build lint bench clean

demo: build
	@for game in iro linkit sitrang gryphon chess; do $(BIN)/tilefish match $$game --games 4 --movetime 20 || exit; done

play: build .venv/extra-web
	$(BIN)/tilefish serve

test: build .venv/extra-web .venv/extra-cluster .venv/extra-test
	$(BIN)/pytest

build: .venv/installed .venv/compiled

lint: build .venv/extra-web .venv/extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(filter %.pyx %.pxd,$(COMPILED))
	@mkdir -p build/mypy/tilefish
	@for layer in $(LAYERS); do ln -sfn ../../../$$layer build/mypy/tilefish/$$layer; done
	$(BIN)/mypy $(addprefix -p tilefish.,$(LAYERS))

clean:
	rm -rf .venv build dist *.egg-info
	find engine -name '*.so' -delete

$(BIN)/python:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet 'setuptools>=77' 'Cython>=3.1'

.venv/installed: pyproject.toml | $(BIN)/python
	@echo 'Installing and compiling Tilefish; this takes a minute or two.'
	$(BIN)/pip install --quiet --no-build-isolation --editable .
	@touch $@ .venv/compiled

.venv/compiled: $(COMPILED) | .venv/installed
	$(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@

# An extra's packages alone: `pip install '.[extra]'` would compile the engine once more.
.venv/extra-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("$<", "rb"))["project"]["optional-dependencies"]["$*"], sep="\n")' > $@.txt
	$(BIN)/pip install --quiet --requirement $@.txt
	@touch $@
