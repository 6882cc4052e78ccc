# The model's speed beside ggml's and OpenBLAS's, which are fetched for this alone. GGML=FOLDER and OPENBLAS=LIBRARY take
# those that you have. ONLY=TEXT measures just the rows whose names contain the text.

GGML ?= $(BUILD)/ggml/lib/ollama
OPENBLAS ?= $(BUILD)/openblas/lib/libopenblas.so.0

.PHONY: bench

bench: need-build $(GGML)/libggml-base.so.0 $(OPENBLAS) ## Time the model beside ggml and OpenBLAS (needs micromamba)
	@$(CONFIGURE) >&2
	@cmake --build $(BUILD) -j $(JOBS) --target mxhw_bench >&2
	@$(BUILD)/tests/bench/mxhw_bench $(GGML) $(OPENBLAS) best '$(ONLY)'
	@$(BUILD)/tests/bench/mxhw_bench $(GGML) $(OPENBLAS) avx2 '$(ONLY)'

# This package has ggml built for each instruction set, which conda-forge's llama.cpp does not.
$(BUILD)/ggml/lib/ollama/libggml-base.so.0:
	@command -v micromamba >/dev/null || { echo "make bench needs micromamba, or GGML=FOLDER" >&2; exit 2; }
	micromamba create --yes --quiet --no-deps -p $(abspath $(BUILD))/ggml -c conda-forge 'ollama=0.24.0=cpu*'

$(BUILD)/openblas/lib/libopenblas.so.0:
	@command -v micromamba >/dev/null || { echo "make bench needs micromamba, or OPENBLAS=LIBRARY" >&2; exit 2; }
	micromamba create --yes --quiet -p $(abspath $(BUILD))/openblas -c conda-forge 'libopenblas=0.3.34=*pthreads*'
