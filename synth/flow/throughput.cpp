#include "synth/flow/throughput.hpp"

#include <algorithm>

#include "model/spec/accumulator.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/timing.hpp"
#include "model/spec/unit_info.hpp"

namespace mxhw::synth {
namespace {

int blocks_in_a_beat(const Point& point) {
  return point.accumulates() && detail::carries_two_blocks(point.config, 0, 0) ? 2 : 1;
}

int operations_on_a_block(Unit unit, const Config& tile) {
  switch (detail::unit_info(unit).kind) {
    case detail::UnitKind::product:
      return 2 * tile.block_size * tile.rows * tile.cols;
    case detail::UnitKind::floats:
    case detail::UnitKind::conversion:
      return tile.block_size;
    case detail::UnitKind::scale:
      break;
  }
  return 1;
}

// Bases hold for a whole tensor, and flags and the ends of runs are not stored.
int payload_bits(const Point& point, bool inputs) {
  int bits = 0;
  for (const Port& port : ports(point.unit, point.config)) {
    const bool is_payload = !port.is_control && !port.name.ends_with("base") &&
                            !port.name.ends_with("format") && !port.name.ends_with("_last") &&
                            !port.name.ends_with("_flags");
    const bool is_ignored = port.name.ends_with("second_scale") && blocks_in_a_beat(point) == 1;
    if (is_payload && !is_ignored && port.is_input == inputs) bits += port.width;
  }
  return bits;
}

}  // namespace

int operations_in_a_beat(const Point& point) {
  const Config tile = detail::tile_config(point.unit, point.config);
  return operations_on_a_block(point.unit, tile) * blocks_in_a_beat(point);
}

int values_in_a_run(const Point& point, int run_length) {
  const detail::AccumulatorSpec accumulator = detail::accumulator_of(point.config);
  const int block_size = point.config.block_size;
  const bool is_cut = point.accumulates() && accumulator.is_too_long((run_length - 1) / block_size + 1);
  return is_cut ? accumulator.max_blocks * block_size : run_length;
}

Throughput throughput(const Point& point, int run_length) {
  const Config tile = detail::tile_config(point.unit, point.config);
  const int blocks = detail::unit_info(point.unit).has_state
                         ? (values_in_a_run(point, run_length) - 1) / tile.block_size + 1
                         : 1;
  const int blocks_a_beat = blocks_in_a_beat(point);
  const int beats = (blocks + blocks_a_beat - 1) / blocks_a_beat * tile.interleave;
  const double results = detail::result_beats(point.unit, tile);
  const double clocks = detail::clocks_for_run(point.unit, tile, beats);
  return {.busy = beats / clocks,
          .operations = operations_on_a_block(point.unit, tile) / clocks * blocks * tile.interleave,
          .bytes = (static_cast<double>(beats) * payload_bits(point, true) +
                    results * payload_bits(point, false)) /
                   8 / clocks};
}

}  // namespace mxhw::synth
