// The lists and ranges of a sweep, from the command line or a file, and the points that they span.
#pragma once

#include <charconv>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "explore/result.hpp"

namespace mxhw::explore {

inline constexpr std::size_t most_points = 10'000;
inline constexpr std::size_t most_sweep_file_bytes = 1 << 16;

// The values of each option, by its name without dashes: the generator's options, "preset" and "clock-mhz".
using Axes = std::map<std::string, std::vector<std::string>>;

// Designs that need not be a cross product are several sections, each with a label.
struct Section {
  std::string label;
  Axes axes;

  bool operator==(const Section&) const = default;
};
using Space = std::vector<Section>;

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  if (parsed.ec != std::errc{} || parsed.ptr != text.data() + text.size()) return std::nullopt;
  return number;
}

// Reads "3,4,5", "2..8", "100..400:100", "8..64:x2" or a mix. Throws Error for an unknown option or a bad
// value.
std::vector<std::string> parse_values(const std::string& option, std::string_view text);

// Lines such as "scale-bits = 2..8". A line "[label]" starts a section, which also has what stands before the
// first. Errors give `name` and the line.
Space read_sweep_text(std::string_view text, const std::string& name);
Space read_sweep_file(const std::filesystem::path& file);

// Every combination of each section. The preset counts first, then the options in their table's order, then
// the clock; the last varies fastest. Any option overrides a preset's.
std::vector<Request> expand(Unit unit, const Space& space);
inline std::vector<Request> expand(Unit unit, const Axes& axes) { return expand(unit, Space{{"", axes}}); }

}  // namespace mxhw::explore
