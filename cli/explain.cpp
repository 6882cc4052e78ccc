#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "checkpoint/analysis/explanation.hpp"
#include "checkpoint/formats/file_version.hpp"
#include "cli/comma_list.hpp"
#include "cli/command.hpp"
#include "cli/format_list.hpp"

namespace mxhw::cli::explain_command {
namespace {

std::optional<int> typed_base(const Arguments& arguments, const std::vector<Config>& configs) {
  if (!arguments.has("base")) return std::nullopt;
  const auto base = static_cast<int>(arguments.integer("base", 0, e8m0_nan));
  if (std::ranges::any_of(configs, [](const Config& config) { return detail::scale_of(config).has_base(); }))
    return base;
  throw Error(configs.front().format.has_float_scale()
                  ? "--base does not go with --format " + std::string(configs.front().format.name) +
                        ", which has --global-scale instead"
                  : "--base needs a scale that has one: add --scale-bits, from 1 to 7, or --scale-mantissa");
}

std::optional<float> typed_global_scale(const Arguments& arguments, const std::vector<Config>& configs) {
  if (!arguments.has("global-scale")) return std::nullopt;
  if (std::ranges::none_of(configs, [](const Config& config) { return config.format.has_float_scale(); }))
    throw Error("--global-scale needs --format nvfp4 or nvfp4_e5m3");
  arguments.positive("global-scale");
  const float value = std::strtof(arguments.text("global-scale").c_str(), nullptr);
  if (value == 0 || std::isinf(value))
    throw Error(fmt::format("--global-scale {} is beyond FP32's range", arguments.text("global-scale")));
  return value;
}

int run(const Arguments& arguments) {
  const std::vector<std::string> names = comma_list(arguments.all("format"));
  if (names.empty()) throw Error("--format needs a name, or a list such as mxfp4,mxfp8");
  const std::vector<Config> configs = listed_configs(names, arguments.config_text());
  for (const Config& config : configs) {
    if (config.rotate && config.block_size != configs.front().block_size)
      throw Error("--rotate gives blocks of each size other values, so these formats need one --block-size");
  }
  std::vector<float> values;
  for (const std::string& word : comma_list(arguments.all("VALUES")))
    values.push_back(analysis::parse_value(word));
  const std::optional<int> base = typed_base(arguments, configs);
  const std::optional<float> global_scale = typed_global_scale(arguments, configs);

  std::vector<analysis::Explanation> formats;
  formats.reserve(configs.size());
  for (const Config& config : configs)
    formats.push_back(analysis::explain(config, values, base, global_scale));
  fmt::print("{}", arguments.has("json") ? analysis::explanation_json(formats)
                                         : analysis::explanation_text(formats));
  return exit_done;
}

void declare(Command& command) {
  command.name = "explain";
  command.summary = "Encode one block, step by step";
  command.example =
      "mxhw explain 2.9 -1.3 0.62 0.1\n"
      "mxhw explain 2.9 -1.3 0.62 0.1 --format mxfp4,mxfp8\n"
      "mxhw explain 2.9 -1.3 0.62 0.1 --format mxfp4,nvfp4 --scale-mantissa 4 --global-scale 1";
  command.run = run;
  command.positionals("VALUES", "The block's values, apart by blanks or commas; the rest are zero");
  command.option("format", "F[,F...]", "Element formats to show side by side", "mxfp4");
  command.option("base", "CODE", "The base of a narrow scale; by default the block's own code");
  command.option("global-scale", "G",
                 "NVFP4's g; by default the one that this block alone gives, or 1 in nvfp4_e5m3");
  command.json();
  command.config_options(io::encoding_options({"format", "anchor"}));
  command.put_first({"format"});
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::explain_command
