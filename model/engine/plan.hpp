// A job's shape, as the engine works it out from its settings.
#pragma once

#include <cstdint>

#include "model/engine/registers.hpp"
#include "model/spec/engine_shape.hpp"

namespace mxhw::detail {

struct Extent {
  std::uint64_t start = 0;
  std::uint64_t end = 0;

  bool meets(const Extent& other) const { return start < other.end && other.start < end; }
};

struct Plan {
  // Throws Error, with the cause, for a bad job.
  Plan(const Config& config, const EngineShape& engine, const EngineRegisters& registers);

  bool has(std::uint32_t option) const { return (settings[engine_register::mode] & option) != 0; }
  bool loads_floats() const { return has(engine_mode::load_bf16 | engine_mode::load_fp32); }
  int float_bytes() const { return has(engine_mode::load_fp32) ? 4 : 2; }
  int result_bytes() const { return has(engine_mode::bf16) ? 2 : 4; }
  // Whether it reads any of that.
  bool reads(const Extent& extent) const;

  EngineRegisters settings;
  Config pair;  // the tile's, with the chosen formats
  Config made;  // what the quantiser makes
  OperandShape made_shape;
  int a_bits = 0, b_bits = 0;

  std::uint32_t rows = 0, tokens = 0, depth = 0;
  std::uint32_t blocks = 0;  // in a row
  std::uint32_t beats = 0;   // in a sum
  std::uint32_t a_panels = 0, b_panels = 0;
  std::uint32_t most_passes = 1;  // panels of tokens that share a pass over the weights
  bool is_paired = false;         // a beat of the tile's is two of memory's
  bool keeps_b = false;           // the tokens' buffer holds a whole panel
  bool is_dense = false;          // a patch of floats is one run of bytes

  Extent output;
  std::vector<Extent> inputs;
  int clocks = 0;  // that the hardware takes to find all this

 private:
  void check_ranges(const EngineShape& engine) const;
  void check_extents(const EngineShape& engine);
};

// The panels in the next group, when so many are left. A small last group would leave the tile waiting.
inline std::uint32_t group_size(std::uint32_t left, std::uint32_t most) {
  return left <= most ? left : left <= 2 * most ? (left + 1) / 2 : most;
}

}  // namespace mxhw::detail
