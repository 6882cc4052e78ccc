# The linters. Each checks every file that git knows or would add.
.PHONY: lint lint-format lint-tidy lint-examples lint-verilog lint-python lint-shell format

tracked = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))
C_FILES = $(call tracked,'*.c' '*.h' '*.cpp' '*.hpp')

lint: lint-format lint-python lint-shell lint-verilog lint-tidy lint-examples ## Run every linter

lint-format: need-lint need-git
	@clang-format --dry-run --Werror $(C_FILES)

LINT_BUILD = $(BUILD)/lint
TIDY_FLAGS = -quiet -extra-arg=-fno-caret-diagnostics

# Whatever the main build does, this one joins each library into one file: most of clang-tidy's time goes on headers.
# So it also finds names that clash when joined.
lint-tidy: need-build need-test need-integration need-lint
	cmake -S . -B $(LINT_BUILD) --log-level=WARNING $(UNITY_FLAGS) -DMXHW_TESTS=ON -DMXHW_INTEGRATION_TESTS=ON
	run-clang-tidy -p $(LINT_BUILD) -j $(JOBS) $(TIDY_FLAGS) -config="$$(cat .clang-tidy)"

# The programs that are built outside the main project. One includes a generated unit.
lint-examples: need-run need-integration need-lint build network
	sed 's/@[a-z_]*@/1024/' compile/model.h.in >$(SYSTEM)/model.h
	clang-tidy $(TIDY_FLAGS) examples/llama/*.c -- -DPROMPT=1 -DCOUNT=1 $(SYSTEM_INCLUDES)
	$(MXHW) gen mac --scale-bits 4 --acc exact --name mac4 --systemc -o $(LINT_BUILD)/mac4
	verilator --sc --top-module mac4 --Mdir $(LINT_BUILD)/mac4/systemc $(LINT_BUILD)/mac4/*.v
	clang-tidy $(TIDY_FLAGS) examples/c/*.c -- -Imodel/include
	clang-tidy $(TIDY_FLAGS) examples/engine/*.c $(SYSTEM)/engine/engine_driver.c -- -ffreestanding $(SYSTEM_INCLUDES)
	ls examples/*/*.cpp tests/model/portability/*.cpp | xargs -P $(JOBS) -I FILE clang-tidy $(TIDY_FLAGS) FILE -- -std=c++20 \
		-I. $(SYSTEM_INCLUDES) -isystem "$(SPIKE)/include" -isystem $(LINT_BUILD)/mac4/systemc \
		-isystem "$$(verilator --getenv VERILATOR_ROOT)/include"

VERILATOR_LINT = verilator --lint-only -Wall

# The generator defines the macros of rtl/lib, so its modules are linted within designs that use them all.
lint-verilog: need-build need-run build
	rm -rf $(LINT_BUILD)/verilog
	$(MXHW) gen engine --block-size 4 --clock-gating --name engine -o $(LINT_BUILD)/verilog/engine
	$(MXHW) gen engine --block-size 4 --format mxint4 --rotate --name rotating -o $(LINT_BUILD)/verilog/rotating
	$(MXHW) gen dot --block-size 64 --stages 3 --handshake registered --name dot -o $(LINT_BUILD)/verilog/dot
	$(MXHW) gen dot --block-size 4 --handshake registered --name skid -o $(LINT_BUILD)/verilog/skid
	@for file in rtl/lib/*.v rtl/lib/engine/*.v; do \
		grep -qFR -- "$$(head -1 $$file | cut -d: -f2-)" $(LINT_BUILD)/verilog || { echo "No linted design uses $$file"; exit 1; }; \
	done
	@set -e; for define in '' -DMXHW_ASSERTIONS; do \
		for design in $(filter-out rtl/lib/,$(wildcard rtl/*/)) $(LINT_BUILD)/verilog/*/; do $(VERILATOR_LINT) $$define "$$design"*.v; done; \
	done
	$(VERILATOR_LINT) --top-module mxhw_pkg model/adapters/dpi/mxhw_pkg.sv

lint-python: need-git venv-lint
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy $(call tracked,'*.py' ':!tests')

lint-shell: need-lint need-git
	shellcheck $(shell grep -lE '^\#!.*[/ ](ba)?sh$$' $(call tracked,.ci scripts examples tests '*.sh'))

format: need-lint need-git venv-lint ## Format the C++ and Python sources
	@clang-format -i $(C_FILES)
	$(PYTHON) -m ruff format
