# The build on other systems than the one at hand.

FMT12 ?= $(BUILD)/fmt12

.PHONY: test-debian13 test-fmt12

test-debian13: need-debian13 need-git ## Run make and make test in a fresh Debian 13 root (needs root; slow)
	scripts/in-debian13 all test CMAKE_FLAGS=-DMXHW_WERROR=ON

test-fmt12: need-build $(FMT12)/include/fmt/format.h ## Build the program against conda-forge's fmt 12 (needs micromamba)
	cmake -S . -B $(FMT12)/build -G Ninja --log-level=WARNING $(UNITY_FLAGS) -DMXHW_WERROR=ON \
		-DCMAKE_BUILD_TYPE=None -Dfmt_DIR=$(abspath $(FMT12))/lib/cmake/fmt
	cmake --build $(FMT12)/build -j $(JOBS) --target mxhw
	$(FMT12)/build/mxhw explain 1 2 3 >/dev/null

$(FMT12)/include/fmt/format.h:
	@command -v micromamba >/dev/null || { echo "make test-fmt12 needs micromamba, or FMT12=PREFIX" >&2; exit 2; }
	micromamba create --yes --quiet --no-deps -p $(abspath $(FMT12)) -c conda-forge 'fmt=12'
