# Measurements on real checkpoints. MODEL is a Hugging Face name, or a local file or folder.

export MODEL
# The shell expands the name, so it may hold any character.
FETCH_CHECKPOINT = checkpoint=$$($(PYTHON) scripts/fetch_model.py "$${MODEL:-openai-community/gpt2}")

.PHONY: replicate accumulator-error bench-analyze

replicate: build venv-torch ## Repeat the published table of scale bits against block size
	@$(PYTHON) scripts/replicate.py --program $(MXHW)

accumulator-error: build venv-hub ## Each accumulator's error on GPT-2's weights, or on MODEL's
	@$(FETCH_CHECKPOINT) && $(BUILD)/accumulator_error "$$checkpoint"

bench-analyze: build venv-hub ## Time `mxhw analyze` on GPT-2, or on MODEL
	@$(FETCH_CHECKPOINT) && $(PYTHON) scripts/time_analyze.py $(MXHW) "$$checkpoint"
