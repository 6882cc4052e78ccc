#include "timing.hpp"

#include <algorithm>

#include "accumulator.hpp"
#include "operand.hpp"
#include "unit_info.hpp"

namespace mxhw::detail {
namespace {

// Roughly how many bits of pipeline register a unit has, each with a multiplexer that credits would spare. It
// is fitted to the generator's units of 2 to 8 stages.
long long pipeline_bits(Unit unit, const Config& config) {
  const UnitInfo info = unit_info(unit);
  if (info.kind != UnitKind::product) return 0;  // no stage is several times as wide as the result
  const long long stages = config.stages;
  const long long sum = term_bits(config);
  if (!info.accumulates()) return config.block_size * dot_sum_bits(config) * stages * (stages - 1) / 20;
  if (stages < 3) return 0;
  const Config tile = tile_config(unit, config);
  const long long in_a_cell = sum * ((accumulator_of(config).is_exact ? 45 : 0) + 6 * (stages - 2)) / 10;
  return in_a_cell * tile.rows * tile.cols + 45 * (stages - 2);
}

int result_bits(Unit unit, const Config& config) {
  return unit_info(unit).accumulates() ? 36 * tile_config(unit, config).ports : dot_sum_bits(config);
}

}  // namespace

BufferSpec buffer_of(Unit unit, const Config& config) {
  if (config.handshake == HandshakeStyle::lockstep) return {};
  // In multiplexers: a bit of FIFO takes the area of a little over four, and its counters of about sixty.
  const int fifo_cost = config.stages * result_bits(unit, config) * 17 / 4 + 60;
  if (pipeline_bits(unit, config) > fifo_cost) return {BufferKind::credits, config.stages + 1};
  return {BufferKind::skid, 1};
}

bool overlaps_drain(Unit unit, const Config& config) {
  return config.double_buffer && result_beats(unit, config) > 1;
}

int clocks_for_run(Unit unit, const Config& config, int beats) {
  const int drain = result_beats(unit, config);
  return overlaps_drain(unit, config) ? std::max(beats, drain) : beats + drain - 1;
}

}  // namespace mxhw::detail
