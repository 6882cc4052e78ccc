// The sizes inside an engine, which its generator and its model must agree on. They all follow from its
// configuration.
#pragma once

#include <mxhw/config.hpp>

namespace mxhw::detail {

// What a run of bytes that the engine reads is.
enum class ReadKind {
  a_scales,
  a_elements,
  b_scales,
  b_elements,
  bias,
  offsets,
  gains,
  floats,
  last_floats,
  entry
};

// An operand's buffer, and its beats in memory. A beat is one block of each of `lanes` rows.
struct OperandShape {
  int lanes = 0;
  int block_size = 0;
  int word_bytes = 0;
  int scale_bits = 0;
  int widest = 0;     // bits of an element at the tile
  int narrowest = 0;  // and in its narrowest format
  int banks = 0;
  int slot_bits = 0;
  int slots = 0;

  int element_bytes(int bits) const { return lanes * ((block_size * bits + 7) / 8); }
  int scale_bytes() const { return (lanes * scale_bits + 7) / 8; }
  // From one beat to the next. Padding keeps a beat within a word, or in whole words.
  int element_pitch(int bits) const { return padded(element_bytes(bits)); }
  int scale_pitch() const { return padded(scale_bytes()); }

  // The beats whose scales are read together.
  int segment() const;
  // The bytes that are taken from the bus in a clock.
  int element_chunk() const;
  int scale_chunk() const;

 private:
  int padded(int bytes) const;
};

struct EngineShape {
  // Of any configuration of an array. If its buffers are too small, they are taken as the least.
  explicit EngineShape(const Config& config);

  static constexpr int reads_in_flight = 32;  // bursts
  static constexpr int writes_in_flight = 128;
  static constexpr int read_clocks = 4;    // from the choice of a beat to the tile
  static constexpr int outbox_clocks = 2;  // for a beat to pass from the quantiser to the store

  int word_bytes;
  int block_size;
  int turns;       // runs that are interleaved
  int panel_rows;  // of weights
  int result_lanes;
  int quant_lanes;
  int value_bytes;  // of an offset
  bool has_pairs;
  bool makes_weights;  // the quantiser can
  OperandShape a, b;

  // Results are staged in two pages. Each holds a band of rows by so many panels of tokens.
  int band_rows;
  int most_passes = 0;
  int page_depth = 0;
  int least_buffer_bytes = 0;

  // The depths of the generated pipelines, and of the plan.
  int adjust_stages, align_stages, refloat_stages, scale_stages, round_stages, finish_stages;
  int plan_clocks;
  int quant_clocks;  // from a block's last values to its last elements

  int staging_memories() const { return 4 * result_lanes; }
  int drain_clocks() const { return panel_rows * b.lanes / result_lanes; }
  int pieces() const { return block_size / quant_lanes; }
  // No burst crosses a multiple of this.
  int burst_bytes() const { return word_bytes < 16 ? 256 * word_bytes : 4096; }

  // The greatest power of two that divides both so many bytes and a word.
  int alignment_of(int bytes) const;
  int bias_chunk() const { return alignment_of(4 * a.lanes); }
  int offset_chunk() const { return alignment_of(value_bytes * block_size); }
  int gain_chunk() const { return alignment_of(block_size); }
  int entry_chunk() const { return alignment_of(8); }

 private:
  void share_out(long long buffer_bits);
};

}  // namespace mxhw::detail
