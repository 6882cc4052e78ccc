#include "gen/units/scale_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "gen/arith/divider.hpp"
#include "gen/arith/greatest.hpp"
#include "gen/units/counts.hpp"
#include "model/spec/encoder.hpp"
#include "model/spec/float_scale.hpp"

namespace mxhw::gen {
namespace {

Expr emax(const FormatChoice& choice) {
  return choice.constant("EMAX", &Format::emax, "the exponent of the largest element");
}

Expr code_of(const Expr& code) { return described(code, "the scale's exponent + 127"); }
Expr is_nan_of(const Expr& is_nan) { return described(is_nan, "the block has a NaN or an infinity"); }
Expr is_zero_of(const Expr& is_zero) { return described(is_zero, "the block is all zero"); }

// Whether a largest magnitude with this fraction takes the next scale up from the floor rule's.
Expr takes_next_scale(const Config& config, const FormatChoice& choice, const Format& format,
                      const Expr& fraction) {
  const int mantissa_bits = format.mantissa_bits;
  const Expr largest = bits(format.largest_code(), mantissa_bits);
  switch (config.scale_rule) {
    case ScaleRule::ceil:
      return any(fraction);
    case ScaleRule::even:
      return all(fraction.top(mantissa_bits + 1));
    case ScaleRule::rceil:
      return less(
          named(choice.name_for("LARGEST_FRACTION", format),
                concat({largest, zeros(fraction.width() - mantissa_bits)}), "that of the largest element"),
          fraction);
    case ScaleRule::floor:
      break;
  }
  return 0;
}

struct BlockCode {
  Expr code;
  Expr is_nan;
  Expr is_zero;
  Expr fraction = zeros(0);
};

BlockCode find_code(Module& top, const Config& config, const FormatChoice& outer, const FloatBlock& input) {
  Module module = top.instantiate(
      "code", "the E8M0 code that the scale rule gives a block's largest magnitude", Part::scale_path);
  const Expr values = module.input("values", input.values);
  const FormatChoice choice = outer.inside(module);
  const Greatest greatest = find_greatest(module, "exponent", values, block_size(config.block_size),
                                          ones(config.block_size), input.fraction_bits, 8);

  Module probe = module.instantiate("probe", "what one value's fraction says about the scale",
                                    Part::scale_path, block_size(config.block_size));
  const Expr value = probe.input_item("value", values);
  const Expr fraction = value.low(input.fraction_bits);
  const FormatChoice own = choice.inside(probe);
  const Expr raises = own.pick([&](const Format& format) {
    Expr if_normal = takes_next_scale(config, own, format, fraction);
    if (format.emax() > 0) return if_normal;
    // Only here can a subnormal, of the top binade, raise the code above 0.
    const Expr doubled = concat({fraction.low(fraction.width() - 1), zeros(1)});
    return mux(any(value.slice(fraction.width(), 8)), if_normal,
               fraction.top(1) & takes_next_scale(config, own, format, doubled));
  });
  const Expr raisers =
      probe.output("raises", described(raises, "as the largest value, it would take the next scale up"));
  const Expr has_fraction =
      probe.output("has_fraction", described(any(fraction), "its fraction is not zero"));

  const Expr raised = module.wire("raised", any(raisers & greatest.holders));
  const Expr unclamped = module.wire("unclamped", greatest.value - emax(choice) + raised);
  const Expr floored =
      module.wire("floored", within(mux(unclamped.is_negative(), 0, unclamped), {0, unclamped.range().hi}));
  BlockCode block;
  block.code = module.output(
      "code", code_of(minimum(floored, named("TOP_CODE", e8m0_nan - 1, "the greatest finite code"))));
  block.is_nan = module.output("is_nan", is_nan_of(all(greatest.value)));
  block.is_zero = module.output("is_zero", is_zero_of(~any(greatest.value) & ~any(has_fraction)));
  return block;
}

struct Ratio {
  Unrounded value;  // its exponent is an E8M0 code
  Expr is_nan;
  Expr is_zero;
};

// The block's largest magnitude over the largest element, in `bits` bits and a sticky one.
Ratio find_ratio(Module& module, const Config& config, const FormatChoice& outer, const FloatBlock& input,
                 int bits) {
  const Expr values = module.input("values", input.values);
  const FormatChoice choice = outer.inside(module);
  const auto odd_part = [](const Format& format) {
    return static_cast<int>(format.largest_units() >> std::countr_zero(format.largest_units()));
  };
  const int width = width_of({0, greatest_of(choice.formats(), odd_part)});
  const auto aligned = [&](const Format& format) {
    return odd_part(format) << (width - width_of({0, odd_part(format)}));
  };
  const Expr divisor =
      module.wire("divisor", choice.constant("LARGEST", aligned, "the significand of the largest element"));
  // The bits that cannot change the quotient race as one sticky bit.
  const int kept = std::min(dividend_bits(divisor.width(), bits), input.fraction_bits);
  const int dropped = input.fraction_bits - kept;
  Greatest greatest;
  if (dropped > 1) {
    Module probe = module.instantiate("probe", "the bits of one value that bear on the scale",
                                      Part::scale_path, block_size(config.block_size));
    const Expr value = probe.input_item("value", values);
    const Expr keys =
        probe.output("key", described(concat({value.slice(dropped, 8 + kept), any(value.low(dropped))}),
                                      "the top of its magnitude, and a sticky bit"));
    greatest = find_greatest(module, "key", keys, block_size(config.block_size), ones(config.block_size), 0,
                             8 + kept + 1);
  } else {
    greatest = find_greatest(module, "magnitude", values, block_size(config.block_size),
                             ones(config.block_size), 0, 8 + input.fraction_bits);
  }

  const Expr field = greatest.value.top(8);
  const Expr fraction = greatest.value.low(greatest.value.width() - 8);
  module.comment("A subnormal is taken as exponent 0.");
  const Expr significand =
      module.wire("significand", mux(any(field), concat({1, fraction}), concat({fraction, 0})));
  return {divide(module, {significand, 0, field - emax(choice)}, divisor, bits), is_nan_of(all(field)),
          is_zero_of(~any(greatest.value))};
}

BlockCode find_code_and_fraction(Module& top, const Config& config, const FormatChoice& choice,
                                 const FloatBlock& input) {
  const int mantissa_bits = config.scale_mantissa;
  Module module = top.instantiate(
      "code", "a block's largest magnitude over the largest element, rounded to a scale", Part::scale_path);
  const Ratio ratio = find_ratio(module, config, choice, input, mantissa_bits + 2);
  const auto& [significand, sticky, exponent] = ratio.value;
  const bool is_upward = detail::encoder_of(config).rounds_scale_up();
  const Expr up = module.wire(
      "round_up", is_upward ? significand[0] | sticky : significand[0] & (sticky | significand[1]));
  module.comment("A scale below 2^-127 becomes 2^-127.");
  const Expr rounded = module.wire(
      "rounded", wrapping_add(concat({exponent.low(8), significand.slice(1, mantissa_bits)}), up));
  const Expr scale = module.wire("floored", rounded & ~exponent.is_negative());
  BlockCode block;
  block.code = module.output("code", code_of(scale.top(8)));
  block.fraction = module.output(
      "fraction", described(scale.low(mantissa_bits), "the fraction of the scale's significand"));
  block.is_nan = module.output("is_nan", ratio.is_nan);
  block.is_zero = module.output("is_zero", ratio.is_zero);
  return block;
}

ChosenScale clamp_to_base(Module& top, const ScaleSpec& scale, const BlockCode& block) {
  const Expr base = limited_base(top, "limited_base", top.top_input("base"), scale);
  const auto [field, status] = pack_scale(top, scale, block.code, block.is_nan, block.is_zero, base);
  const Expr top_code = top.wire("top_code", base + top_field(scale));
  const Expr code =
      top.wire("clamped_code", mux(status.clamped_up, base, mux(status.clamped_down, top_code, block.code)));
  if (scale.is_power_of_two()) return {{field, status}, code, block.fraction};
  const Expr fraction =
      top.wire("clamped_fraction", (block.fraction & ~status.clamped_up) | status.clamped_down);
  const Expr stored_fraction = scale.has_nan ? fraction | block.is_nan : fraction & ~block.is_nan;
  return {{concat({field, stored_fraction}), status}, code, fraction};
}

// The units know no global scale, so this is NVFP4's with g = 1.
ChosenScale choose_floating(Module& top, const Config& config, const FormatChoice& choice,
                            const FloatBlock& input, const ScaleSpec& scale) {
  const std::string name = scale.name();
  const std::string greatest = detail::greatest_scale_text(scale);
  const int width = scale.exponent_bits + scale.mantissa_bits;
  Module module =
      top.instantiate("code", "a block's largest magnitude over 6, rounded to " + name, Part::scale_path);
  Ratio ratio = find_ratio(module, config, choice, input, scale.mantissa_bits + 2);
  ratio.value.exponent =
      module.wire("exponent", ratio.value.exponent - named("BIAS_GAP", e8m0_bias - scale.as_format().bias,
                                                           "E8M0's bias less " + name + "'s"));
  const Expr rounded = round_magnitude(module, ratio.value, scale.mantissa_bits, Rounding::ties_even);
  const Expr is_below = module.wire("is_below", ~any(rounded));
  const Expr top_byte = named("TOP_BYTE", scale.greatest_field(), greatest + ", the greatest scale");
  const Expr is_above = module.wire("is_above", less(top_byte, rounded));
  const Expr limited = mux(is_above, top_byte, rounded.low(width) | resize(is_below, width));
  const Expr byte = module.output(
      "clamped", described(limited, "the " + name + " scale, from " + detail::scale_range_text(scale)));
  const Expr is_nan = module.output("is_nan", ratio.is_nan);
  const Expr is_zero = module.output("is_zero", ratio.is_zero);
  const Status status{
      .nan = is_nan,
      .clamped_up = module.output("too_small", described(is_below, "it would have rounded to 0")) & ~is_zero,
      .clamped_down =
          module.output("too_large", described(is_above, "it would have rounded to more than " + greatest)) &
          ~is_nan};

  const ScaleValue divisor = normalised(top, read_scale(top, scale, concat({0, byte})));
  return {{(byte & ~is_zero) | is_nan, status},
          divisor.exponent + (exponent_offset(scale) + scale.mantissa_bits),
          divisor.fraction};
}

}  // namespace

ChosenScale choose_scale(Module& top, const Config& config, const FormatChoice& choice,
                         const FloatBlock& input) {
  const ScaleSpec scale = detail::scale_of(config);
  switch (scale.kind) {
    case ScaleKind::e8m0: {
      const BlockCode block = find_code(top, config, choice, input);
      return {{block.code | block.is_nan, {.nan = block.is_nan}}, block.code, block.fraction};
    }
    case ScaleKind::narrow:
      return clamp_to_base(top, scale, find_code(top, config, choice, input));
    case ScaleKind::mantissa:
      return clamp_to_base(top, scale, find_code_and_fraction(top, config, choice, input));
    case ScaleKind::floating:
      break;
  }
  return choose_floating(top, config, choice, input, scale);
}

}  // namespace mxhw::gen
