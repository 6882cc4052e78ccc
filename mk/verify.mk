# `make verify` prints the evidence of docs/developers/verification.md, and `make verify-PART` one part of it. ONLY keeps
# the designs whose options contain its text. `make test-integration` runs a seeded sample of each part.

VERIFY_PARTS := exhaustive random engines jobs presets netlists coverage mutants
VERIFY_SIZE ?= full
ONLY ?=
MXHW_VERIFY := $(BUILD)/mxhw_verify
CURRENT_TOOLS ?= $(BUILD)/current-tools
CONDA ?= micromamba

.PHONY: verify verify-quick verify-current verify-limits verify-control build-verify $(VERIFY_PARTS:%=verify-%)

verify: $(VERIFY_PARTS:%=verify-%) formal ## Exhaustive, random, gate-level, mutation and formal checks

build-verify: need-run need-verify build
	@cmake --build $(BUILD) -j $(JOBS) --target mxhw_verify >&2

verify-limits verify-control $(VERIFY_PARTS:%=verify-%): verify-%: build-verify
	@$(MXHW_VERIFY) $* $(VERIFY_SIZE) $(SEED) $(JOBS) '$(ONLY)'

verify-quick: build-verify
	@for part in $(VERIFY_PARTS) limits; do $(MXHW_VERIFY) $$part quick $(SEED) $(JOBS) '' || exit; done

verify-current: build-verify ## Check the presets with conda-forge's Verilator and Yosys (needs micromamba)
	@test -x $(CURRENT_TOOLS)/bin/yosys || $(CONDA) create -y -p $(abspath $(CURRENT_TOOLS)) -c conda-forge verilator yosys >&2
	@PATH="$(abspath $(CURRENT_TOOLS))/bin:$$PATH" $(MXHW_VERIFY) presets $(VERIFY_SIZE) $(SEED) $(JOBS) '$(ONLY)'

test-integration: verify-quick
