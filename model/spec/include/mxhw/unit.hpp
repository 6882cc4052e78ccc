// The hardware units and their top-level ports.
#pragma once

#include <mxhw/config.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace mxhw {

enum class Unit { scale_pack, scale_unpack, scale_span, quant, dequant, dot, mac, array, engine, adjust };

/// Every unit.
const std::vector<Unit>& units();

/// The name on the command line, such as "scale-pack".
std::string_view unit_name(Unit unit);
Unit parse_unit(std::string_view name);

/// Throws Error if the unit cannot be built in this configuration.
void validate(Unit unit, const Config& config);

struct Port {
  std::string name;
  int width = 1;
  bool is_input = true;
  bool is_control = false;  ///< Clock, reset, test enable, or a stream's valid or ready.
  bool is_signed = false;
  int items = 1;  ///< The port holds this many equal items, item i at [i*w +: w].
  std::string description;
};

/// The top-level ports, in the order of the Verilog module.
std::vector<Port> ports(Unit unit, const Config& config);

/// The width of `out_sum`: the fewest signed bits that hold every block sum of finite codes, in any of the
/// listed formats.
int dot_sum_bits(const Config& config);

/// The significand width of Accumulator::truncate, sign included.
inline constexpr int truncate_bits = 24;

}  // namespace mxhw
