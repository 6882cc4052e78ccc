#include "export/numerics.hpp"

#include <fmt/core.h>

#include <cmath>

namespace mxhw::package {
namespace {

using Facts = std::vector<std::string>;

std::string elements(std::string_view subject, const Format& format) {
  const double smallest = std::ldexp(1, format.unit_exponent());
  const std::string extent = fmt::format("Finite magnitudes run from 2^{} to {}", format.unit_exponent(),
                                         smallest * static_cast<double>(format.largest_units()));
  if (format.is_integer()) {
    return fmt::format("{} are {}: two's complement with {} fraction bits. {}; the most negative code is -2.",
                       subject, format.name, format.mantissa_bits, extent);
  }
  const char* specials = "there is no NaN or infinity";
  if (format.specials == Specials::nan_only) specials = "all ones after the sign is NaN";
  if (format.specials == Specials::ieee) specials = "infinity and NaN are as in IEEE 754";
  return fmt::format(
      "{} are {}: from the top bit, sign, exponent ({} bits, bias {}) and mantissa ({}). {}; {}.", subject,
      format.name, format.exponent_bits, format.bias, format.mantissa_bits, extent, specials);
}

std::string scales(std::string_view subject, const Config& config) {
  if (!config.is_narrow()) return fmt::format("{} E8M0: code c means 2^(c - 127), and 255 is NaN.", subject);
  if (config.scale_adapter == ScaleAdapter::narrow) {
    return fmt::format(
        "{} E8M0, clamped to the {} codes from the base up; a base above {} counts as that. Results equal "
        "E8M0's only while flags 4 and 5 stay low.",
        subject, config.scale_codes(), 255 - config.scale_codes());
  }
  return fmt::format(
      "{} a {}-bit field over a base, meaning 2^(base + field - 127).{}{}", subject, config.scale_bits,
      config.scale_nan ? " The all-ones field is NaN." : "",
      config.scale_adapter == ScaleAdapter::widen ? " A base + field of 255 or more is NaN." : "");
}

std::string clamping(const Config& config) {
  return fmt::format(
      "A code outside the {} from the base up is clamped, with flag 4 or 5; a zero block gets field 0 and no "
      "flag. A base above {} counts as that. NaN raises flag 0 and gets {}.",
      config.scale_codes(), 255 - config.scale_codes(), config.scale_nan ? "all ones" : "field 0");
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
    case Accumulator::truncate:
      break;
  }
  return fmt::format(
      "The sum is not IEEE: its significand has {} bits, it rounds toward minus infinity after each block, "
      "and a result below 2^-126 is +0.",
      truncate_bits);
}

Facts mac(const Config& config) {
  return {elements("A's elements", config.format),
          elements("B's elements", config.operand_b().format),
          scales("A's scale is", config),
          scales("B's scale is", config.operand_b()),
          "Each block product is exact. " + accumulation(config),
          "Overflow gives an infinity. A NaN operand, Inf * 0 or Inf - Inf gives the NaN 0x7FC00000.",
          "A base, where there is one, must be equal on every beat of a run."};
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
  return {
      elements("Elements", config.format), scales("The scale is", config),
      fmt::format("The scale follows the block's largest magnitude, by the rule `{}`. Each value is divided "
                  "by it and rounded once, to nearest, `{}`; overflow is `{}`.",
                  get_option(config, "scale-rule"), get_option(config, "rounding"),
                  get_option(config, "overflow")),
      "A block with a NaN or an infinity gets zero elements and flag 0.",
      config.is_narrow() ? clamping(config) : "A zero block gets code 0, and a non-finite one 255."};
}

Facts facts_of(Unit unit, const Config& config) {
  const std::string wires = "At 8 bits the code passes unchanged, and no flag is raised.";
  switch (unit) {
    case Unit::scale_pack:
      return {scales("The scale is", config), config.is_narrow() ? clamping(config) : wires};
    case Unit::scale_unpack:
      return {scales("The scale is", config),
              config.is_narrow() ? "The code is base + field. NaN, or a sum of 255 or more, gives 255 and "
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
      return {elements("Elements", config.format), scales("The scale is", config),
              "Each value is element times scale, rounded once, to nearest even, with subnormals and signed "
              "zeros. Overflow gives an infinity, and every NaN is 0x7FC00000 (0x7FC0 in BF16)."};
    case Unit::dot:
      return {elements("A's elements", config.format), elements("B's elements", config.operand_b().format),
              "`out_sum` is the exact, unscaled sum of products. It is unspecified when a flag is set."};
    case Unit::mac:
      return mac(config);
    case Unit::array:
      break;
  }
  return array(config);
}

}  // namespace

std::string describe_numerics(const gen::Design& design) {
  std::string list;
  for (const std::string& fact : facts_of(design.unit, design.config)) list += fmt::format("- {}\n", fact);
  return list;
}

}  // namespace mxhw::package
