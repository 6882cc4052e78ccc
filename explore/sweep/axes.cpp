#include "explore/sweep/axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstring>
#include <fstream>
#include <mxhw/error.hpp>
#include <sstream>

#include "model/spec/options.hpp"
#include "model/spec/presets.hpp"
#include "support/table.hpp"

namespace mxhw::explore {
namespace {

constexpr const char* clock_option = "clock-mhz";
constexpr const char* preset_option = "preset";

double parse_clock(const std::string& value) {
  const auto mhz = parse_number<double>(value);
  if (mhz && std::isfinite(*mhz) && *mhz > 0) return *mhz;
  throw Error(fmt::format("--clock-mhz takes a positive number, not '{}'", value));
}

// A preset must come first, for the others to override it.
Request request_for(Unit unit, const detail::TypedOptions& chosen) {
  Request request;
  detail::TypedOptions options;
  for (const auto& [option, value] : chosen) {
    if (option == clock_option) {
      request.clock_mhz = parse_clock(value);
    } else if (option == preset_option) {
      options = detail::split_options(detail::find_preset(value).options);
    } else {
      options.emplace_back(option, value);
    }
  }
  request.point = {unit, detail::with_options(options)};
  return request;
}

// "2..8", "2-8", "100..400:100" or "8..64:x2".
void add_range(std::vector<std::string>& values, const std::string& option, std::string_view text) {
  const std::string_view ends = text.substr(0, text.find(':'));
  const std::size_t first_size = ends.find_first_of(".-");
  const auto first = parse_number<int>(ends.substr(0, first_size));
  const auto last = parse_number<int>(ends.substr(ends.find_last_of(".-") + 1));
  const std::string_view stride = ends.size() < text.size() ? text.substr(ends.size() + 1) : "1";
  const bool multiplies = stride.starts_with('x');
  const auto step = parse_number<int>(stride.substr(multiplies ? 1 : 0));
  const bool advances = first && step && (multiplies ? *step > 1 && *first > 0 : *step > 0);
  const bool has_two_ends = first_size + (ends.find("..") == first_size ? 1 : 0) == ends.find_last_of(".-");
  if (!advances || !last || !has_two_ends || *last < *first) {
    throw Error(
        fmt::format("--{}: '{}' is no rising range, such as 2..8, 100..400:100 or 8..64:x2", option, text));
  }
  for (std::int64_t value = *first; value <= *last && values.size() <= most_points;) {
    values.push_back(std::to_string(value));
    value = multiplies ? value * *step : value + *step;
  }
}

bool is_range(const std::string& word) {
  return std::isdigit(static_cast<unsigned char>(word[0])) != 0 &&
         (word.find("..") != std::string::npos || word.find('-') != std::string::npos);
}

bool is_switch(const std::string& name) {
  const auto& options = detail::options();
  return std::any_of(options.begin(), options.end(), [&](const detail::OptionInfo& option) {
    return option.name == name && option.is_switch;
  });
}

// A spreadsheet parts its cells with commas, semicolons or tabs, and quotes some. A list may be in the manner
// of TOML or YAML.
constexpr const char* cell_marks = " \t,;\"'";

// What a word processor or a web page puts in place of plain characters.
std::string in_plain_characters(std::string line) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> typographic{{{"\u00a0", " "},
                                                                                      {"\u2013", "-"},
                                                                                      {"\u2014", "--"},
                                                                                      {"\u2026", ".."},
                                                                                      {"\u2018", "'"},
                                                                                      {"\u2019", "'"},
                                                                                      {"\u201c", "\""},
                                                                                      {"\u201d", "\""},
                                                                                      {"\ufeff", ""}}};
  for (const auto& [fancy, plain] : typographic) {
    for (std::size_t at = line.find(fancy); at != std::string::npos; at = line.find(fancy, at))
      line.replace(at, fancy.size(), plain);
  }
  return line;
}

Section start_section(const Space& space, std::string_view line) {
  line = line.substr(0, line.find_last_not_of(cell_marks) + 1);
  const std::size_t first = line.find_first_not_of("[ \t");
  const std::size_t last = line.find_last_not_of("] \t");
  if (!line.ends_with(']') || first > last)
    throw Error("a section starts with its label in brackets, as in [NVFP4]");
  const std::string label(line.substr(first, last + 1 - first));
  if (std::ranges::count(space, label, &Section::label) > 0)
    throw Error(fmt::format("[{}] was given before", label));
  return {label, {}};
}

void read_line(Space& space, std::string_view typed) {
  typed = typed.substr(0, typed.find('#'));
  std::string line = in_plain_characters(std::string(typed));
  Axes& axes = space.back().axes;
  const std::size_t start = line.find_first_not_of(std::string(cell_marks) + '-');
  if (start == std::string::npos) return;
  if (line[start] == '[') return space.push_back(start_section(space, typed.substr(typed.find('['))));
  std::ranges::transform(line, line.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const std::string name_ends = std::string(cell_marks) + "=:";
  const std::size_t end = std::min(line.find_first_of(name_ends, start), line.size());
  std::string option = line.substr(start, end - start);
  std::replace(option.begin(), option.end(), '_', '-');
  std::string values = line.substr(std::min(line.find_first_not_of(name_ends, end), line.size()));
  std::erase_if(values, [](char c) { return c == '[' || c == ']' || c == '"' || c == '\''; });
  if (option == clock_option && line.find(';') != std::string::npos && values.find(',') != std::string::npos)
    throw Error(
        "beside semicolons a comma may be a decimal mark: write 62.5 with a point, and part the values one "
        "way");
  if (values.empty() && is_switch(option)) values = "true";
  if (axes.contains(option))
    throw Error(fmt::format("{} was given before: put its values in one list", option));
  axes[option] = parse_values(option, values);
}

std::vector<Request> expand_section(Unit unit, const Section& section) {
  const Axes& axes = section.axes;
  if (axes.contains(clock_option) && axes.contains("stages")) {
    throw Error("--clock-mhz chooses the stages, so leave out --stages");
  }
  std::vector<std::string> order = {preset_option};
  for (const detail::OptionInfo& option : detail::options()) order.emplace_back(option.name);
  order.emplace_back(clock_option);

  std::vector<detail::TypedOptions> combinations(1);
  for (const std::string& option : order) {
    const auto axis = axes.find(option);
    if (axis == axes.end()) continue;
    if (combinations.size() * axis->second.size() > most_points) {
      throw Error(fmt::format("with --{} the sweep has over {} points: split it", option, most_points));
    }
    std::vector<detail::TypedOptions> crossed;
    for (const detail::TypedOptions& chosen : combinations) {
      for (const std::string& value : axis->second) crossed.emplace_back(chosen).emplace_back(option, value);
    }
    combinations = std::move(crossed);
  }
  std::vector<Request> requests;
  for (const detail::TypedOptions& chosen : combinations)
    requests.emplace_back(request_for(unit, chosen)).label = section.label;
  return requests;
}

}  // namespace

std::vector<std::string> parse_values(const std::string& option, std::string_view text) {
  if (option != clock_option && option != preset_option) get_option({}, option);
  std::string spaced(text);
  std::replace_if(
      spaced.begin(), spaced.end(), [](char c) { return c == ',' || c == ';'; }, ' ');
  std::istringstream words(spaced);
  std::vector<std::string> values;
  for (std::string word; words >> word;) {
    if (word.size() == 3 && word[0] == '0' && parse_number<int>(word))
      throw Error(fmt::format("--{}: a comma parts two values, so write a number such as 1,{} without it",
                              option, word));
    if (is_range(word)) {
      add_range(values, option, word);
    } else {
      values.push_back(word);
    }
  }
  if (values.empty()) throw Error(fmt::format("--{} needs at least one value", option));
  for (const std::string& value : values) validate(request_for(Unit::mac, {{option, value}}).point.config);
  if (values.size() > most_points) throw Error(fmt::format("--{} has over {} values", option, most_points));
  return values;
}

Space read_sweep_text(std::string_view text, const std::string& name) {
  if (text.size() > most_sweep_file_bytes) {
    throw Error(
        fmt::format("{} is too large for a sweep file: the limit is {} bytes", name, most_sweep_file_bytes));
  }
  if (text.find('\0') != std::string_view::npos) {
    throw Error(fmt::format("{} is not UTF-8 text: it is binary, or was saved as UTF-16", name));
  }
  Space space(1);
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    try {
      read_line(space, text.substr(0, end));
    } catch (const Error& error) {
      throw Error(fmt::format("{}, line {}: {}", name, number, support::printable(error.what())));
    }
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
  if (space.size() == 1 && space[0].axes.empty())
    throw Error(fmt::format("{} sets no option: write lines such as 'scale-bits = 2..8'", name));
  for (std::size_t i = 1; i < space.size(); ++i)
    space[i].axes.insert(space[0].axes.begin(), space[0].axes.end());
  if (space.size() > 1) space.erase(space.begin());
  return space;
}

Space read_sweep_file(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string text(most_sweep_file_bytes + 1, '\0');
  if (in) in.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!in.is_open() || in.bad())
    throw Error(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  text.resize(in.gcount());
  return read_sweep_text(text, file.string());
}

std::vector<Request> expand(Unit unit, const Space& space) {
  std::vector<Request> all;
  for (const Section& section : space) {
    for (Request& request : expand_section(unit, section)) all.push_back(std::move(request));
    if (all.size() > most_points)
      throw Error(fmt::format("the sweep has over {} points: split it", most_points));
  }
  return all;
}

}  // namespace mxhw::explore
