#include "options.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <functional>
#include <mxhw/error.hpp>
#include <sstream>
#include <tuple>

#include "operand.hpp"
#include "presets.hpp"
#include "unit_info.hpp"

namespace mxhw {
namespace {

using Units = std::vector<Unit>;
using Names = std::vector<std::string_view>;

struct Option {
  detail::OptionInfo info;
  std::function<void(Config&, std::string_view)> set;
  std::function<std::string(const Config&)> get;
};

Error bad_value(std::string_view name, std::string_view text, const std::string& expected) {
  return Error{"--" + std::string(name) + " takes " + expected + ", not '" + std::string(text) + "'"};
}

// An empty -b option reads as the value that operand B has.
int value_of(const Config& config, int Config::*field) { return config.*field; }
int value_of(const Config& config, std::optional<int> Config::*field) {
  const Config b = config.operand_b();
  return field == &Config::scale_bits_b ? b.scale_bits : b.scale_mantissa;
}

std::string either(const Names& names) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 < names.size() ? ", " : " or ";
    text += names[i];
  }
  return text;
}

template <class Field>
Option number(std::string_view name, Field Config::*field, const char* help, const Units& users) {
  auto set = [=](Config& config, std::string_view text) {
    int value = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
    if (parsed.ec == std::errc::result_out_of_range) throw bad_value(name, text, "a smaller number");
    if (parsed.ec != std::errc{} || parsed.ptr != text.data() + text.size()) {
      throw bad_value(name, text, "a whole number");
    }
    config.*field = value;
  };
  auto get = [=](const Config& config) { return std::to_string(value_of(config, field)); };
  return {{name, help, false, true, users}, set, get};
}

// One name, or several joined by '+'.
std::pair<Format, MoreFormats> parse_formats(std::string_view text) {
  std::size_t end = text.find('+');
  const Format first = parse_format(text.substr(0, end));
  MoreFormats more{};
  for (std::size_t count = 0; end != std::string_view::npos; ++count) {
    text.remove_prefix(end + 1);
    end = text.find('+');
    const Format next = parse_format(text.substr(0, end));
    const std::vector<Format>& family = next.has_float_scale() ? float_scaled_formats() : formats();
    if (count == more.size()) throw Error("a list holds each MX format at most once");
    more[count] = &*std::find(family.begin(), family.end(), next);
  }
  return {first, more};
}

template <class Field>
Option format(std::string_view name, Field Config::*field, MoreFormats Config::*more, const std::string& help,
              const Units& users) {
  auto set = [=](Config& config, std::string_view text) {
    try {
      std::tie(config.*field, config.*more) = parse_formats(text);
    } catch (const Error& error) {
      throw Error("--" + std::string(name) + ": " + error.what());
    }
  };
  auto get = [=](const Config& config) {
    return (more == &Config::more_formats ? detail::operand_a(config) : detail::operand_b(config))
        .format_names();
  };
  return {{name, help, false, false, users}, set, get};
}

Option feature(Option option) {
  option.info.is_feature = true;
  return option;
}

Option common(Option option) {
  option.info.is_common = true;
  return option;
}

// `names` follows the order of the enumeration.
template <class Field>
Option choice(std::string_view name, Field Config::*field, const Names& names, const std::string& help,
              const Units& users) {
  auto set = [=](Config& config, std::string_view text) {
    std::string word(text);
    if constexpr (std::is_same_v<Field, bool>) {  // a spreadsheet writes FALSE
      for (char& letter : word) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    const auto found = std::find(names.begin(), names.end(), word);
    if (found == names.end()) throw bad_value(name, text, either(names));
    config.*field = static_cast<Field>(found - names.begin());
  };
  auto get = [=](const Config& config) {
    return std::string(names.at(static_cast<std::size_t>(config.*field)));
  };
  constexpr bool is_switch = std::is_same_v<Field, bool>;
  return {{name, is_switch ? help : help + ": " + either(names), is_switch, false, users}, set, get};
}

Option on_off(std::string_view name, bool Config::*field, const std::string& help, const Units& users) {
  return choice(name, field, {"false", "true"}, help, users);
}

std::vector<Option> make_table() {
  const auto those = [](auto has) {
    Units found;
    std::copy_if(units().begin(), units().end(), std::back_inserter(found),
                 [&](Unit unit) { return has(detail::unit_info(unit)); });
    return found;
  };
  using detail::UnitInfo;
  using detail::UnitKind;
  const Units accumulating = those([](const UnitInfo& unit) { return unit.accumulates(); });
  const Units multiplying = those([](const UnitInfo& unit) { return unit.kind == UnitKind::product; });
  const Units with_elements = those([](const UnitInfo& unit) { return unit.has_elements(); });
  const Units with_blocks = those([](const UnitInfo& unit) { return unit.kind != UnitKind::scale; });
  const Units with_scales = those([](const UnitInfo& unit) {
    return unit.kind == UnitKind::scale || unit.kind == UnitKind::conversion || unit.accumulates();
  });
  const Units with_scaled_elements =
      those([](const UnitInfo& unit) { return unit.kind == UnitKind::conversion || unit.accumulates(); });
  const Units tiled = those([](const UnitInfo& unit) { return unit.is_tiled; });
  const Units with_bus = those([](const UnitInfo& unit) { return unit.has_bus; });
  const Units quantising{Unit::quant, Unit::engine};
  Names format_names;
  for (const Format& known : formats()) format_names.push_back(known.name);
  for (const Format& known : float_scaled_formats()) format_names.push_back(known.name);

  std::vector<Option> all;
  using detail::Role;
  const auto add = [&](Role role, Option option) {
    option.info.role = role;
    all.push_back(std::move(option));
  };
  add(Role::storage,
      common(format("format", &Config::format, &Config::more_formats,
                    "Element format (mxfp8 is mxfp8_e4m3; a unit chooses among A+B at run time): " +
                        either(format_names),
                    with_elements)));
  add(Role::storage_b, format("format-b", &Config::format_b, &Config::more_formats_b,
                              "Element format of the activations, if not the weights'", multiplying));
  add(Role::storage, number("block-size", &Config::block_size,
                            "Elements in a block, 1 to 256; 16 if not given with nvfp4", with_blocks));
  add(Role::storage, common(number("scale-bits", &Config::scale_bits,
                                   "Scale bits in a block, 1 to 8; 8 is E8M0", with_scales)));
  add(Role::storage_b, number("scale-bits-b", &Config::scale_bits_b,
                              "Scale bits of the activations, if not the weights'", accumulating));
  add(Role::storage, common(number("scale-mantissa", &Config::scale_mantissa,
                                   "How many of the scale bits are a fraction", with_scaled_elements)));
  add(Role::storage_b, number("scale-mantissa-b", &Config::scale_mantissa_b,
                              "The same for the activations, if not the weights'", accumulating));
  add(Role::storage,
      on_off("scale-nan", &Config::scale_nan, "Reserve a narrow scale's all-ones for NaN", with_scales));
  add(Role::storage,
      feature(on_off("rotate", &Config::rotate,
                     "Multiply each block by a Hadamard matrix before it is quantised", quantising)));
  add(Role::encoder, choice("scale-rule", &Config::scale_rule, {"floor", "ceil", "even", "rceil"},
                            "How a block's largest magnitude sets its scale", quantising));
  add(Role::encoder, choice("rounding", &Config::rounding, {"ties-even", "ties-away", "ties-zero"},
                            "Rounding of elements", quantising));
  add(Role::encoder, choice("overflow", &Config::overflow, {"saturate", "special"},
                            "What an FP8 element overflows to", quantising));
  add(Role::encoder, choice("anchor", &Config::anchor, {"top", "bottom"},
                            "The end of a too wide span that the base keeps", {Unit::scale_span}));
  add(Role::input, choice("in-type", &Config::in_type, {"fp32", "bf16"}, "Type of the activations as floats",
                          {Unit::quant, Unit::adjust, Unit::engine}));
  add(Role::port_type,
      choice("out-type", &Config::out_type, {"fp32", "bf16"}, "Type of decoded values", {Unit::dequant}));
  add(Role::accumulator, common(choice("acc", &Config::acc, {"fp32", "exact", "truncate", "blackwell"},
                                       "Accumulator", accumulating)));
  add(Role::accumulator,
      number("max-blocks", &Config::max_blocks, "Longest run of the exact accumulator", accumulating));
  add(Role::port_type, choice("scale-adapter", &Config::scale_adapter, {"none", "widen", "narrow"},
                              "Convert between narrow and E8M0 scales at the ports",
                              {Unit::dequant, Unit::mac, Unit::array, Unit::engine}));
  for (const Option& option :
       {common(number("stages", &Config::stages, "Latency in clocks, 0 to 64; 0 is combinational", units())),
        common(number("rows", &Config::rows, "Rows of the array, 1 to 32", tiled)),
        common(number("cols", &Config::cols, "Columns of the array, 1 to 32", tiled)),
        number("ports", &Config::ports, "Results that leave the array in a beat", tiled),
        number("interleave", &Config::interleave, "Runs that take turns in the array, 1 to 16", tiled),
        feature(choice("handshake", &Config::handshake, {"lockstep", "registered"},
                       "Whether in_ready follows out_ready, or comes from a register", units())),
        feature(choice("reset", &Config::reset, {"async-low", "async-high", "sync-low", "sync-high"},
                       "The reset, rst_n or rst", units())),
        feature(on_off("double-buffer", &Config::double_buffer, "Take the next run while the last one drains",
                       {Unit::array})),
        feature(on_off("double-rate", &Config::double_rate,
                       "Take two MXFP4 blocks a beat on 8-bit ports, with --acc exact", accumulating)),
        feature(on_off("clock-gating", &Config::clock_gating, "Stop the clock of each stage that has no beat",
                       units())),
        feature(on_off("idle-gating", &Config::idle_gating,
                       "Hold the inputs at zero while no beat is offered", units())),
        feature(on_off("zero-gating", &Config::zero_gating,
                       "Keep zero and small products from toggling the adder tree", multiplying)),
        feature(choice("mapping", &Config::mapping, {"area", "timing"},
                       "What synthesis seeks, and so the adders and the cuts", units())),
        number("bus-bits", &Config::bus_bits, "The width of an engine's AXI4 data, 32 to 512", with_bus),
        number("buffer-bytes", &Config::buffer_bytes, "The size of an engine's memories together",
               with_bus)}) {
    add(Role::hardware, option);
  }
  return all;
}

const std::vector<Option>& table() {
  static const auto& all = *new std::vector<Option>(make_table());  // never destroyed, like formats()
  return all;
}

const Option& find_option(std::string_view name) {
  for (const Option& option : table()) {
    if (option.info.name == name) return option;
  }
  throw Error("unknown option --" + std::string(name));
}

int usual_block_size(const Config& config) {
  const bool has_nvfp4 = config.format.has_float_scale() || config.operand_b().format.has_float_scale();
  return has_nvfp4 ? 16 : Config{}.block_size;
}

}  // namespace

void set_option(Config& config, std::string_view name, std::string_view value) {
  find_option(name).set(config, value);
}

std::string get_option(const Config& config, std::string_view name) { return find_option(name).get(config); }

Config parse_config(std::string_view options) { return detail::configure(detail::split_options(options)); }

namespace detail {

TypedOptions split_options(std::string_view text) {
  TypedOptions preset;
  TypedOptions typed;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    if (word.rfind("--", 0) != 0) throw Error("expected an option such as --format, not '" + word + "'");
    const std::size_t equals = word.find('=');
    const std::string name = word.substr(0, equals).substr(2);
    const bool is_preset = name == "preset";
    const bool is_switch = !is_preset && find_option(name).info.is_switch;
    std::string value = "true";
    if (equals != std::string::npos) {
      value = word.substr(equals + 1);
    } else if (!is_switch && !(words >> value)) {
      throw Error(word + " needs a value");
    }
    if (is_preset) preset = split_options(find_preset(value).options);
    if (!is_preset) typed.emplace_back(name, value);
  }
  typed.insert(typed.begin(), preset.begin(), preset.end());
  return typed;
}

Config with_options(const TypedOptions& typed, Config start) {
  bool has_own_size = start.block_size != usual_block_size(start);
  for (const auto& [name, value] : typed) {
    set_option(start, name, value);
    has_own_size = has_own_size || name == "block-size";
  }
  if (!has_own_size) start.block_size = usual_block_size(start);
  return start;
}

Config configure(const TypedOptions& typed, const Config& start) {
  const Config config = with_options(typed, start);
  validate(config);
  if (config.format.has_float_scale() && config.operand_b().format.has_float_scale() &&
      config.scale_rule != Config{}.scale_rule) {
    throw Error("--scale-rule " + get_option(config, "scale-rule") + " does not go with --format " +
                std::string(config.format.name) + ", whose scale always rounds to nearest");
  }
  return config;
}

bool OptionInfo::applies_to(Unit unit) const {
  return std::find(units.begin(), units.end(), unit) != units.end();
}

const std::vector<OptionInfo>& options() {
  static const std::vector<OptionInfo> all = [] {
    std::vector<OptionInfo> infos;
    for (const Option& option : table()) infos.push_back(option.info);
    return infos;
  }();
  return all;
}

std::string_view role_name(Role role) {
  switch (role) {
    case Role::storage:
      return "storage";
    case Role::storage_b:
      return "storage_b";
    case Role::encoder:
      return "encoder";
    case Role::input:
      return "input";
    case Role::accumulator:
      return "accumulator";
    case Role::port_type:
      return "port_type";
    case Role::hardware:
      break;
  }
  return "hardware";
}

std::vector<std::string_view> options_with(std::initializer_list<Role> roles) {
  std::vector<std::string_view> names;
  for (const OptionInfo& option : options()) {
    if (std::find(roles.begin(), roles.end(), option.role) != roles.end()) names.push_back(option.name);
  }
  return names;
}

TypedOptions result_options(const Config& config) {
  TypedOptions written{{"format", get_option(config, "format")}};
  for (const OptionInfo& info : options()) {
    const std::string value = get_option(config, info.name);
    if (info.decides_results() && value != get_option(with_options(written), info.name))
      written.emplace_back(info.name, value);
  }
  return written;
}

std::string result_string(const Config& config) {
  std::string text;
  for (const auto& [name, value] : result_options(config))
    text.append(text.empty() ? "--" : " --").append(name).append(value == "true" ? "" : " " + value);
  return text;
}

std::string design_words(Unit unit, const Config& config) {
  const std::string text = option_string(unit, config);
  return std::string(unit_name(unit)) + (text.empty() ? "" : " ") + text;
}

std::string option_string(Unit unit, const Config& config) {
  TypedOptions written;  // the -b options' defaults and the block size's depend on those before them
  std::string text;
  for (const Option& option : table()) {
    const std::string value = option.get(config);
    if (!option.info.applies_to(unit) || value == option.get(with_options(written))) continue;
    written.emplace_back(option.info.name, value);
    text += (text.empty() ? "--" : " --") + std::string(option.info.name);
    if (!option.info.is_switch) text += " " + value;
  }
  return text;
}

}  // namespace detail
}  // namespace mxhw
