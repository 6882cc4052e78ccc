# `make` builds mxhw, checks its hardware against the model and prices it. `make help` lists the targets.

BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
VENV ?= .venv
MXHW := $(BUILD)/mxhw
PYTHON := $(VENV)/bin/python

.DEFAULT_GOAL := all
# Each step uses every core by itself.
.NOTPARALLEL:
.PHONY: all build build-tests test test-cpp test-python clean help
.PHONY: build-integration-tests test-integration test-integration-cpp test-integration-python

all: need-run build sim synth ## Install what is missing, build, then run sim and synth

# need-NAME installs the Debian packages of mk/packages/NAME.txt. INSTALL=no leaves the system alone.
need-%:
	@$(if $(filter no,$(INSTALL)),:,scripts/need-packages mk/packages/$*.txt)

# venv-NAME installs mk/packages/requirements-NAME.txt into the project's virtual environment.
venv-%: need-python $(VENV)/%.installed ;

.PRECIOUS: $(VENV)/%.installed
$(VENV)/%.installed: mk/packages/requirements-%.txt
	test -x $(PYTHON) || python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

# Each library is compiled as one file, which halves the time. CMAKE_FLAGS=-DCMAKE_UNITY_BUILD=OFF suits editing better.
UNITY_FLAGS = -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
FIRST_FLAGS = $(if $(shell command -v ninja),-G Ninja) $(UNITY_FLAGS)
CONFIGURE = cmake -S . -B $(BUILD) $(if $(wildcard $(BUILD)/CMakeCache.txt),,$(FIRST_FLAGS)) \
	--log-level=WARNING $(CMAKE_FLAGS)

build: need-build ## Build the program, build/mxhw, and the libraries
	@$(CONFIGURE) >&2
	@cmake --build $(BUILD) -j $(JOBS) >&2

build-tests: need-build need-run need-test
	$(CONFIGURE) -DMXHW_TESTS=ON -DMXHW_INTEGRATION_TESTS=OFF
	cmake --build $(BUILD) -j $(JOBS)

build-integration-tests: need-build need-run need-test need-verify need-integration need-git
	$(CONFIGURE) -DMXHW_TESTS=ON -DMXHW_INTEGRATION_TESTS=ON
	cmake --build $(BUILD) -j $(JOBS)

# A fragment adds its own checks with `test: its-target` or `test-integration: its-target`.
test: test-cpp test-python ## Build, and run the tests that need only make's tools and the test frameworks

test-integration: test-integration-cpp test-integration-python ## Run the slow tests, and those that need other tools

CTEST = ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure --no-tests=error
PYTEST = PATH="$(abspath $(VENV))/bin:$$PATH" MXHW=$(MXHW) $(PYTHON) -m pytest

test-cpp: build-tests
	$(CTEST) --label-exclude integration

test-python: build-tests venv-test
	$(PYTEST) -n $(JOBS) -m 'not integration and not slow and not torch' tests

test-integration-cpp: build-integration-tests
	$(CTEST) --label-regex integration

test-integration-python: build-integration-tests venv-test venv-hub venv-integration
	$(PYTEST) -n $(JOBS) -m 'integration and not slow and not torch' tests

clean: ## Remove the build folder
	rm -rf $(BUILD)

help: ## List these targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 20

include $(wildcard mk/*.mk)
