// The designs of the table of narrow against 8-bit scales. With its defaults they are the presets in rtl/.
#pragma once

#include <optional>
#include <vector>

#include "synth/flow/point.hpp"

namespace mxhw::synth {

struct Comparison {
  std::vector<Format> formats = {mxfp4, mxfp8_e4m3};
  std::vector<int> scale_bits = {4, 5};  // 8 is always added
  int activation_bits = 5;               // beside the narrowest of those, in the MACs with two widths
  Config config;                         // every other option
};

// In the table's order.
std::vector<Point> comparison_points(const Comparison& comparison);

// Each is in rtl/NAME.
inline std::vector<Point> presets() { return comparison_points({}); }

}  // namespace mxhw::synth
