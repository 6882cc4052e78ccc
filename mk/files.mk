.PHONY: bench-files fuzz round-trip test-architectures test-formats

FUZZ_SECONDS ?= 60
FUZZ_READERS ?= $(notdir $(wildcard tests/fuzz/corpus/*))
FUZZ_BUILD := $(BUILD)-fuzz
FUZZ_FLAGS := -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

fuzz: need-build need-fuzz ## Fuzz each file reader for FUZZ_SECONDS, with libFuzzer
	cmake -S . -B $(FUZZ_BUILD) -G Ninja --log-level=WARNING -DMXHW_TESTS=ON -DMXHW_INTEGRATION_TESTS=OFF \
		-DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS='$(FUZZ_FLAGS)'
	cmake --build $(FUZZ_BUILD) -j $(JOBS) --target mxhw_fuzz
	@scripts/fuzz $(FUZZ_BUILD) $(FUZZ_SECONDS) $(FUZZ_READERS)

bench-files: need-bench-files build venv-test ## Measure the speed, scaling and memory of mxhw encode
	$(PYTHON) scripts/bench_files.py --mxhw $(MXHW)

test-integration: test-formats

test-formats: eval-setup $(call eval_packages,formats) ## Exchange files with gguf, compressed-tensors and torchao
	MXHW=$(MXHW) $(EVAL_PYTHON) -m pytest -m torch tests/cli/test_other_tools.py tests/cli/test_exports.py

test-architectures: eval-setup $(call eval_packages,formats) ## Export and load every architecture that mxhw calls checked
	ALL_ARCHITECTURES=1 MXHW=$(MXHW) $(EVAL_PYTHON) -m pytest -m torch tests/cli/test_exports.py

$(EVAL_ENV)/formats.installed: mk/packages/requirements-formats.txt $(EVAL_ENV)/torch.installed
	$(EVAL_PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

round-trip: build venv-hub venv-torch ## Pack GPT-2 or MODEL, decode it and run it in transformers
	$(PYTHON) scripts/round_trip.py --mxhw $(MXHW) "$$($(PYTHON) scripts/fetch_model.py "$${MODEL:-openai-community/gpt2}")"
