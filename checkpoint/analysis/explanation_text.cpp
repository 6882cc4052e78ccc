#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "checkpoint/analysis/explanation.hpp"
#include "model/spec/encoder.hpp"
#include "model/spec/float_scale.hpp"
#include "support/table.hpp"

namespace mxhw::analysis {
namespace {

using detail::ScaleKind;
using support::Cell;
using support::Table;
using Formats = std::vector<Explanation>;

// The shortest text that reads back as the same FP32.
Cell exactly(float value) {
  Cell cell(fmt::format("{}", value));
  cell.value = cell.shown;
  return cell;
}

std::string bar(double value, double full) {
  constexpr int eighths_when_full = 64;
  constexpr std::array parts{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  if (!std::isfinite(value) || value == 0 || !(full > 0)) return "";
  const long eighths = std::max(1L, std::lround(std::min(std::abs(value) / full, 1.0) * eighths_when_full));
  std::string text;
  for (long whole = 0; whole < eighths / 8; ++whole) text += "█";
  return text + parts.at(eighths % 8);
}

// The sign, the exponent and the mantissa, set apart.
std::string element_bits(const Format& format, unsigned code) {
  std::string bits = fmt::format("{:0{}b}", code, format.bits);
  if (format.is_integer()) return bits;
  if (!format.is_sign_and_magnitude()) bits.insert(bits.end() - format.mantissa_bits, ' ');
  bits.insert(bits.begin() + 1, ' ');
  return bits;
}

std::string rule_text(const Config& config) {
  switch (config.scale_rule) {
    case ScaleRule::floor:
      return "floor(log2 amax) - emax";
    case ScaleRule::ceil:
      return "ceil(log2 amax) - emax";
    case ScaleRule::even:
      return "floor(log2 of amax rounded to the element's precision) - emax";
    case ScaleRule::rceil:
      break;
  }
  return "the least exponent at which amax does not saturate";
}

// A table with a column for each format.
class SideBySide {
 public:
  explicit SideBySide(const Formats& formats) : formats_(formats), table_(header(formats)) {}

  void add(std::string_view label, const std::function<std::string(const Explanation&)>& text_of) {
    std::vector<Cell> row{label};
    for (const Explanation& format : formats_) row.emplace_back(text_of(format));
    table_.add_row(std::move(row));
  }

  std::string text() const { return table_.terminal(); }

 private:
  static std::vector<std::string> header(const Formats& formats) {
    std::vector<std::string> names{""};
    for (const Explanation& format : formats) names.emplace_back(format.config.format.name);
    return names;
  }

  const Formats& formats_;
  Table table_;
};

std::string block_step(const Formats& formats) {
  const Explanation& first = formats.front();
  std::string text = fmt::format("1. A block is {} values", first.config.block_size);
  const auto other = std::ranges::find_if(
      formats, [&](const Explanation& e) { return e.config.block_size != first.config.block_size; });
  if (other != formats.end())
    text += fmt::format(" ({} in {})", other->config.block_size, other->config.format.name);
  text += " that share one scale";
  if (other != formats.end() || std::cmp_less(first.given_count(), first.config.block_size))
    text += fmt::format(": your {}, padded with zeros", first.given_count());
  if (first.config.rotate)
    text +=
        ".\n   As a weight's, it is multiplied by a Hadamard matrix and divided by its size. Steps 2 and 3 "
        "are of that";
  if (first.is_nan())
    return text + ".\n   It holds a NaN or an infinity, so its scale is NaN and all of it decodes as NaN.\n";
  text += fmt::format(".\n   Its largest magnitude is amax = {}.", first.amax);
  return text + (first.amax == 0 ? " An all-zero block takes code 0.\n" : "\n");
}

std::string_view clamping(const Explanation& e) {
  if ((e.field.flags & flag_clamped_up) != 0) return ", clamped up";
  return (e.field.flags & flag_clamped_down) != 0 ? ", clamped down" : "";
}

// The exponent and the fraction, set apart. E4M3 starts with a sign that is always 0.
std::string scale_bits(const Explanation& e) {
  const detail::ScaleSpec scale = detail::scale_of(e.config);
  if (e.config.format == nvfp4) return element_bits(scale.as_format(), e.field.scale);
  std::string bits = fmt::format("{:0{}b}", e.field.scale, scale.bits());
  if (!scale.is_power_of_two()) bits.insert(bits.end() - scale.mantissa_bits, ' ');
  return bits;
}

std::string scale_value(const Explanation& e) {
  if (e.is_nan()) return "NaN";
  if (e.kind() == ScaleKind::floating) return fmt::format("{} x g = {:.9g}", e.block_scale(), e.scale());
  const int exponent = std::ilogb(e.scale());
  if (e.kind() != ScaleKind::mantissa) return fmt::format("2^{} = {:.9g}", exponent, e.scale());
  return fmt::format("2^{} x {} = {:.9g}", exponent, std::ldexp(e.scale(), -exponent), e.scale());
}

// What the rows hold when a scale is not finite.
std::string if_finite(const Explanation& e, const std::string& text) { return e.is_nan() ? "none" : text; }

std::string power_of_two_step(const Config& config, SideBySide& table) {
  table.add("Its exponent, emax", [](const auto& e) { return fmt::format("{}", e.config.format.emax()); });
  table.add("E", [](const auto& e) { return if_finite(e, std::to_string(e.e8m0_code - e8m0_bias)); });
  table.add("E8M0 code, E + 127", [](const auto& e) { return fmt::format("{}", e.e8m0_code); });
  if (detail::scale_of(config).has_base()) {
    table.add("The tensor's base", [](const auto& e) { return fmt::format("{}", e.base); });
    table.add("Field, code - base",
              [](const auto& e) { return fmt::format("{}{}", e.field.scale, clamping(e)); });
  }
  return fmt::format(
      "The scale is a power of two, 2^E, that brings amax near the largest element.\n"
      "   E is {}, kept within -127 to 127.",
      rule_text(config));
}

std::string mantissa_step(const Config& config, SideBySide& table) {
  const int bits = config.scale_mantissa;
  table.add("amax / largest element", [](const auto& e) {
    return if_finite(e, fmt::format("{:.9g}", double{e.amax} / e.largest_element()));
  });
  table.add("Rounded", [&](const auto& e) {
    return if_finite(e, fmt::format("2^{} x (1 + {}/{})", e.e8m0_code - e8m0_bias, e.fraction, 1 << bits));
  });
  table.add("Code, E + 127", [](const auto& e) { return fmt::format("{}", e.e8m0_code); });
  table.add("The tensor's base", [](const auto& e) { return fmt::format("{}", e.base); });
  table.add("Exponent field, code - base",
            [&](const auto& e) { return fmt::format("{}{}", e.field.scale >> bits, clamping(e)); });
  const bool is_upward = detail::encoder_of(config).rounds_scale_up();
  return fmt::format(
      "The {} scale is amax / the largest element, rounded {} to 2^E x (1 + fraction/{}).\n"
      "   It is at least 2^-127. E is stored as a field over the tensor's base.",
      scale_name(config), is_upward ? "up" : "to nearest even", 1 << bits);
}

std::string nvfp4_step(const Config& config, SideBySide& table) {
  const detail::ScaleSpec scale = detail::scale_of(config);
  table.add("The tensor's g", [](const auto& e) { return fmt::format("{}", e.global_scale); });
  table.add("amax / (6 g)", [](const auto& e) {
    return if_finite(e, fmt::format("{:.9g}", e.amax / (double{e.largest_element()} * e.global_scale)));
  });
  table.add("s",
            [](const auto& e) { return if_finite(e, fmt::format("{}{}", e.block_scale(), clamping(e))); });
  return fmt::format(
      "{}'s scale is s x g. The whole tensor shares g, an FP32: {}, or --global-scale.\n"
      "   The block stores s, which is amax / (6 g) rounded to the nearest {} from {}.",
      scale_name(config), scale.needs_global_scale() ? "its amax / 2688" : "1", scale.name(),
      detail::scale_range_text(scale));
}

std::string kind_step(const Formats& alike) {
  const Config& config = alike.front().config;
  SideBySide table(alike);
  table.add("Largest element", [](const auto& e) { return fmt::format("{}", e.largest_element()); });
  std::string text;
  switch (alike.front().kind()) {
    case ScaleKind::e8m0:
    case ScaleKind::narrow:
      text = power_of_two_step(config, table);
      break;
    case ScaleKind::mantissa:
      text = mantissa_step(config, table);
      break;
    case ScaleKind::floating:
      text = nvfp4_step(config, table);
      break;
  }
  table.add("Scale bits", scale_bits);
  table.add("Scale", scale_value);
  return text + "\n\n" + table.text();
}

// Each kind of scale has its own steps, and so its own table.
std::string scale_step(const Formats& formats) {
  std::map<std::pair<ScaleKind, int>, Formats> by_kind;
  for (const Explanation& format : formats)
    by_kind[{format.kind(), format.config.format.scale_exponent_bits}].push_back(format);
  std::string text;
  for (const auto& [kind, alike] : by_kind) text += (text.empty() ? "2. " : "\n   ") + kind_step(alike);
  return text;
}

std::string error_bar(const ExplainedValue& value, double full) {
  const std::string_view mark = value.saturated ? " saturated" : value.became_zero ? " became zero" : "";
  return fmt::format("{}{}", bar(value.error(), full), mark);
}

std::string values_step(const Formats& formats) {
  const bool is_alone = formats.size() == 1;
  double largest_error = 0;
  std::vector<std::string> header{"Value", "Size"};
  for (const Explanation& format : formats) {
    for (const ExplainedValue& value : format.values)
      largest_error = std::max(largest_error, std::abs(value.error()));
    if (is_alone) header.insert(header.end(), {"Value / scale", "Element"});
    header.insert(header.end(),
                  {fmt::format("{} bits", format.config.format.name), "Decoded", "Error", "Error size"});
  }
  Table table(header);
  for (std::size_t i = 0; i < formats.front().values.size(); ++i) {
    const float source = formats.front().values[i].value;
    std::vector<Cell> row{exactly(source), bar(source, formats.front().amax)};
    for (const Explanation& format : formats) {
      const ExplainedValue& value = format.values[i];
      if (is_alone) row.insert(row.end(), {Cell::general(value.scaled, 5), exactly(value.element)});
      row.insert(row.end(), {element_bits(format.config.format, value.code), exactly(value.decoded),
                             Cell::general(value.error(), 3), error_bar(value, largest_error)});
    }
    table.add_row(std::move(row));
  }
  return "3. Each value is divided by the scale and rounded to the nearest element, whose bits are stored\n"
         "   (a float's are sign, exponent and mantissa). Decoding multiplies the element by the scale.\n\n" +
         table.terminal();
}

std::string restored_step(const Formats& formats) {
  if (!formats.front().config.rotate) return "";
  std::vector<std::string> header{"Your value"};
  for (const Explanation& format : formats) header.emplace_back(format.config.format.name);
  Table table(header);
  for (std::size_t i = 0; i < formats.front().given.size(); ++i) {
    std::vector<Cell> row{exactly(formats.front().given[i])};
    for (const Explanation& format : formats) row.push_back(exactly(format.restored[i]));
    table.add_row(std::move(row));
  }
  return "\n   The same Hadamard matrix turns the decoded block back.\n\n" + table.terminal();
}

std::string count_of(const Explanation& e, bool ExplainedValue::*mark) {
  return std::to_string(std::count_if(e.values.begin(), e.values.end(), std::mem_fn(mark)));
}

std::string totals_step(const Formats& formats) {
  SideBySide table(formats);
  table.add("Largest error", [](const auto& e) { return fmt::format("{:.4g}", e.distortion.max_error); });
  table.add("RMS error", [](const auto& e) { return fmt::format("{:.4g}", e.rms_error()); });
  table.add("Signal to noise", [](const auto& e) {
    return e.distortion.noise == 0 ? "exact" : fmt::format("{:.1f} dB", e.distortion.sqnr_db());
  });
  table.add("Saturated", [](const auto& e) { return count_of(e, &ExplainedValue::saturated); });
  table.add("Became zero", [](const auto& e) { return count_of(e, &ExplainedValue::became_zero); });
  table.add("Bits in the block", [](const auto& e) {
    return fmt::format("{} = {} x {} + {}", e.block_bits(), e.config.block_size, e.config.format.bits,
                       e.config.scale_bits);
  });
  table.add("Bits per value", [](const auto& e) { return fmt::format("{:.5g}", e.bits_per_value()); });
  return "4. What was lost from your values, and what the block takes to store.\n\n" + table.text();
}

}  // namespace

std::string explanation_text(const Formats& formats) {
  return fmt::format("{}\n{}\n{}\n{}", block_step(formats), scale_step(formats),
                     values_step(formats) + restored_step(formats), totals_step(formats));
}

}  // namespace mxhw::analysis
