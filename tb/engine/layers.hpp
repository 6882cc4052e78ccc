// Lays layers out in a memory, as jobs for the engine.
#pragma once

#include "tb/engine/setup.hpp"
#include "tb/feed.hpp"
#include "tb/random.hpp"

namespace mxhw::tb {

struct Layer {
  Matrix weights, activations;
  std::vector<float> bias = {};            // empty for none
  std::uint32_t mode = engine_mode::fp32;  // without `tiled`, `bias` and `adjust`
  int a_format = 0;
  int b_format = 0;
  // For tokens that are loaded as floats; empty for none.
  std::vector<float> offsets = {};
  std::vector<std::uint8_t> gains = {};
  // The blocks that the layer before stores take the place of its tokens, or of its weights if they are
  // stored as weights. They must have the same shape and format.
  bool follows = false;
};

// Encodes the layers into a memory of noise: one in the registers, or more as a list. Each tensor starts on a
// word of the bus, or with `scatters` anywhere that it may, with gaps in its strides. Blocks that the engine
// makes get the base that their values call for.
Setup lay_out(const Config& config, const std::vector<Layer>& layers, Random& random, bool scatters);

// The same in a memory that repeats, with addresses and strides that use all their bits.
Setup lay_out_far(const Config& config, const std::vector<Layer>& layers, Random& random);

// A list that runs one layer many times.
Setup lay_out_repeated(const Config& config, const Layer& layer, std::size_t times, Random& random);

}  // namespace mxhw::tb
