#include <algorithm>
#include <mxhw/error.hpp>
#include <mxhw/unit.hpp>

#include "accumulator.hpp"
#include "engine.hpp"
#include "operand.hpp"
#include "unit_info.hpp"

namespace mxhw {
namespace {

void validate_scale_unit(Unit unit, const Config& config) {
  if (detail::scale_of(config).is_power_of_two()) return;
  throw Error(std::string(unit_name(unit)) + " deals in E8M0 codes, which cannot hold the scales of " +
              (config.format.has_float_scale()
                   ? "--format " + std::string(config.format.name)
                   : "--scale-mantissa " + std::to_string(config.scale_mantissa)));
}

void validate_double_rate(const Config& config) {
  if (!detail::accumulator_of(config).is_exact) {
    throw Error("--double-rate needs --acc exact: the other accumulators round after every block");
  }
  for (const detail::OperandSpec& operand : {detail::operand_a(config), detail::operand_b(config)}) {
    const std::vector<Format> listed = operand.formats();
    if (operand.element_bits() == 8 && std::find(listed.begin(), listed.end(), mxfp4) != listed.end())
      continue;
    throw Error(
        "--double-rate needs --format and --format-b to list mxfp4 and an 8-bit format, as in mxfp4+mxfp8, "
        "not " +
        operand.format_names());
  }
}

int pair_sum_bits(const Format& a, const Format& b, int block_size) {
  __extension__ using Wide = unsigned __int128;
  // An integer's most negative code is one unit further from zero than its largest value.
  const Wide a_below = a.largest_units() + (a.is_integer() ? 1 : 0);
  const Wide b_below = b.largest_units() + (b.is_integer() ? 1 : 0);
  // Both negative gives the greatest sum, and no negative sum is further from zero.
  int bits = 1;
  for (Wide greatest = a_below * b_below * block_size; greatest != 0; greatest >>= 1) ++bits;
  return bits;
}

void validate_array(const Config& config) {
  if (config.rows * config.cols % config.ports != 0) {
    throw Error("--ports " + std::to_string(config.ports) + " must divide the array's " +
                std::to_string(config.rows * config.cols) + " cells");
  }
  if (config.interleave > 1 && detail::accumulator_of(config).is_exact) {
    throw Error("--interleave needs --acc fp32 or truncate: the exact accumulator's loop is one short add");
  }
}

}  // namespace

const std::vector<Unit>& units() {
  static const std::vector<Unit> all{Unit::scale_pack, Unit::scale_unpack, Unit::scale_span, Unit::quant,
                                     Unit::dequant,    Unit::dot,          Unit::mac,        Unit::array,
                                     Unit::engine,     Unit::adjust};
  return all;
}

std::string_view unit_name(Unit unit) { return detail::unit_info(unit).name; }

Unit parse_unit(std::string_view name) {
  std::string known;
  for (const Unit unit : units()) {
    if (unit_name(unit) == name) return unit;
    known += (known.empty() ? "" : ", ") + std::string(unit_name(unit));
  }
  throw Error("unknown unit '" + std::string(name) + "'; choose from " + known);
}

void validate(Unit unit, const Config& config) {
  validate(config);
  const detail::UnitInfo info = detail::unit_info(unit);
  if (info.kind == detail::UnitKind::scale) validate_scale_unit(unit, config);
  if (info.has_state && config.stages == 0) {
    throw Error(std::string(unit_name(unit)) + " holds state, so it needs --stages 1 or more");
  }
  if (unit == Unit::dequant && config.scale_adapter == ScaleAdapter::narrow) {
    throw Error(
        "--scale-adapter narrow is for mac and array: dequant has no flags to report a clamped scale");
  }
  if (config.handshake == HandshakeStyle::registered && config.stages == 0) {
    throw Error("--handshake registered needs a clock, so --stages 1 or more");
  }
  if (info.accumulates() && config.double_rate) validate_double_rate(config);
  if (info.is_tiled) validate_array(config);
  if (info.has_bus) detail::validate_bus_and_buffers(config);
}

int dot_sum_bits(const Config& config) {
  const detail::OperandSpec a = detail::operand_a(config);
  const detail::OperandSpec b = detail::operand_b(config);
  int bits = 0;
  for (int i = 0; i < a.format_count(); ++i) {
    for (int j = 0; j < b.format_count(); ++j)
      bits = std::max(bits, pair_sum_bits(a.format_at(i), b.format_at(j), config.block_size));
  }
  return bits;
}

namespace detail {

UnitInfo unit_info(Unit unit) {
  switch (unit) {
    case Unit::scale_pack:
      return {"scale-pack", "turns an E8M0 scale code into a narrow field", UnitKind::scale, false};
    case Unit::scale_unpack:
      return {"scale-unpack", "turns a narrow scale field into an E8M0 code", UnitKind::scale, false};
    case Unit::scale_span:
      return {"scale-span", "finds a tensor's span, base and least scale width", UnitKind::scale, true};
    case Unit::quant:
      return {"quant", "quantises a block of floats to MX", UnitKind::conversion, false};
    case Unit::dequant:
      return {"dequant", "decodes an MX block to floats", UnitKind::conversion, false};
    case Unit::dot:
      return {"dot", "the exact dot product of two blocks' elements", UnitKind::product, false};
    case Unit::mac:
      return {"mac", "multiplies and accumulates a run of MX block pairs", UnitKind::product, true};
    case Unit::array:
      return {"array", "an output-stationary tile of MX multiply-accumulate cells", UnitKind::product, true,
              true};
    case Unit::engine:
      return {"engine",
              "a matrix engine: multiplies A by the transpose of B, from memory to memory",
              UnitKind::product,
              true,
              true,
              true};
    case Unit::adjust:
      return {"adjust", "applies a tuned layer's offsets and gains to a block of floats", UnitKind::floats,
              false};
  }
  throw Error("unknown unit number " + std::to_string(static_cast<int>(unit)));
}

std::vector<Unit> units_without_bus() {
  std::vector<Unit> found;
  std::copy_if(units().begin(), units().end(), std::back_inserter(found),
               [](Unit unit) { return !unit_info(unit).has_bus; });
  return found;
}

Config tile_config(Unit unit, Config config) {
  if (!unit_info(unit).is_tiled) config.rows = config.cols = config.ports = config.interleave = 1;
  return config;
}

int result_beats(Unit unit, const Config& config) {
  const Config tile = tile_config(unit, config);
  return tile.interleave * tile.rows * tile.cols / tile.ports;
}

int term_bits(const Config& config) {
  return dot_sum_bits(config) + operand_a(config).scale.significand_bits() +
         operand_b(config).scale.significand_bits();
}

}  // namespace detail

}  // namespace mxhw
