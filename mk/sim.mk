# `make sim` runs the standard suite. With MODEL, a Hugging Face name or a local file or folder, it streams that
# model's weights instead, encoded by FORMAT, SCALE_BITS and SCALE_MANTISSA. SIM_OPTIONS adds options to every
# `mxhw sim`.

SEED ?= 1
FORMAT ?=
SCALE_MANTISSA ?=
# A whole byte, unless the scale is a power of two.
SCALE_BITS ?= $(if $(filter nvfp4%,$(FORMAT))$(filter-out 0,$(SCALE_MANTISSA)),8,4)
SIM_UNITS ?= dequant mac
SIM_OPTIONS ?=
SIM = $(MXHW) sim --seed $(SEED) -j $(JOBS) $(SIM_OPTIONS)
SIM_ENCODING = $(FORMAT:%=--format %) --scale-bits $(SCALE_BITS) $(SCALE_MANTISSA:%=--scale-mantissa %)

# The shell reads MODEL from the environment, so a path may hold any character.
export MODEL
MODEL_IS_LOCAL := $(shell test -e '$(subst ','\'',$(value MODEL))' && echo yes)

.PHONY: sim sim-suite sim-weights

sim: $(if $(value MODEL),sim-weights,sim-suite) ## Check the Verilog against the model; MODEL=NAME streams real weights

sim-suite: need-run build
	@$(SIM) all

sim-weights: need-run build $(if $(MODEL_IS_LOCAL),,venv-hub)
	@weights=$(if $(MODEL_IS_LOCAL),"$$MODEL","$$($(PYTHON) scripts/fetch_model.py "$$MODEL")") && \
	for unit in $(SIM_UNITS); do \
		$(SIM) $$unit $(SIM_ENCODING) --weights "$$weights" && echo || exit; \
	done

test-integration: sim-suite
