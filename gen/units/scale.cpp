#include "gen/units/scale.hpp"

#include "gen/arith/shifter.hpp"
#include "gen/units/element.hpp"
#include "gen/units/units.hpp"

namespace mxhw::gen {
namespace {

Expr is_nan_field(const Expr& exponent_field, const ScaleSpec& scale) {
  return scale.has_nan ? all(exponent_field) : Expr(0);
}

}  // namespace

ScaleValue ScaleValue::from(const Bundle& bundle) {
  return {bundle.at("exponent"), Status::from(bundle), bundle.at("leading"), bundle.at("fraction")};
}

Bundle ScaleValue::bundle() const {
  Bundle all = status.bundle();
  all.insert(
      {{"exponent",
        described(exponent, "the scale's exponent, less a constant or a base that is applied elsewhere")},
       {"leading", described(leading, "the leading bit of the scale's significand")},
       {"fraction", described(fraction, "the fraction of the scale's significand")}});
  return all;
}

int exponent_offset(const ScaleSpec& scale) {
  switch (scale.kind) {
    case ScaleKind::e8m0:
    case ScaleKind::narrow:
    case ScaleKind::mantissa:
      return -scale.mantissa_bits;
    case ScaleKind::floating:
      break;
  }
  return e8m0_bias + scale.as_format().unit_exponent();
}

ScaleValue read_scale(Module& module, const ScaleSpec& scale, const Expr& stored) {
  const Expr fraction = stored.low(scale.mantissa_bits);
  switch (scale.kind) {
    case ScaleKind::e8m0:
    case ScaleKind::narrow:
    case ScaleKind::mantissa: {
      const Expr field = stored.from(scale.mantissa_bits);
      return {field, {.nan = is_nan_field(field, scale)}, 1, fraction};
    }
    case ScaleKind::floating:
      break;
  }
  const Format format = scale.as_format();
  const Element byte = unpack_element(module, FormatChoice(format), resize(stored, format.bits));
  return {byte.exponent - 1, {.nan = byte.is_nan}, byte.significand.top(1), fraction};
}

ScaleValue normalised(Module& module, const ScaleValue& scale) {
  if (scale.leading.is_ones()) return scale;
  const int fraction_bits = scale.fraction.width();
  const Normalised normal = normalise(module, "scale", scale.significand(), fraction_bits + 1, fraction_bits);
  return {module.wire("scale_exponent", scale.exponent - normal.shift), scale.status, normal.value.top(1),
          normal.value.low(fraction_bits)};
}

Expr base_port(const Module& top, const std::string& name, const ScaleSpec& scale) {
  return scale.has_base() ? top.top_input(name) : Expr(0);
}

Expr limited_base(Module& module, const std::string& name, const Expr& base, const ScaleSpec& scale) {
  const std::string side = name.starts_with("a_") ? "A_" : name.starts_with("b_") ? "B_" : "";
  const Expr greatest =
      named(side + "GREATEST_BASE", scale.greatest_base(), "above it, some field would have no finite code");
  return module.wire(name, described(minimum(base, greatest), "the E8M0 code of field 0, within its limit"));
}

Expr top_field(const ScaleSpec& scale) {
  return named("TOP_FIELD", scale.exponent_fields() - 1, "the greatest exponent field of a finite scale");
}

Scale pack_scale(Module& module, const ScaleSpec& scale, const Expr& code, const Expr& is_nan,
                 const Expr& is_zero, const Expr& base) {
  const int bits = scale.exponent_bits;
  module.comment("The field is the code less the base, clamped. A zero block or a NaN is never clamped.");
  const Expr offset = module.wire("offset", code - base);
  const Expr counts = module.wire("has_scale", ~is_nan & ~is_zero);
  const Expr is_below = offset.is_negative();
  const Expr is_above = any(offset.slice(bits, 8 - bits)) | is_nan_field(offset.low(bits), scale);
  const Expr clamped = mux(is_above, top_field(scale), offset.low(bits)) & (counts & ~is_below);
  return {module.wire("field", scale.has_nan ? clamped | is_nan : clamped),
          {.nan = is_nan,
           .clamped_up = module.wire("too_small", counts & is_below),
           .clamped_down = module.wire("too_large", counts & ~is_below & is_above)}};
}

Scale unpack_scale(Module& module, const ScaleSpec& scale, const Expr& field, const Expr& base) {
  module.comment("The code is the base plus the field. From 255 up it is NaN.");
  const Expr sum = module.wire("sum", base + field);
  const Expr is_reserved = module.wire("is_reserved", is_nan_field(field, scale));
  const Expr too_large = module.wire("too_large", (sum[8] | all(sum.low(8))) & ~is_reserved);
  return {module.wire("code", sum.low(8) | (sum[8] | is_reserved)),
          {.nan = module.wire("is_nan", too_large | is_reserved), .clamped_down = too_large}};
}

void build_scale_pack(Module& top, const Config& config) {
  const ScaleSpec spec = detail::scale_of(config);
  Scale scale{top.top_data("in_code"), {}};
  if (spec.has_base()) {
    const Expr base = limited_base(top, "limited_base", top.top_input("base"), spec);
    const Expr is_nan = top.wire("is_nan", all(scale.value));
    scale = pack_scale(top, spec, scale.value, is_nan, top.top_data("in_zero"), base);
  }
  top.top_output("out_scale", scale.value);
  top.top_output("out_flags", scale.status.flags());
}

void build_scale_unpack(Module& top, const Config& config) {
  const ScaleSpec spec = detail::scale_of(config);
  Scale scale{top.top_data("in_scale"), {}};
  if (spec.has_base()) scale = unpack_scale(top, spec, scale.value, top.top_input("base"));
  top.top_output("out_code", scale.value);
  top.top_output("out_flags", scale.status.flags());
}

}  // namespace mxhw::gen
