// dequant: each element times the block's scale, as FP32 or BF16.
#include "gen/arith/bit_heap.hpp"
#include "gen/arith/rounder.hpp"
#include "gen/arith/shifter.hpp"
#include "gen/units/counts.hpp"
#include "gen/units/element.hpp"
#include "gen/units/scale.hpp"
#include "gen/units/units.hpp"

namespace mxhw::gen {
namespace {

// With the base applied, and a significand whose top bit is set unless the scale is zero.
ScaleValue block_scale(Module& top, const OperandSpec& operand) {
  const Expr stored = top.top_data("in_scale");
  const Expr base = base_port(top, "base", operand.scale);
  if (operand.adapter == ScaleAdapter::widen) {
    const Scale code = unpack_scale(top, operand.scale, stored, base);
    return {code.value, code.status};
  }
  ScaleValue scale = read_scale(top, operand.scale, stored);
  scale.status.nan = top.wire("scale_is_nan", scale.status.nan);
  scale.exponent = base + scale.exponent;
  return normalised(top, scale);
}

}  // namespace

void build_dequant(Module& top, const Config& config) {
  top.explain(
      "out_data[i] = in_elems[i] times the block's scale, rounded once to nearest even, with subnormals.");
  const OperandSpec operand = detail::operand_a(config);
  const FormatChoice choice(top, operand, "");
  const ScaleValue scale = block_scale(top, operand);
  // E8M0 and the results have the same bias, so a code is already a biased exponent.
  const int significand_bits = greatest_of(choice.formats(), [](const Format& format) {
    return format.is_integer() ? format.bits : format.mantissa_bits + 1;
  });
  const int product_bits = significand_bits + operand.scale.significand_bits();
  const Expr offset =
      named("EXPONENT_OFFSET",
            exponent_offset(operand.scale) + least_unit_exponent(choice.formats()) + product_bits - 2,
            "from the scale's exponent to that of an element's top bit, less its binade");
  const Expr shared = top.wire(
      "shared_exponent", described(scale.exponent + choice.unit_offset("UNIT") + offset,
                                   "the biased exponent that the scale gives; the element adds its own"));

  Module lane = top.instantiate("lane", "multiplies one element by the block's scale", Part::conversion,
                                block_size(config.block_size));
  const Element element =
      unpack_element(lane, choice.inside(lane), lane.input_item("code", top.top_data("in_elems")));
  const Expr block_exponent = lane.input("block_exponent", shared);
  const Expr block_is_nan = lane.input("block_is_nan", described(scale.status.nan, "the scale is NaN"));

  const Expr significand = lane.wire("significand", element.significand);
  Normalised normal = normalise(lane, "normal", significand, significand_bits, 255);
  Expr own = lane.wire("own_exponent", element.exponent - normal.shift);
  if (!operand.scale.is_power_of_two()) {
    const Expr factor = concat({lane.input("scale_leading", scale.bundle().at("leading")),
                                lane.input("scale_fraction", scale.bundle().at("fraction"))});
    normal = normalise(lane, "scaled", multiply(lane, "product", factor, normal.value), product_bits, 1);
    own = lane.wire("scaled_exponent", own - normal.shift);
  }
  const Expr exponent = lane.wire("exponent", block_exponent + own);
  const int mantissa_bits = config.out_type == FloatType::fp32 ? 23 : 7;
  const Expr rounded = round_magnitude(lane, {normal.value, 0, exponent}, mantissa_bits, Rounding::ties_even);

  const Expr overflow = any(rounded.from(mantissa_bits + 8)) | all(rounded.slice(mantissa_bits, 8));
  const Expr is_nan = lane.wire("is_nan", block_is_nan | element.is_nan);
  const Expr is_infinite = lane.wire("is_infinite", element.is_infinite | overflow);
  const Expr word = float_word(element.sign, rounded.low(mantissa_bits + 8), is_nan, is_infinite);
  top.top_output("out_data", lane.output("value", described(word, "the element times the scale")));
}

}  // namespace mxhw::gen
