// A block's scale: reading one of any kind, and converting between E8M0 codes and narrow fields.
#pragma once

#include "gen/units/status.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::gen {

using detail::OperandSpec;
using detail::ScaleKind;
using detail::ScaleSpec;

// A code or a field, as a port carries it.
struct Scale {
  Expr value;
  Status status;
};

// significand() * 2^(base + exponent + exponent_offset - 127). A power of two's significand is the constant
// 1, and so folds away.
struct ScaleValue {
  Expr exponent;
  Status status{};
  Expr leading = 1;  // clear in a subnormal or zero scale
  Expr fraction = zeros(0);

  Expr significand() const { return concat({leading, fraction}); }

  static ScaleValue from(const Bundle& bundle);
  Bundle bundle() const;
};

int exponent_offset(const ScaleSpec& scale);

// The fields of a stored scale.
ScaleValue read_scale(Module& module, const ScaleSpec& scale, const Expr& stored);

// The same number, with the leading bit set unless it is zero.
ScaleValue normalised(Module& module, const ScaleValue& scale);

// The base port, or zero for a scale that has none.
Expr base_port(const Module& top, const std::string& name, const ScaleSpec& scale);
// No greater than 255 - n, so that every field has a finite code.
Expr limited_base(Module& module, const std::string& name, const Expr& base, const ScaleSpec& scale);

Expr top_field(const ScaleSpec& scale);

// Clamps a code into the exponent fields over a limited base.
Scale pack_scale(Module& module, const ScaleSpec& scale, const Expr& code, const Expr& is_nan,
                 const Expr& is_zero, const Expr& base);
Scale unpack_scale(Module& module, const ScaleSpec& scale, const Expr& field, const Expr& base);

}  // namespace mxhw::gen
