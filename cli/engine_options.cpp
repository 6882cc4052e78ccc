#include "cli/engine_options.hpp"

#include <algorithm>

namespace mxhw::cli {

void add_engine_options(Command& command) {
  std::ranges::find(command.parameters, "UNIT", &Parameter::name)->help +=
      "; or engine, an array with a bus and buffers";
  const EngineConfig usual;
  command
      .option("bus-bits", "N", "The width of an engine's AXI4 data, 32 to 512",
              std::to_string(usual.bus_bits))
      .is_of_engine = true;
  command
      .option("buffer-bytes", "N", "The size of an engine's memories together",
              std::to_string(usual.buffer_bytes))
      .is_of_engine = true;
}

EngineConfig read_engine(const Arguments& arguments) {
  arguments.refuse("with engine: choose --stages, and see what `mxhw synth engine` gives", {"clock-mhz"});
  const EngineConfig config{arguments.config(), static_cast<int>(arguments.integer("bus-bits", 32, 512)),
                            static_cast<int>(arguments.integer("buffer-bytes", 1, 1 << 24))};
  validate_engine(config);
  return config;
}

}  // namespace mxhw::cli
