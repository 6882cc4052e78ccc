// The designs whose areas the project keeps track of.
#pragma once

#include <string>
#include <vector>

#include "explore/result.hpp"
#include "model/spec/options.hpp"

namespace mxhw::explore {

// The table of scales. Operand B's options, and those not listed here, are among `others`.
struct Comparison {
  std::vector<Format> formats = {mxfp4, mxfp8_e4m3};
  std::vector<int> scale_bits = {4, 5};  // 8 is always added
  int activation_bits = 5;               // beside the narrowest of those, in the MACs with two widths
  detail::TypedOptions others;

  // Operands whose scales are not powers of two. Each gets an exact MAC, and if `in_full` the other units
  // too.
  std::vector<detail::TypedOptions> with_mantissa = {{{"scale-mantissa", "4"}}, {{"format", "nvfp4"}}};
  bool in_full = false;
};

// In the table's order.
std::vector<Point> comparison_points(const Comparison& comparison);

// The default table of scales, and the ready units.
std::vector<Point> tracked_designs();

}  // namespace mxhw::explore
