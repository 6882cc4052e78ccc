#include "export/numerics.hpp"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "export/parts.hpp"
#include "model/spec/accumulator.hpp"
#include "model/spec/encoder.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/float_scale.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/unit_info.hpp"

namespace mxhw::package {
namespace {

using detail::ScaleKind;
using detail::ScaleSpec;
using Facts = std::vector<std::string>;

std::string describe_format(std::string_view subject, const Format& format) {
  const double smallest = std::ldexp(1, format.unit_exponent());
  const std::string extent = fmt::format("Finite magnitudes run from 2^{} to {}", format.unit_exponent(),
                                         smallest * static_cast<double>(format.largest_units()));
  if (format.is_integer()) {
    return fmt::format("{} are {}: two's complement with {} fraction bits. {}; the most negative code is -2.",
                       subject, format.name, format.mantissa_bits, extent);
  }
  if (format.is_sign_and_magnitude()) {
    return fmt::format(
        "{} are {}: a sign above a magnitude with {} fraction bits. {}; there is no NaN or infinity.",
        subject, format.name, format.mantissa_bits, extent);
  }
  const char* specials = "there is no NaN or infinity";
  if (format.specials == Specials::nan_only) specials = "all ones after the sign is NaN";
  if (format.specials == Specials::ieee) specials = "infinity and NaN are as in IEEE 754";
  return fmt::format(
      "{} are {}: from the top bit, sign, exponent ({} bits, bias {}) and mantissa ({}). {}; {}.", subject,
      format.name, format.exponent_bits, format.bias, format.mantissa_bits, extent, specials);
}

std::string elements(std::string_view subject, const detail::OperandSpec& operand) {
  if (operand.format_count() == 1) return describe_format(subject, operand.format);
  std::string text = fmt::format(
      "{} take the format that their port chooses, and an index past the list chooses the last. Each is in "
      "the low bits of its "
      "item; the rest are ignored, or 0 in an output. The results are those of a unit with that format "
      "alone.",
      subject);
  for (int index = 0; index < operand.format_count(); ++index)
    text += "\n  - " + describe_format(fmt::format("At {} they", index), operand.format_at(index));
  return text;
}

std::string narrow_scale(const ScaleSpec& scale, ScaleAdapter adapter) {
  if (adapter == ScaleAdapter::narrow) {
    return fmt::format(
        "E8M0, clamped to the {} codes from the base up; a base above {} counts as that. Results equal "
        "E8M0's only while flags 4 and 5 stay low.",
        scale.exponent_fields(), scale.greatest_base());
  }
  return fmt::format("a {}-bit field over a base, meaning 2^(base + field - 127).{}{}", scale.bits(),
                     scale.has_nan ? " The all-ones field is NaN." : "",
                     adapter == ScaleAdapter::widen ? " A base + field of 255 or more is NaN." : "");
}

std::string scale_meaning(const ScaleSpec& scale, ScaleAdapter adapter) {
  switch (scale.kind) {
    case ScaleKind::e8m0:
      return "E8M0: code c means 2^(c - 127), and 255 is NaN.";
    case ScaleKind::narrow:
      return narrow_scale(scale, adapter);
    case ScaleKind::mantissa:
      return fmt::format(
          "{}, which is not OCP MX: from the top bit, an exponent e ({} bits) over a base and a fraction f "
          "({}), "
          "meaning 2^(base + e - 127) * (1 + f / {}). No scale is zero or subnormal.{}",
          scale.name(), scale.exponent_bits, scale.mantissa_bits, 1 << scale.mantissa_bits,
          scale.has_nan ? " An e of all ones is NaN, whatever f is." : "");
    case ScaleKind::floating:
      break;
  }
  return fmt::format(
      "NVFP4's {} byte: {}, 0 is zero, 0x{:X} is NaN, and the rest run from {}. There is no base.",
      scale.name(), scale.nan_field() < 0x80 ? "bit 7 is ignored" : "it has no sign", scale.nan_field(),
      detail::scale_range_text(scale));
}

std::string scales(std::string_view subject, const detail::OperandSpec& operand) {
  return fmt::format("{} {}", subject, scale_meaning(operand.scale, operand.adapter));
}

// Of a unit that has no adapter.
std::string plain_scale(const Config& config) {
  return "The scale is " + scale_meaning(detail::scale_of(config), ScaleAdapter::none);
}

std::string clamping(const ScaleSpec& scale) {
  return fmt::format(
      "A code outside the {} from the base up is clamped{}, with flag 4 or 5; a zero block gets field 0 and "
      "no "
      "flag. A base above {} counts as that. NaN raises flag 0 and gets {}.",
      scale.exponent_fields(), scale.is_power_of_two() ? "" : " to the least or the greatest finite field",
      scale.greatest_base(), scale.has_nan ? "all ones" : "field 0");
}

// How quant chooses a scale, and what it does at the edges.
Facts scale_choice(const Config& config) {
  const ScaleSpec scale = detail::scale_of(config);
  const std::string by_rule = fmt::format(
      "The scale follows the block's largest magnitude, by the rule `{}`.", get_option(config, "scale-rule"));
  switch (scale.kind) {
    case ScaleKind::e8m0:
      return {by_rule, "A zero block gets code 0, and a non-finite one 255."};
    case ScaleKind::narrow:
      return {by_rule, clamping(scale)};
    case ScaleKind::mantissa: {
      const bool is_upward = detail::encoder_of(config).rounds_scale_up();
      return {fmt::format(
                  "The scale is the block's largest magnitude over the largest element, taken exactly and "
                  "rounded {} to {} significant bits, and at least 2^-127. Its code is its exponent + 127.",
                  is_upward ? "upward" : "to nearest even", scale.significand_bits()),
              clamping(scale)};
    }
    case ScaleKind::floating:
      break;
  }
  return {
      "The scale is the block's largest magnitude over 6, taken exactly and rounded to nearest even.",
      fmt::format("A scale that would round to zero or past {} is clamped, with flag 4 or 5. A zero block "
                  "gets 0, and a non-finite one 0x{:X}.",
                  detail::greatest_scale_text(scale), scale.nan_field()),
      "NVFP4's global scale g is taken as 1. For another, divide the inputs by g first, as by folding 1 / g "
      "into the layer before. That gives a tensor's encoding bit for bit only if g is a power of two."};
}

std::string stepping(const detail::StepSpec& step) {
  return fmt::format(
      "The sum has the bits of NVIDIA Blackwell's block-scaled matrix instructions, for one chain along the "
      "depth. "
      "It starts at `in_c` in a mac, and otherwise at +0. A step takes the sum so far and {} {}, cuts each "
      "toward "
      "zero {} bits below their greatest nominal exponent or {}, adds them, and cuts the sum toward zero to "
      "FP32.",
      step.terms, step.counts_elements() ? "products" : fmt::format("sums of {} products", step.group),
      step.window, step.floor);
}

std::string accumulation(const Config& config) {
  switch (config.acc) {
    case Accumulator::fp32:
      return "The sum starts at +0 and is rounded to FP32 after each block, to nearest even, with "
             "subnormals.";
    case Accumulator::exact:
      return fmt::format(
          "The sum is exact, so the order of blocks cannot matter, and is rounded to FP32 once, to nearest "
          "even, with subnormals. A run of more than {} blocks gives NaN and flag 3.",
          config.max_blocks);
    case Accumulator::blackwell:
      return stepping(detail::accumulator_of(config).step);
    case Accumulator::truncate:
      break;
  }
  return fmt::format(
      "The sum is not IEEE: its significand has {} bits, it rounds toward minus infinity after each block, "
      "and a result below 2^-126 is +0.",
      truncate_bits);
}

Facts mac(const Config& config) {
  Facts facts{
      elements("A's elements", detail::operand_a(config)),
      elements("B's elements", detail::operand_b(config)),
      scales("A's scale is", detail::operand_a(config)),
      scales("B's scale is", detail::operand_b(config)),
      "Each block product is exact. " + accumulation(config),
      fmt::format("Overflow gives an infinity. A NaN operand, Inf * 0 or Inf - Inf gives the NaN 0x{:08X}.",
                  detail::accumulator_of(config).nan_bits)};
  if (detail::operand_a(config).scale.has_base() || detail::operand_b(config).scale.has_base())
    facts.emplace_back("A base must be equal on every beat of a run.");
  if (detail::operand_a(config).format_count() + detail::operand_b(config).format_count() > 2)
    facts.emplace_back("A format must be equal on every beat of a run.");
  if (config.double_rate) {
    facts.emplace_back(
        "Where both formats are mxfp4, a beat has two blocks of each operand: the second is in the upper "
        "four bits of the items, with "
        "`a_second_scale` and `b_second_scale`. Both count toward the longest run. Pad an odd run with a "
        "block of zeros under a finite scale.");
  }
  if (config.format.has_float_scale() || config.operand_b().format.has_float_scale()) {
    facts.emplace_back(
        "NVFP4's global scale g is taken as 1. A tensor's product is each result times ga * gb, with both "
        "multiplications rounded to FP32; an MX operand's g is 1.");
  }
  return facts;
}

Facts array(const Config& config) {
  Facts facts = mac(config);
  facts.push_back(fmt::format(
      "Cell (r, c) of the {} by {} accumulates A's block r times B's block c. Block n is the {} elements "
      "from item {} * n, with scale n. Results leave in row-major order, {} to a beat.",
      config.rows, config.cols, config.block_size, config.block_size, config.ports));
  if (config.interleave > 1) {
    facts.push_back(fmt::format(
        "Beat t belongs to run t mod {0}, and `in_last` ends all {0}. After L beats the results leave run by "
        "run, from run L mod {0}.",
        config.interleave));
  }
  return facts;
}

Facts quant(const Config& config) {
  Facts facts = scale_choice(config);
  facts.insert(facts.begin(), {elements("Elements", detail::operand_a(config)), plain_scale(config)});
  facts.push_back(fmt::format(
      "Each value is divided by the scale exactly and rounded once, to nearest, `{}`; overflow is `{}`.",
      get_option(config, "rounding"), get_option(config, "overflow")));
  facts.emplace_back("A block with a NaN or an infinity gets zero elements and flag 0.");
  if (config.rotate) {
    facts.push_back(
        fmt::format("The block is first multiplied by Sylvester's Hadamard matrix, with no factor. Each "
                    "value is cut toward zero "
                    "to {} bits from the top bit of the block's largest, and the sums are exact. Inputs and "
                    "sums below 2^-126 "
                    "count as +0, and a sum beyond FP32 as an infinity.",
                    detail::rotation_bits));
  }
  return facts;
}

Facts adjust() {
  return {
      "Each result is (value - offset) * gain. Both steps are rounded to the values' type, to nearest even, "
      "with "
      "subnormals and signed zeros. Every NaN is 0x7FC00000 (0x7FC0 in BF16).",
      fmt::format("From its top bit, a gain is an exponent e and a fraction f of {} bits, meaning 2^(e - {}) "
                  "* (1 + f / {}).",
                  detail::gain_fraction_bits, detail::gain_bias, 1 << detail::gain_fraction_bits)};
}

Facts dequant(const Config& config) {
  Facts facts{elements("Elements", detail::operand_a(config)),
              scales("The scale is", detail::operand_a(config)),
              "Each value is element times scale, rounded once, to nearest even, with subnormals and signed "
              "zeros. Overflow gives an infinity, and every NaN is 0x7FC00000 (0x7FC0 in BF16)."};
  if (config.format.has_float_scale())
    facts.emplace_back("NVFP4's global scale g is taken as 1. For another, multiply the values by it.");
  return facts;
}

Facts facts_of(Unit unit, const Config& config) {
  const ScaleSpec scale = detail::scale_of(config);
  const std::string wires = "At 8 bits the code passes unchanged, and no flag is raised.";
  switch (unit) {
    case Unit::scale_pack:
      return {plain_scale(config), scale.has_base() ? clamping(scale) : wires};
    case Unit::scale_unpack:
      return {plain_scale(config),
              scale.has_base() ? "The code is base + field. NaN, or a sum of 255 or more, gives 255 and "
                                 "flag 0; such a sum raises flag 5 too."
                               : wires};
    case Unit::scale_span:
      return {
          "A run is one tensor's E8M0 codes. Zero blocks and code 255 are ignored; with no other, "
          "`out_lo` and `out_hi` are 0.",
          fmt::format("`out_base` is for {}-bit scales (always 0 at 8), and keeps the {} of a span that is "
                      "too wide.",
                      config.scale_bits, get_option(config, "anchor"))};
    case Unit::quant:
      return quant(config);
    case Unit::dequant:
      return dequant(config);
    case Unit::adjust:
      return adjust();
    case Unit::dot:
      return {elements("A's elements", detail::operand_a(config)),
              elements("B's elements", detail::operand_b(config)),
              "`out_sum` is the exact, unscaled sum of products. It is unspecified when a flag is set."};
    case Unit::mac:
      return mac(config);
    case Unit::engine:
      return array(detail::engine_tile(config));
    case Unit::array:
      break;
  }
  return array(config);
}

}  // namespace

std::string summary(const gen::Design& design) {
  bool has_nvfp4 = false;
  bool has_mantissa = false;
  const auto look_at = [&](const detail::OperandSpec& operand) {
    has_nvfp4 = has_nvfp4 || operand.scale.kind == ScaleKind::floating;
    has_mantissa = has_mantissa || operand.scale.kind == ScaleKind::mantissa;
  };
  look_at(detail::operand_a(design.config));
  if (detail::unit_info(design.unit).kind == detail::UnitKind::product)
    look_at(detail::operand_b(design.config));
  const std::string_view unit = unit_name(design.unit);
  if (detail::unit_info(design.unit).kind == detail::UnitKind::floats)
    return "The offsets and gains of a tuned layer's inputs.";
  if (has_nvfp4) return fmt::format("An NVFP4 {} unit.", unit);
  if (has_mantissa && !has_port(design, "out_sum"))
    return fmt::format("A block-scaled {} unit, with MX elements and a mantissa in the scale.", unit);
  return fmt::format("An OCP Microscaling (MX) {} unit.", unit);
}

std::string describe_numerics(const gen::Design& design) {
  std::string list;
  for (const std::string& fact : facts_of(design.unit, design.config)) list += fmt::format("- {}\n", fact);
  return list;
}

}  // namespace mxhw::package
