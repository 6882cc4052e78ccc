#include "tb/describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <mxhw/block.hpp>

#include "model/spec/operand.hpp"

namespace mxhw::tb {
namespace {

constexpr int most_items_shown = 8;

bool holds_values(const Port& port) { return port.name.ends_with("_elems") || port.name.ends_with("_data"); }

std::string item_value(const Port& port, const Field& field, const Config& config, const Word* beat,
                       int item) {
  if (field.item_width > 64) return "0x" + hex_digits(field, beat, 0, field.width);
  const std::uint64_t bits = field.get(beat, item);
  if (port.name.ends_with("_elems")) {
    const Format format = port.name == "b_elems" ? config.operand_b().format : config.format;
    return fmt::format("{}", element_value(format, static_cast<std::uint8_t>(bits)));
  }
  if (port.name.ends_with("_data")) {
    return fmt::format("{}",
                       std::bit_cast<float>(static_cast<std::uint32_t>(bits << (32 - field.item_width))));
  }
  const int spare = port.is_signed ? 64 - field.item_width : 0;
  return fmt::format("{}", static_cast<std::int64_t>(bits << spare) >> spare);
}

}  // namespace

std::string hex_digits(const Field& field, const Word* pins, int first_bit, int count) {
  std::string digits;
  for (int bit = (count - 1) / 4 * 4; bit >= 0; bit -= 4) {
    digits += fmt::format("{:x}", field.get_bits(pins, first_bit + bit, std::min(4, count - bit)));
  }
  return digits;
}

Config config_of_beat(const Layout& layout, const Config& config, const Word* beat) {
  return detail::chosen_formats(config, static_cast<int>(layout.a_format.get(beat)),
                                static_cast<int>(layout.b_format.get(beat)));
}

std::string describe_inputs(const Layout& layout, const Config& unit_config, const Word* beat) {
  const Config config = config_of_beat(layout, unit_config, beat);
  std::string text;
  for (std::size_t i = 0; i < layout.ports.size(); ++i) {
    const Port& port = layout.ports[i];
    const Field& field = layout.fields[i];
    if (!port.is_input || port.is_control) continue;
    text += fmt::format("    {:<8}", port.name);
    if (holds_values(port))
      text += fmt::format(" 0x{}\n    {:>8}", hex_digits(field, beat, 0, field.width), "=");
    for (int item = 0; item < port.items; ++item) {
      text += fmt::format(" {}", item_value(port, field, config, beat, item));
    }
    text += '\n';
  }
  return text;
}

std::string describe_outputs(const Layout& layout, const Config& config, const Word* actual,
                             const Word* expected) {
  std::string text;
  for (std::size_t i = 0; i < layout.ports.size(); ++i) {
    const Port& port = layout.ports[i];
    const Field& field = layout.fields[i];
    if (port.is_input || port.is_control) continue;
    for (int item = 0, shown = 0; item < port.items && shown < most_items_shown; ++item) {
      const auto side = [&](const Word* beat) {
        return fmt::format("0x{} ({})", hex_digits(field, beat, item * field.item_width, field.item_width),
                           item_value(port, field, config, beat, item));
      };
      const bool differs = side(actual) != side(expected);
      if (!differs && port.items > 1) continue;
      const std::string name = port.items > 1 ? fmt::format("{}[{}]", port.name, item) : port.name;
      text += fmt::format("  {}: RTL {}, model {}{}\n", name, side(actual), side(expected),
                          differs ? "  <-- differs" : "");
      ++shown;
    }
  }
  return text;
}

}  // namespace mxhw::tb
