# Whole models on an engine.

COMPILED ?= $(BUILD)/compiled
SPEAK_ENGINE ?= --format mxint4+mxint6 --format-b mxint6 --scale-mantissa 4 --rotate --acc exact --rows 4 --cols 1
SMALL_MODEL = "$${MODEL:-HuggingFaceTB/SmolLM2-135M}"
MACROS = $(if $(value SRAM),--sram "$$SRAM")
TEXTS = $(if $(value TEXT),,$(BUILD)/manual.txt) $(if $(value TUNE_TEXT),,tuning-text)
export PROMPT SRAM

.PHONY: speak llama llama-spike chip-study rtl-tokens

speak: need-run eval-setup $(TEXTS) ## Tune and compile a small model, and have it speak through the engine's Verilog: MODEL=, PROMPT=
	@$(MXHW) compile $(SMALL_MODEL) $(SPEAK_ENGINE) --text $(TUNING_TEXT) -j $(JOBS) -o $(COMPILED) $(LIBRARY) $(MACROS)
	@$(MXHW) eval $(COMPILED) --text $(STUDY_TEXT) --tokens 1024 -j $(JOBS)
	@echo "On the engine's model:"
	@$(MXHW) run $(COMPILED) --prompt="$${PROMPT:-The capital of France is}" --tokens 16
	@echo "On its Verilog:"
	@$(MXHW) run $(COMPILED) --prompt="$${PROMPT:-The capital of France is}" --tokens 2 --rtl

# The default is "The capital of France is", for SmolLM2.
PROMPT_TOKENS ?= 504 3575 282 4649 314
LLAMA = LIBRARY=$(BUILD)/python/mxhw examples/llama/run.sh

llama: build ## Generate from the folder COMPILED in plain C, against the engine's model
	@$(LLAMA) host $(COMPILED) 8 $(PROMPT_TOKENS)

llama-spike: need-engine venv-engine build ## The same on Spike
	@SPIKE="$(SPIKE)" SPIKE_FLAGS="$(SPIKE_FLAGS)" RISCV=$(RISCV) $(LLAMA) spike $(COMPILED) 8 $(PROMPT_TOKENS)

chip-study: need-run eval-setup $(TEXTS) ## Choose an engine for a model: MODEL=, TEXT=, LIBERTY=, SRAM=
	@$(MXHW) sweep engine --file explore/studies/chips.txt --model $(SMALL_MODEL) --text $(STUDY_TEXT) --tokens 4096 \
		--tune $(TUNING_TEXT) -j $(JOBS) -o $(BUILD)/chip-study $(LIBRARY) $(MACROS) $(STUDY_FLAGS)

rtl-tokens: need-run eval-setup ## Whole tokens of two models on the engine's Verilog, beside its model. It takes TEXT.
	@$(EVAL_PYTHON) scripts/rtl_tokens.py --program $(MXHW) -o $(BUILD)/rtl-tokens "$${TEXT:?give TEXT=FILE}"
