// What travels beside a number: whether it is special, and whether a scale was clamped.
#pragma once

#include "gen/pipeline/bundle.hpp"

namespace mxhw::gen {

// Both infinities together mean NaN. Bits that a configuration cannot raise stay constant, and cost nothing.
struct Status {
  Expr nan = 0;
  Expr positive_infinity = 0;
  Expr negative_infinity = 0;
  Expr too_long = 0;
  Expr clamped_up = 0;
  Expr clamped_down = 0;

  static Status from(const Bundle& bundle);
  Bundle bundle() const;

  Status only_if(const Expr& condition) const;
  // An overflow counts only while the sum is finite: after that the number is meaningless.
  Status with_overflow(const Expr& overflow, const Expr& sign) const;
  // With at most one of NaN and the infinities set.
  Status resolved(Module& module) const;
  Expr flags() const;
};

Status operator|(const Status& a, const Status& b);

// The bits of a float with eight exponent bits, or of the special value that stands in its place.
Expr float_word(const Expr& sign, const Expr& magnitude, const Expr& is_nan, const Expr& is_infinite);

}  // namespace mxhw::gen
