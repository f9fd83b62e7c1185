PYTHON ?= python3
BIN := .venv/bin
COMMA := ,
LAYERS := arena cli engine envs protocol training web
GAMES = $(shell $(BIN)/python -c 'from tilefish.engine import GAMES; print(*GAMES)')
WHEEL_BIN := $(CURDIR)/build/wheel/venv/bin
SANITIZERS := -fsanitize=address,undefined
SOAK_TESTS ?= tests/engine $(wildcard tests/*/test_fuzz.py) tests/protocol/test_endurance.py
# One more than the cores, since many tests wait for a clock or a browser.
TEST_PROCESSES ?= $(shell $(BIN)/python -c 'import os; print(min(os.cpu_count() + 1, 4))')
SOURCES := $(shell find $(LAYERS) -type f -not -name '*.so' -not -name '*.pyc')
COMPILED := $(shell find engine -name '*.pyx' -o -name '*.pxd' -o -name '*.h') setup.py pyproject.toml

OLDEST_PYTHON := $(shell sed -n 's/^requires-python = ">=\(.*\)"/\1/p' pyproject.toml)
OLDEST_CYTHON := $(shell sed -n 's/^requires = .*"Cython>=\([0-9.]*\)".*/\1/p' pyproject.toml)
# Prints a list of requirements from pyproject.toml.
REQUIREMENTS = $(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))$(1), sep="\n")'

.PHONY: demo play test build lint check-cython check-python bench soak clean

demo: build
	@for game in $(GAMES); do $(BIN)/tilefish match $$game --games 4 --movetime 20 || exit; done

play: build .venv/extra-web
	$(BIN)/tilefish serve

test: build .venv/extra-web .venv/extra-cluster .venv/extra-test
	$(BIN)/pytest --numprocesses $(TEST_PROCESSES) --dist loadfile

build: .venv/installed .venv/compiled
	@$(BIN)/python -m compileall -q $(LAYERS)

include wheels.mk

lint: build .venv/extra-web .venv/extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@PATH=$(CURDIR)/$(BIN):$$PATH cython-lint $(filter %.pyx %.pxd,$(COMPILED))
	@mkdir -p build/mypy/tilefish
	@for layer in $(LAYERS); do ln -sfn ../../../$$layer build/mypy/tilefish/$$layer; done
	$(BIN)/mypy $(addprefix -p tilefish.,$(LAYERS))
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 $(addprefix -p tilefish.,$(LAYERS))
	$(BIN)/mypy examples
	cd build/mypy && $(CURDIR)/$(BIN)/lint-imports --no-cache --no-logo $(CURDIR)/pyproject.toml

# The oldest Cython that pyproject.toml allows can translate every module, from the source distribution alone.
check-cython: $(SDIST)/PKG-INFO
	rm -rf build/oldest && mkdir -p build/oldest
	$(BIN)/pip install --quiet --target build/oldest/cython 'Cython==$(OLDEST_CYTHON)'
	cp -R $(SDIST) build/oldest/source
	cd build/oldest/source && PYTHONPATH=../cython $(CURDIR)/$(BIN)/python setup.py --version > /dev/null

# What is measured is a wheel, installed where the checkout cannot be seen.
build/wheel/installed: $(SDIST)/PKG-INFO
	$(call BUILD_WHEEL)
	$(PYTHON) -m venv $(@D)/venv
	$(@D)/venv/bin/pip install --quiet $(@D)/dist/*.whl
	@touch $@

bench: build build/wheel/installed
	$(WHEEL_BIN)/pip install --quiet hypothesis open-spiel psutil pytest pytest-benchmark pytest-timeout \
	    $$($(call REQUIREMENTS,["project"]["optional-dependencies"]["web"]))
	$(WHEEL_BIN)/pytest bench --timeout 0 --benchmark-quiet --continue-on-collection-errors $(BENCH_FLAGS)

# The fuzzing and endurance tests at twenty times their length, on code built with AddressSanitizer and UBSan.
soak: build .venv/extra-web .venv/extra-test
	rm -rf build/soak
	TILEFISH_DEBUG=1 CFLAGS='$(SANITIZERS) -fno-sanitize-recover=all' LDFLAGS='$(SANITIZERS)' \
	    $(BIN)/python setup.py --quiet build --build-base build/soak --build-lib build/soak/lib
	TILEFISH_SOAK=20 PYTHONPATH=$(CURDIR)/build/soak/lib ASAN_OPTIONS=detect_leaks=0 \
	    LD_PRELOAD=$$($(CC) -print-file-name=libasan.so) $(BIN)/pytest --timeout 0 --capture=sys $(SOAK_TESTS)

clean:
	rm -rf .venv build dist *.egg-info
	find engine -name '*.so' -delete

check-python: CHECKED = $(or $(wildcard $(BIN)/python),$(PYTHON))
check-python:
	@$(CHECKED) -c 'import sys; found = tuple(sys.version_info[:2]); sys.exit(found < ($(subst .,$(COMMA),$(OLDEST_PYTHON))) and \
	    "Tilefish needs Python $(OLDEST_PYTHON) or later, but $(CHECKED) is %d.%d. " % found + \
	    "Name another, as in: $(if $(wildcard $(BIN)/python),make clean; )make PYTHON=python$(OLDEST_PYTHON)")'

$(BIN)/python: | check-python
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml | $(BIN)/python
	@echo 'Installing and compiling Tilefish; this takes a minute or two.'
	@$(call REQUIREMENTS,["build-system"]["requires"]) > $@.txt
	$(BIN)/pip install --quiet --requirement $@.txt
	$(BIN)/pip install --quiet --no-build-isolation --editable .
	@touch $@ .venv/compiled

.venv/compiled: $(COMPILED) | .venv/installed
	@# A twin that is no longer built would still be loaded. The others are copied back from build/.
	@find engine -name '*.so' -delete
	$(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@

# An extra's packages alone: `pip install '.[extra]'` would compile the engine once more.
.venv/extra-%: pyproject.toml | $(BIN)/python
	@$(call REQUIREMENTS,["project"]["optional-dependencies"]["$*"]) > $@.txt
	$(BIN)/pip install --quiet --requirement $@.txt
	@touch $@
