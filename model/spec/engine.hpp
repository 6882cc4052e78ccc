// What follows from an engine's configuration, for its generator and its model alike.
#pragma once

#include <mxhw/engine_config.hpp>
#include <string_view>
#include <utility>
#include <vector>

#include "signature.hpp"

namespace mxhw::detail {

inline constexpr int engine_address_bits = 40;

// What validate() asks of an engine, beyond its tile.
void validate_bus(const Config& config);
void validate_bus_and_buffers(const Config& config);

// Of the generated units inside. Their reset is synchronous, since the engine also uses it after an error.
Config engine_tile(const Config& config);
// It has the tokens' formats, and after them those of the weights if it can make weights.
Config engine_quant(const Config& config);

// One operand as memory holds it. Behind --scale-adapter narrow, that is with E8M0 scales.
Config stored_operand(Config operand);

std::vector<Memory> engine_memories(const Config& config);

// Its ports after the clock and the reset.
std::vector<Port> bus_ports(const Config& config);

enum class Access { setting, address, format, command, result };

struct RegisterInfo {
  std::string_view name;
  std::uint32_t offset;
  Access access;
  std::string_view meaning;

  bool is_writable() const { return access != Access::result; }
  bool is_setting() const { return is_writable() && access != Access::command; }
};

// Those of any engine, and those that this one has.
std::vector<RegisterInfo> all_engine_registers();
std::vector<RegisterInfo> engine_registers(const Config& config);

// The values of `mode` and `status`, by name.
std::vector<std::pair<std::string_view, std::uint32_t>> engine_codes();

}  // namespace mxhw::detail
