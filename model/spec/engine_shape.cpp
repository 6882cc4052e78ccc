#include "engine_shape.hpp"

#include <algorithm>
#include <numeric>

#include "engine.hpp"
#include "operand.hpp"

namespace mxhw::detail {
namespace {

constexpr int least_slots = 8;
constexpr int most_slots = 1 << 14;
constexpr int longest_segment = 16;

int power_of_two_from(int number) {
  int power = 1;
  while (power < number) power *= 2;
  return power;
}

int log2_of(int power) { return power > 1 ? 1 + log2_of(power / 2) : 0; }
bool is_power_of_two(int number) { return (number & (number - 1)) == 0; }

OperandShape operand_shape(const Config& operand, int lanes, int banks, int least_element_bits) {
  const OperandSpec stored = operand_a(stored_operand(operand));
  OperandShape shape{
      lanes, operand.block_size, operand.bus_bits / 8, stored.scale.bits(), stored.element_bits(), 8, banks};
  for (const Format& format : stored.formats()) shape.narrowest = std::min(shape.narrowest, format.bits);
  shape.slot_bits = lanes * (std::max(shape.block_size * shape.widest, least_element_bits) +
                             shape.scale_bits * (operand.double_rate ? 2 : 1));
  return shape;
}

bool has_one_kind_of_scale(const Config& config) {
  const ScaleSpec a = scale_of(stored_operand(config));
  const ScaleSpec b = scale_of(stored_operand(config.operand_b()));
  return a.kind == b.kind && a.exponent_bits == b.exponent_bits && a.mantissa_bits == b.mantissa_bits;
}

}  // namespace

int OperandShape::padded(int bytes) const {
  return bytes <= word_bytes ? power_of_two_from(bytes) : (bytes + word_bytes - 1) / word_bytes * word_bytes;
}

int OperandShape::segment() const {
  return std::clamp(word_bytes / scale_pitch(), 2, std::min(longest_segment, slots / 2));
}

int OperandShape::element_chunk() const { return std::min(word_bytes, element_pitch(narrowest)); }
int OperandShape::scale_chunk() const { return std::min(word_bytes, segment() * scale_pitch()); }
int EngineShape::alignment_of(int bytes) const { return std::gcd(bytes, word_bytes); }

EngineShape::EngineShape(const Config& config)
    : word_bytes(config.bus_bits / 8),
      block_size(config.block_size),
      turns(config.interleave),
      panel_rows(config.rows * turns),
      value_bytes(config.in_type == FloatType::fp32 ? 4 : 2),
      has_pairs(config.double_rate),
      makes_weights(turns == 1 && has_one_kind_of_scale(config)),
      a(operand_shape(config, config.rows, 4, 32)),  // a slot of the weights' may hold a bias
      b(operand_shape(config.operand_b(), config.cols, 2, 0)),
      band_rows(std::lcm(block_size, panel_rows)) {
  // Sums of 16 blocks keep the tile busy, and a beat of floats takes about as long as its block has values.
  const int cells = config.rows * config.cols;
  const int floats_in_word = word_bytes / 4;
  result_lanes = std::gcd(std::gcd(config.cols, floats_in_word),
                          power_of_two_from(std::max({config.ports, (cells + 15) / 16, 2})));
  quant_lanes = std::gcd(std::gcd(block_size, floats_in_word),
                         power_of_two_from(std::max(result_lanes, (cells + 7) / 8)));
  share_out(8LL * config.buffer_bytes);

  // Each figure is the depth for about 2 ns in 130 nm, which a tile reaches with 8 stages. The hand-written
  // logic is no faster, so more would gain nothing.
  const auto stages = [&](int at_most) { return (at_most * std::min(config.stages, 8) + 7) / 8; };
  const bool divides = !scale_of(config.operand_b()).is_power_of_two();
  const bool has_global_scale =
      config.format.has_float_scale() || config.operand_b().format.has_float_scale();
  const int levels = log2_of(quant_lanes);
  adjust_stages = stages(value_bytes == 4 ? 10 : 7);
  align_stages = stages(2 + levels);
  refloat_stages = stages(2);
  scale_stages = stages(divides ? 5 : 2);
  round_stages = stages(divides ? 2 + std::max(a.widest, b.widest) / 2 : 2);  // a step for each bit
  finish_stages = stages(has_global_scale ? 21 : 6);

  const int hold_clocks = std::max(levels, 1) + pieces();
  const int rotation_clocks = hold_clocks + align_stages + pieces() - 1 + log2_of(pieces()) + refloat_stages;
  quant_clocks = (config.rotate ? rotation_clocks : 1) + hold_clocks + scale_stages + round_stages;
  const bool only_shifts =
      is_power_of_two(block_size) && is_power_of_two(panel_rows) && is_power_of_two(config.cols);
  plan_clocks = only_shifts ? 8 : 32;
}

// The results' pages take up to a quarter, and the tokens get about two thirds of the rest.
void EngineShape::share_out(long long buffer_bits) {
  const int staged_rows = (band_rows + result_lanes - 1) / result_lanes * result_lanes;
  const auto depth_for = [&](int passes) {
    return std::max(staged_rows * (passes * b.lanes / result_lanes / 2), 2);
  };
  const auto staging_bits = [&](int passes) { return 32LL * staging_memories() * depth_for(passes); };
  const auto slot_bits = [&](long long of_a, long long of_b) {
    return of_a * a.slot_bits + of_b * b.slot_bits;
  };
  a.slots = std::max(least_slots, power_of_two_from(2 * turns));
  b.slots = least_slots;
  least_buffer_bytes = static_cast<int>((staging_bits(2) + slot_bits(a.slots, b.slots) + 7) / 8);

  // With twice as many passes as a beat of weights has words, the bus is half used.
  most_passes = std::clamp(power_of_two_from(2 * a.element_pitch(a.widest) / word_bytes), 8, 32);
  const long long for_staging = std::min(buffer_bits / 4, buffer_bits - slot_bits(a.slots, b.slots));
  while (most_passes > 2 && staging_bits(most_passes) > for_staging) most_passes /= 2;
  page_depth = depth_for(most_passes);

  const long long rest = buffer_bits - staging_bits(most_passes);
  while (a.slots < most_slots && slot_bits(2LL * a.slots, 4LL * a.slots) <= rest) a.slots *= 2;
  while (b.slots < most_slots && slot_bits(a.slots, 2LL * b.slots) <= rest) b.slots *= 2;
}

}  // namespace mxhw::detail
