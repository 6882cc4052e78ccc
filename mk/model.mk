# Checks of the C++ code in other builds than the usual one.

.PHONY: sanitize portability

SUITES = $(patsubst tests/%/CMakeLists.txt,%_tests,$(shell grep -l '^mxhw_test' tests/*/CMakeLists.txt))

# $(call sanitized,FOLDER,SANITIZERS) builds and runs every suite in $(BUILD)/FOLDER.
define sanitized
cmake -S . -B $(BUILD)/$(1) -G Ninja --log-level=WARNING $(UNITY_FLAGS) $(CMAKE_FLAGS) -DMXHW_TESTS=ON \
	-DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_CXX_FLAGS="-g1 $(addprefix -fsanitize=,$(2)) -fno-sanitize-recover=all"
cmake --build $(BUILD)/$(1) -j $(JOBS) --target $(SUITES)
ctest --test-dir $(BUILD)/$(1) -j $(JOBS) --output-on-failure --no-tests=error
endef

sanitize: need-build need-run need-test need-verify need-integration ## Run the C++ tests under the address, undefined-behaviour and thread sanitizers
	$(call sanitized,address,address undefined)
	$(call sanitized,thread,thread)

portability: need-build need-portability ## Compare the model's bits without Highway, under -ffast-math and Clang, and on emulated Arm
	tests/model/portability/run $(BUILD)/portability
