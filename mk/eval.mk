# `mxhw eval` and the other users of torch. MXHW_PYTHON names a Python that has it already, in place of EVAL_ENV.

EVAL_ENV = $(BUILD)/eval-env
EVAL_PYTHON = $(or $(MXHW_PYTHON),$(EVAL_ENV)/bin/python)
eval_packages = $(if $(MXHW_PYTHON),,$(EVAL_ENV)/$(1).installed)

export TEXT VECTORS

.PHONY: eval-setup eval-table tuning-table inputs-in-fp32 gptq-peer gpu-table gpu-vectors test-eval test-torch

eval-setup: build $(call eval_packages,torch) ## Install torch and transformers for `mxhw eval`

# PyPI's torch brings gigabytes of CUDA, which eval does not use. conda-forge has a build without.
ifneq ($(shell command -v micromamba),)
$(EVAL_ENV)/created:
	rm -rf $(EVAL_ENV)
	micromamba create --yes --quiet --prefix "$(abspath $(EVAL_ENV))" --override-channels --channel conda-forge \
		'python=3.11' 'pytorch-cpu>=2.6,<3' pip >&2
	@touch $@
else
$(EVAL_ENV)/created: | need-python
	python3 -m venv --clear $(EVAL_ENV)
	@touch $@
endif

$(EVAL_ENV)/torch.installed $(EVAL_ENV)/eval.installed: $(EVAL_ENV)/%.installed: \
		mk/packages/requirements-%.txt $(EVAL_ENV)/created
	$(EVAL_PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

eval-table: eval-setup ## GPT-2's perplexity under each kind of scale. TEXT is WikiText-2's test split.
	@$(EVAL_PYTHON) scripts/eval_table.py --program $(MXHW) "$${TEXT:?give TEXT=FILE; docs/guides/quality.md says where to fetch it}"

tuning-table: eval-setup ## Two small models, tuned for five arithmetics. It takes TEXT too.
	@$(EVAL_PYTHON) scripts/tuning_table.py --program $(MXHW) -o $(BUILD)/tuned "$${TEXT:?give TEXT=FILE}"

inputs-in-fp32: eval-setup ## What the gates' roundings cost the INT4 models of tuning-table, which comes first
	@PYTHONPATH=$(BUILD)/python $(EVAL_PYTHON) scripts/inputs_in_fp32.py $(BUILD)/tuned/*/int4 --text "$${TEXT:?give TEXT=FILE}" --tokens 32768

PEER_ENV = $(BUILD)/llm-compressor-env

$(PEER_ENV)/installed: mk/packages/requirements-llm-compressor.txt | eval-setup
	$(EVAL_PYTHON) -m venv --clear --system-site-packages $(PEER_ENV)
	$(PEER_ENV)/bin/python -m pip install --quiet --disable-pip-version-check -r $< >&2
	@touch $@

gptq-peer: $(PEER_ENV)/installed ## llm-compressor's GPTQ in NVFP4, beside mxhw's tuning. It takes TEXT too.
	@$(PEER_ENV)/bin/python scripts/gptq_peer.py --program $(MXHW) -o $(BUILD)/gptq-peer "$${TEXT:?give TEXT=FILE}"

gpu-table: eval-setup ## How often each accumulator gives a GPU's bits in GPT-2, and the perplexity. It takes TEXT too.
	@PYTHONPATH=$(BUILD)/python $(EVAL_PYTHON) scripts/gpu_table.py --program $(MXHW) "$${TEXT:?give TEXT=FILE}"

gpu-vectors: need-run eval-setup ## Check the model and the RTL against the results of a GPU in VECTORS
	@PYTHONPATH=$(BUILD)/python $(EVAL_PYTHON) scripts/gpu_vectors.py $(MXHW) "$${VECTORS:?give VECTORS=FILE}"

test-integration test-torch: test-eval

test-eval: need-run need-engine venv-engine eval-setup $(call eval_packages,eval) ## Run the tests that need torch
	SPIKE="$(SPIKE)" MXHW=$(MXHW) $(EVAL_PYTHON) -m pytest -n $(JOBS) -m torch tests/eval tests/cli/test_measurements.py
