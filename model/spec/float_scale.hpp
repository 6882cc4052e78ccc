// The range of a floating scale, as messages and comments give it.
#pragma once

#include <string>

#include "operand.hpp"

namespace mxhw::detail {

// "448"
inline std::string greatest_scale_text(const ScaleSpec& scale) {
  const Format format = scale.as_format();
  return std::to_string(format.largest_units() >> -format.unit_exponent());
}

// "2^-9 to 448"
inline std::string scale_range_text(const ScaleSpec& scale) {
  return "2^" + std::to_string(scale.as_format().unit_exponent()) + " to " + greatest_scale_text(scale);
}

}  // namespace mxhw::detail
