#include <fmt/core.h>

#include "checkpoint/analysis/explanation.hpp"
#include "cli/comma_list.hpp"
#include "cli/command.hpp"

namespace mxhw::cli::explain_command {
namespace {

int run(const Arguments& arguments) {
  Config config;
  for (const auto& [name, value] : arguments.config_text()) {
    if (name != "format") set_option(config, name, value);
  }
  std::vector<float> values;
  for (const std::string& word : comma_list(arguments.all("VALUES")))
    values.push_back(analysis::parse_value(word));
  std::optional<int> base;
  if (arguments.has("base")) base = static_cast<int>(arguments.integer("base", 0, e8m0_nan));

  std::vector<analysis::Explanation> formats;
  for (const std::string& name : comma_list(arguments.all("format"))) {
    set_option(config, "format", name);
    validate(config);
    formats.push_back(analysis::explain(config, values, base));
  }
  if (formats.empty()) throw Error("--format needs a name, or a list such as mxfp4,mxfp8");
  fmt::print("{}", arguments.has("json") ? analysis::explanation_json(formats)
                                         : analysis::explanation_text(formats));
  return exit_done;
}

void declare(Command& command) {
  command.name = "explain";
  command.summary = "Encode one block, step by step";
  command.example =
      "mxhw explain 2.9 -1.3 0.62 0.1\n"
      "mxhw explain 2.9 -1.3 0.62 0.1 --format mxfp4,mxfp8";
  command.run = run;
  command.positionals("VALUES", "The block's values, apart by blanks or commas; the rest are zero");
  command.option("format", "F[,F...]", "Element formats to show side by side", "mxfp4");
  command.option("base", "CODE", "The base of a narrow scale; by default the block's own code");
  command.json();
  command.config_options({"block-size", "scale-bits", "scale-nan", "scale-rule", "rounding", "overflow"});
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::explain_command
