#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <mxhw/error.hpp>

#include "cli/command.hpp"
#include "model/spec/options.hpp"

namespace mxhw::cli {
namespace {

template <typename Number>
bool parse_whole_text(const std::string& text, Number& number) {
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  return result.ec == std::errc{} && result.ptr == end;
}

}  // namespace

void Arguments::set(const std::string& name, std::vector<std::string> values, Source source) {
  values_[name] = {std::move(values), source};
}

void Arguments::assume(const std::vector<std::pair<std::string, std::string>>& options) {
  for (const auto& [name, value] : options) {
    if (!has(name)) set(name, {value}, Source::preset);
  }
}

bool Arguments::has(const std::string& name) const {
  return values_.contains(name) && values_.at(name).source != Source::by_default;
}

bool Arguments::was_typed(const std::string& name) const {
  return values_.contains(name) && values_.at(name).source == Source::typed;
}

std::vector<std::string> Arguments::all(const std::string& name) const {
  return values_.contains(name) ? values_.at(name).words : std::vector<std::string>{};
}

std::string Arguments::text(const std::string& name) const {
  const std::vector<std::string> words = all(name);
  return words.empty() ? "" : words.back();
}

std::int64_t Arguments::integer(const std::string& name, std::int64_t least, std::int64_t greatest) const {
  std::int64_t number = 0;
  if (parse_whole_text(text(name), number) && number >= least && number <= greatest) return number;
  throw Error(
      fmt::format("--{} must be a whole number from {} to {}, not '{}'", name, least, greatest, text(name)));
}

double Arguments::at_least_zero(const std::string& name) const {
  double number = 0;
  if (parse_whole_text(text(name), number) && number >= 0 && std::isfinite(number)) return number;
  throw Error(fmt::format("--{} must be a number, 0 or more, not '{}'", name, text(name)));
}

double Arguments::positive(const std::string& name) const {
  double number = 0;
  if (parse_whole_text(text(name), number) && number > 0 && std::isfinite(number)) return number;
  throw Error(fmt::format("--{} must be a positive number, not '{}'", name, text(name)));
}

void Arguments::refuse(const std::string& mode, const std::vector<std::string>& options) const {
  for (const std::string& option : options) {
    if (has(option)) throw Error(fmt::format("--{} cannot be used {}", option, mode));
  }
}

Unit Arguments::unit() const {
  if (!has("UNIT")) throw Error("UNIT is required, such as mac, unless --preset gives it");
  return parse_unit(text("UNIT"));
}

std::vector<std::pair<std::string, std::string>> Arguments::config_text() const {
  std::vector<std::pair<std::string, std::string>> typed;
  for (const detail::OptionInfo& info : detail::options()) {
    const std::string name(info.name);
    if (has(name)) typed.emplace_back(name, text(name));
  }
  return typed;
}

Config Arguments::config(Config start) const { return detail::configure(config_text(), start); }

}  // namespace mxhw::cli
