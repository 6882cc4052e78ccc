// What follows from an engine's configuration, for its generator and its model alike.
#pragma once

#include <mxhw/engine_config.hpp>
#include <mxhw/unit.hpp>
#include <string_view>
#include <vector>

namespace mxhw::detail {

// Of the generated units inside.
Config engine_tile(const EngineConfig& config);
Config engine_quant(const EngineConfig& config);

// One operand as memory holds it. Behind --scale-adapter narrow, that is with E8M0 scales.
Config stored_operand(Config operand);

struct EngineBuffers {
  int slots = 0;       // the beats that each operand's buffer holds
  long long bits = 0;  // of all the memories, with the one that gathers MX output
};
EngineBuffers engine_buffers(const EngineConfig& config);

std::vector<Port> engine_ports(const EngineConfig& config);

// As the command line spells them: those that a Config holds, and all.
std::string engine_tile_options(const EngineConfig& config);
std::string engine_options(const EngineConfig& config);

struct RegisterInfo {
  std::string_view name;
  std::uint32_t offset;
  bool is_writable;
  std::string_view meaning;
};

// Those that this tile's engine has: the formats' registers exist only with a list of formats.
std::vector<RegisterInfo> engine_registers(const Config& tile);

}  // namespace mxhw::detail
