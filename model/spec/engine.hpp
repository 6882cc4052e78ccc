// What follows from an engine's configuration, for its generator and its model alike.
#pragma once

#include <mxhw/engine_config.hpp>
#include <string_view>
#include <utility>
#include <vector>

#include "signature.hpp"

namespace mxhw::detail {

// What validate() asks of an engine, beyond its tile.
void validate_bus_and_buffers(const Config& config);

// Of the generated units inside.
Config engine_tile(Config config);
Config engine_quant(const Config& config);

// One operand as memory holds it. Behind --scale-adapter narrow, that is with E8M0 scales.
Config stored_operand(Config operand);

int least_buffer_bytes(const Config& config);
// The beats that each operand's buffer holds.
int buffer_slots(const Config& config);
std::vector<Memory> engine_memories(const Config& config);

// Its ports after the clock and the reset.
std::vector<Port> bus_ports(const Config& config);

enum class Access { setting, format, command, result };

struct RegisterInfo {
  std::string_view name;
  std::uint32_t offset;
  Access access;
  std::string_view meaning;

  bool is_writable() const { return access != Access::result; }
  bool is_setting() const { return access == Access::setting || access == Access::format; }
};

// Those of any engine, and those that this one has.
std::vector<RegisterInfo> all_engine_registers();
std::vector<RegisterInfo> engine_registers(const Config& config);

// The values of `mode` and `status`, by name.
std::vector<std::pair<std::string_view, std::uint32_t>> engine_codes();

}  // namespace mxhw::detail
