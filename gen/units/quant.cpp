// quant: finds a block's scale, then rounds each value to an element.
#include "gen/units/quant.hpp"

#include "gen/arith/divider.hpp"
#include "gen/arith/rounder.hpp"
#include "gen/arith/shifter.hpp"
#include "gen/units/counts.hpp"
#include "gen/units/element.hpp"
#include "gen/units/scale_choice.hpp"
#include "gen/units/units.hpp"
#include "model/spec/encoder.hpp"

namespace mxhw::gen {
namespace {

struct LaneInputs {
  Expr value;
  Expr origin;  // the input exponent that gives an element the exponent field 0
  Expr is_nan;
  Expr scale_fraction;
};

int bias_of(const Format& format) { return greatest_exponent(format) - format.emax(); }

// A value's magnitude over the scale, with an element's exponent field for its exponent.
Unrounded divide_by_scale(Module& lane, const FormatChoice& choice, const LaneInputs& in) {
  const int bits = greatest_of(choice.formats(), &Format::mantissa_bits) + 2;
  const int bias = greatest_of(choice.formats(), bias_of);
  const Expr fraction = in.value.low(in.value.width() - 9);
  const Expr field = in.value.slice(fraction.width(), 8);

  lane.comment(
      "A subnormal input is taken as exponent 0, and normalised only as far as can change the element.");
  const Expr significand =
      lane.wire("significand", mux(any(field), concat({1, fraction}), concat({fraction, 0})));
  const Expr divisor = concat({1, in.scale_fraction});
  const Normalised normal =
      normalise(lane, "normal", significand, dividend_bits(divisor.width(), bits), bias == 1 ? 0 : bias);
  const Expr undivided = lane.wire("relative", field - normal.shift - in.origin);
  return divide(lane, {normal.value, normal.sticky, undivided}, divisor, bits);
}

Expr round_to_element(Module& lane, const Config& config, const Format& format, const Unrounded& scaled,
                      const Expr& is_negative, const Expr& is_nan) {
  const int mantissa_bits = format.mantissa_bits;
  const int top_field = greatest_exponent(format);
  const auto& [quotient, sticky, relative] = scaled;
  lane.comment(
      "Every exponent far below the element's range gives zero, and every one above it overflows, so few "
      "bits are kept.");
  const int kept = width_of({-mantissa_bits - 1, top_field});
  const Expr upper = relative.slice(kept - 1, relative.width() - kept);
  const Expr vanishes = lane.wire("vanishes", is_nan | (relative.is_negative() & ~all(upper)));
  const bool can_clamp = detail::scale_of(config).kind != ScaleKind::e8m0;
  const Expr is_huge = can_clamp ? ~relative.is_negative() & any(upper) & quotient.top(1) : Expr(0);
  const Expr exponent =
      lane.wire("exponent", as_signed(concat({relative.is_negative(), relative.low(kept - 1)})));
  const Expr rounded = round_magnitude(lane, {quotient, sticky, exponent}, mantissa_bits, config.rounding);

  const bool saturates = detail::encoder_of(config).saturates(format);
  const Expr largest = named("LARGEST_CODE", format.largest_code(), "of the largest finite element");
  const Expr overflows = lane.wire("overflows", is_huge | less(largest, rounded));
  const Expr limited = mux(
      overflows, saturates ? largest : named("OVERFLOW_CODE", format.largest_code() + 1, "NaN or infinity"),
      rounded.low(format.bits - 1));
  const Expr magnitude = lane.wire("magnitude", limited & ~vanishes);
  const Expr sign = is_negative & ~is_nan;
  if (!format.is_integer()) return concat({sign, magnitude});
  return ((resize(magnitude, format.bits) ^ sign) + sign).low(format.bits);
}

// The formats of a list share the division, and each has a rounder of its own.
Expr quantise_lane(Module& lane, const Config& config, const FormatChoice& choice, const LaneInputs& in) {
  const Unrounded scaled = divide_by_scale(lane, choice, in);
  return choice.pick([&](const Format& format) {
    if (choice.is_fixed()) return round_to_element(lane, config, format, scaled, in.value.top(1), in.is_nan);
    const std::string name(format.name);
    Module rounder = lane.instantiate("to_" + name, "rounds a scaled value to " + name, Part::conversion);
    const Unrounded own{
        rounder.input("significand",
                      described(scaled.significand, "of the value's magnitude over the scale")),
        rounder.input("sticky", described(scaled.sticky, "a one lies below it")),
        rounder.input("field", described(scaled.exponent,
                                         "its exponent, as an element's field; it may be out of range"))};
    const Expr is_negative = rounder.input("is_negative", described(in.value.top(1), "the value's sign"));
    const Expr element =
        round_to_element(rounder, config, format, own, is_negative, rounder.input("block_is_nan", in.is_nan));
    return rounder.output("element", described(element, "the nearest element"));
  });
}

}  // namespace

int deciding_fraction_bits(const Config& config) {
  constexpr int widest_largest_element = 7;  // bits, by which a scale with a mantissa is found
  const std::vector<Format> formats = detail::operand_a(config).formats();
  const int of_scale = detail::scale_of(config).mantissa_bits;
  const int bits = greatest_of(formats, &Format::mantissa_bits) + 2;
  const int bias = config.rotate ? 0 : greatest_of(formats, bias_of);  // a rotation gives no subnormals
  const int for_scale = dividend_bits(std::min(bits - 1, widest_largest_element), of_scale + 2);
  return std::max(dividend_bits(of_scale + 1, bits) + bias, of_scale > 0 ? for_scale : 0) + 1;
}

Expr round_values(Module& top, const Config& config, const FormatChoice& choice, const Expr& values,
                  const ChosenScale& scale) {
  const Expr bias = choice.constant("ORIGIN_OFFSET", bias_of,
                                    "the elements' bias, less any that the scale's exponent lacks");
  const Expr origin = top.wire(
      "origin", described(scale.code - bias, "the input exponent field that gives an element the field 0"));

  Module lane = top.instantiate("lane", "rounds one value to an element", Part::conversion,
                                block_size(config.block_size));
  const LaneInputs in{
      lane.input_item("value", values), lane.input("origin", origin),
      lane.input("block_is_nan", scale.stored.status.nan),
      lane.input("scale_fraction", described(scale.fraction, "the fraction of the scale's significand"))};
  return lane.output("element", described(quantise_lane(lane, config, choice.inside(lane), in),
                                          "the nearest element to value / scale"));
}

void build_quant(Module& top, const Config& config) {
  top.explain(
      "The block's largest magnitude sets its scale. out_elems[i] is then in_data[i] over the scale, taken "
      "exactly and rounded once. A block with a NaN or an infinity gets zero elements.");
  const FormatChoice choice(top, detail::operand_a(config), "");
  const detail::EncoderSpec encoder = detail::encoder_of(config);
  FloatBlock block{top.top_data("in_data"), encoder.input_fraction_bits()};
  if (encoder.rotates) {
    top.explain("Before all that, in_data is multiplied by a Hadamard matrix.");
    block = rotate(top, block, config.block_size);
  }
  const ChosenScale scale = choose_scale(top, config, choice, block);
  top.top_output("out_elems", round_values(top, config, choice, block.values, scale));
  top.top_output("out_scale", scale.stored.value);
  top.top_output("out_flags", scale.stored.status.flags());
}

}  // namespace mxhw::gen
