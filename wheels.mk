# Wheels for Linux and Windows, built and checked on Linux (x86-64). The Makefile includes this.
# It needs micromamba; and for Windows, MinGW-w64 to build and Wine to check.

OWN_PYTHON := $(shell $(or $(wildcard $(BIN)/python),$(PYTHON)) -c 'import sys; print(*sys.version_info[:2], sep=".")')
NEWEST_PYTHON := 3.15
MANYLINUX := manylinux_2_17_x86_64
PYTHONS ?= $(OWN_PYTHON)

WHEELS := build/wheels
SDIST := $(WHEELS)/source
TOOLS := $(CURDIR)/build/tools
MINGW := x86_64-w64-mingw32-gcc
WINE := tests/wheel/wine
WINE_VENV := $(WHEELS)/wine/venv
WINE_PYTEST := env -u CI $(WINE) $(WINE_VENV)/Scripts/python.exe -P -m pytest --timeout 1800
CHECKERS := psutil pytest pytest-timeout
SUITE_PARTS ?= tests/arena tests/cli tests/protocol '--ignore tests/arena --ignore tests/cli --ignore tests/protocol'
CHECK_INSTALLED := -P -m pytest -q --noconftest -p no:cacheprovider tests/wheel/check_installed.py

# In a rule whose stem is a version of Python.
TAG = cp$(subst .,,$*)
CONDA = micromamba create --quiet --yes --prefix $@ --override-channels --channel conda-forge
QUIETLY = @$(1) > $(@D)/log 2>&1 || { cat $(@D)/log; exit 1; }
INSTALL_FOR_WINDOWS := $(BIN)/uv pip install --quiet --python $(BIN)/python --python-platform windows \
    --python-version $(OLDEST_PYTHON) --only-binary :all: --link-mode copy --target $(WINE_VENV)/Lib/site-packages \
    --requirements pyproject.toml

# With these variables, in a copy of the source that has the C of `make build`, so that Cython translates only once.
define BUILD_WHEEL
@echo 'Building a wheel in $(@D)'
@rm -rf $(@D) && cp -R $(SDIST) $(@D) && mkdir $(@D)/build && cp -R build/release $(@D)/build
$(call QUIETLY,$(1) $(BIN)/python -m build --no-isolation --wheel $(@D))
endef
RETAG = $(call QUIETLY,$(BIN)/wheel tags --remove --python-tag $(TAG) --abi-tag $(TAG) $(@D)/dist/*.whl)

.PHONY: wheels check-wheels check-linux-wheels check-windows-wheel test-windows
.PRECIOUS: $(TOOLS)/linux-python-% $(TOOLS)/windows-python-% $(WHEELS)/linux-%/built $(WHEELS)/windows-%/built

wheels: $(foreach version,$(PYTHONS),$(WHEELS)/linux-$(version)/built $(WHEELS)/windows-$(version)/built)
	@ls dist/*.whl

$(SDIST)/PKG-INFO: $(SOURCES) setup.py pyproject.toml .venv/compiled | .venv/extra-wheels
	@rm -rf $(@D) dist/tilefish-* && mkdir -p $(@D)
	$(call QUIETLY,$(BIN)/python -m build --no-isolation --sdist)
	@tar --extract --touch --strip-components 1 --directory $(@D) --file dist/tilefish-*.tar.gz

# For our own Python these are the objects of `make build`, which ccache has.
$(WHEELS)/linux-%/built: $(SDIST)/PKG-INFO | $(TOOLS)/linux-python-%
	$(call BUILD_WHEEL,LDSHARED='$(CC) -shared -s' SETUPTOOLS_EXT_SUFFIX=.cpython-$(subst .,,$*)-x86_64-linux-gnu.so \
	    $(if $(filter-out $(OWN_PYTHON),$*),CFLAGS=-I$(TOOLS)/linux-python-$*/include/python$*))
	$(RETAG)
	$(call QUIETLY,PATH=$(CURDIR)/$(BIN):$$PATH auditwheel repair --wheel-dir dist --plat $(MANYLINUX) \
	    $(@D)/dist/*.whl)
	@touch $@

$(WHEELS)/windows-%/built: $(SDIST)/PKG-INFO | $(TOOLS)/windows-python-%
	$(call BUILD_WHEEL,_PYTHON_HOST_PLATFORM=win-amd64 SETUPTOOLS_EXT_SUFFIX=.$(TAG)-win_amd64.pyd \
	    CC=$(MINGW) CFLAGS=-I$(TOOLS)/windows-python-$*/include \
	    LDSHARED='$(MINGW) -shared' LDFLAGS='-s $(TOOLS)/windows-python-$*/python$(subst .,,$*).dll')
	$(RETAG)
	@cp $(@D)/dist/*.whl dist && touch $@

$(TOOLS)/linux-python-%:
	$(CONDA) python=$* 'python_abi=*=*_$(TAG)'

$(TOOLS)/windows-python-%:
	$(CONDA) --platform win-64 python=$* 'python_abi=*=*_$(TAG)'

check-wheels: check-linux-wheels check-windows-wheel

check-linux-wheels: check-linux-$(OLDEST_PYTHON) check-linux-$(NEWEST_PYTHON)

# The PATH has nothing but that Python, and so no compiler.
check-linux-%: VENV = $(CURDIR)/$(WHEELS)/linux-$*/venv
check-linux-%: $(WHEELS)/linux-%/built
	$(TOOLS)/linux-python-$*/bin/python -m venv --clear --without-pip $(VENV)
	PATH=$(VENV)/bin $(BIN)/uv pip install --quiet --python $(VENV) --only-binary :all: $(CHECKERS) \
	    "$$(echo dist/*-$(TAG)-*linux*.whl)[web]"
	PYTHONDONTWRITEBYTECODE= PATH=$(VENV)/bin $(VENV)/bin/python $(CHECK_INSTALLED) -k 'not bench'

check-windows-wheel: $(WINE_VENV)/installed
	$(WINE) $(WINE_VENV)/Scripts/python.exe $(CHECK_INSTALLED)

# The two files from tests/wheel make up for what Wine 8 lacks. Its server can begin to spin after some thousands of
# processes, so each part of the suite has a new one. A failed test runs twice, since a busy machine can make it time out.
test-windows: $(WINE_VENV)/installed
	$(INSTALL_FOR_WINDOWS) --extra cluster --extra pettingzoo --extra test
	cp tests/wheel/sitecustomize.py $(WINE_VENV)/Lib/site-packages
	$(MINGW) -shared tests/wheel/bcryptprimitives.c -o $(WHEELS)/wine/prefix/drive_c/windows/system32/bcryptprimitives.dll
	status=0; for part in $(SUITE_PARTS); do \
	    $(WINE_PYTEST) --cache-clear --numprocesses $(TEST_PROCESSES) --dist loadfile $$part \
	        || $(WINE_PYTEST) --last-failed $$part || status=1; \
	    WINEPREFIX=$(CURDIR)/$(WHEELS)/wine/prefix wineserver --kill; \
	done; exit $$status

# Windows' own pip installs the wheel. The dependencies are put there from outside, which saves minutes.
$(WINE_VENV)/installed: $(WHEELS)/windows-$(OLDEST_PYTHON)/built
	rm -rf $(@D) && mkdir -p $(@D)
	$(WINE) $(TOOLS)/windows-python-$(OLDEST_PYTHON)/python.exe -m venv --without-pip $(@D)
	$(INSTALL_FOR_WINDOWS) --extra web pip $(CHECKERS)
	$(WINE) $(@D)/Scripts/python.exe -m pip install --quiet --no-index $(<D)/dist/*.whl
	@touch $@
