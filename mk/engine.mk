# The engine in systems: examples/engine on a PicoRV32, on Spike and in SystemC; ZigZag; and a real MLP.

EXAMPLE := $(CURDIR)/examples/engine
SYSTEM = $(abspath $(BUILD))/soc
RISCV ?= riscv64-unknown-elf-
package_folder = $$($(PYTHON) -c 'from importlib.util import find_spec; print(*find_spec("$(1)").submodule_search_locations)')
SPIKE ?= $(call package_folder,riscv)/data
SPIKE_FLAGS ?= -D_GLIBCXX_USE_CXX11_ABI=0
STRICT = -Wall -Wextra -Wpedantic -Werror
SYSTEM_INCLUDES = -I$(SYSTEM) -I$(SYSTEM)/engine -Imodel/include -Imodel/spec/include -Imodel/adapters/systemc/include
NETWORK = $(EXAMPLE)/network.c $(SYSTEM)/engine/engine_driver.c

.PHONY: network firmware soc spike tlm zigzag engine-mlp

network: build venv-engine
	@$(MXHW) gen engine --scale-bits 4 --acc exact --name engine --package -o $(SYSTEM)/engine >&2
	@PYTHONPATH=$(BUILD)/python $(PYTHON) $(EXAMPLE)/make_network.py >$(SYSTEM)/network_data.h

firmware: need-engine network
	@$(RISCV)gcc -march=rv32im -misa-spec=2.2 -mabi=ilp32 -O2 -std=c99 $(STRICT) -ffreestanding -nostdlib $(SYSTEM_INCLUDES) \
		-T $(EXAMPLE)/firmware.ld $(EXAMPLE)/start.S $(EXAMPLE)/firmware.c $(NETWORK) -lgcc -o $(SYSTEM)/firmware.elf
	@$(RISCV)objcopy -O verilog --change-addresses -0x80000000 $(SYSTEM)/firmware.elf $(SYSTEM)/firmware.hex

soc: need-run firmware ## Boot a PicoRV32 under Verilator, and run a two-layer network on the engine
	@verilator --binary -Wall -fno-const-bit-op-tree -j $(JOBS) --Mdir $(SYSTEM)/verilated --top-module soc -MAKEFLAGS -s \
		$(EXAMPLE)/picorv32.vlt $(EXAMPLE)/soc.v $(SYSTEM)/engine/*.v $(SYSTEM)/engine/tb/engine_memory.v \
		"$(call package_folder,pythondata_cpu_picorv32)/verilog/picorv32.v" >&2
	@cd $(SYSTEM) && verilated/Vsoc

spike: firmware ## Run the same program on Spike, with the model as a plug-in
	@$(CXX) -std=c++20 $(STRICT) $(SPIKE_FLAGS) -shared -fPIC $(SYSTEM_INCLUDES) -isystem "$(SPIKE)/include" $(EXAMPLE)/spike_plugin.cpp \
		$(abspath $(BUILD))/python/mxhw/libmxhw.so -Wl,-rpath,$(abspath $(BUILD))/python/mxhw -o $(SYSTEM)/spike_plugin.so
	@LD_LIBRARY_PATH="$(SPIKE)/lib" "$(SPIKE)/bin/spike" --isa=rv32im_zicntr --extlib=$(SYSTEM)/spike_plugin.so \
		--device=mxhw_engine,0x20000000 $(SYSTEM)/firmware.elf </dev/null

tlm: need-integration network ## Run the same driver against the TLM target
	@$(CC) -std=c99 $(STRICT) $(SYSTEM_INCLUDES) -r $(NETWORK) -o $(SYSTEM)/network.o
	@$(CXX) -std=c++17 $(STRICT) $(SYSTEM_INCLUDES) $(EXAMPLE)/tlm_host.cpp $(SYSTEM)/network.o \
		$(BUILD)/model/libmxhw_model.a $(BUILD)/model/libmxhw_spec.a $$(pkg-config --libs systemc libhwy) -o $(SYSTEM)/tlm_host
	@SYSTEMC_DISABLE_COPYRIGHT_MESSAGE=1 $(SYSTEM)/tlm_host

ZIGZAG_DESIGN ?= mac --scale-bits 4 --acc exact --stages 4

zigzag: need-run build venv-engine ## Measure ZIGZAG_DESIGN, and have ZigZag map a layer of GPT-2 onto it
	@$(MXHW) synth $(ZIGZAG_DESIGN) --energy gaussian --zigzag $(BUILD)/zigzag $(LIBRARY)
	@$(PYTHON) examples/zigzag/map_layer.py $(BUILD)/zigzag

engine-mlp: need-run eval-setup ## Run a real MLP of GPT-2 through the engine's RTL
	@PYTHONPATH=$(BUILD)/python $(EVAL_PYTHON) scripts/engine_mlp.py $(MXHW) $(ENGINE_OPTIONS)

test-integration: soc spike tlm zigzag
