#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "checkpoint/analysis/report.hpp"
#include "cli/comma_list.hpp"
#include "cli/command.hpp"
#include "cli/selection_options.hpp"
#include "support/output_file.hpp"
#include "support/table.hpp"

namespace mxhw::cli::analyze_command {
namespace {

struct Source {
  std::string path;
  io::Selection selection;
  bool is_activations = false;
};

Source open_source(const std::string& path, const io::SelectionOptions& options, bool as_activations) {
  io::Input input = io::open_input(path);
  if (as_activations) input.metadata["content"] = "activations";
  return {path, io::select_tensors(input, options), io::holds_activations(input)};
}

// The options that choose tensors apply to the first source alone: a model's two files name theirs
// differently.
std::vector<Source> open_sources(const Arguments& arguments) {
  if (!arguments.has("IN") && !arguments.has("activations")) {
    throw Error("IN is required: a checkpoint, or a file of values; see mxhw analyze --help");
  }
  const io::SelectionOptions options = selection_options(arguments);
  if (!arguments.has("IN")) return {open_source(arguments.text("activations"), options, true)};
  std::vector<Source> sources{open_source(arguments.text("IN"), options, false)};
  if (!arguments.has("activations")) return sources;
  if (sources.front().is_activations) {
    throw Error(fmt::format("{} holds activations; with --activations, IN must be the weights",
                            arguments.text("IN")));
  }
  sources.push_back(open_source(arguments.text("activations"), {}, true));
  return sources;
}

// Tensors that are MX already are analysed as they are stored, unless the user says otherwise.
Config starting_config(const io::Selection& selection) {
  Config config;
  const auto encoded = std::find_if(selection.taken.begin(), selection.taken.end(),
                                    [](const io::Tensor& tensor) { return tensor.encoding; });
  if (encoded != selection.taken.end()) {
    config.format = encoded->encoding->config.format;
    config.block_size = encoded->encoding->config.block_size;
  }
  return config;
}

analysis::SurveyOptions survey_options(const Arguments& arguments, Config config) {
  analysis::SurveyOptions options{config, {config.block_size}, false, arguments.has("errors")};
  if (arguments.has("block-size")) options.block_sizes.clear();
  for (const auto& [name, value] : arguments.config_text()) {
    if (name != "block-size") set_option(options.config, name, value);
  }
  validate(options.config);
  for (const std::string& item : comma_list(arguments.all("block-size"))) {
    set_option(config, "block-size", item);
    validate(config);
    options.block_sizes.push_back(config.block_size);
  }
  if (options.block_sizes.empty()) throw Error("--block-size needs a number, or a list such as 16,32");
  if (arguments.has("write-bases") && options.block_sizes.size() > 1) {
    throw Error("--write-bases needs a single --block-size, since a base holds for one");
  }
  if (arguments.has("scale-bits") && !arguments.has("write-bases")) {
    throw Error("--scale-bits only sets the width for --write-bases; --errors shows what every width costs");
  }
  return options;
}

// A report can never stand in for an input, or for another report.
void check_outputs_are_distinct(const Arguments& arguments) {
  std::map<std::filesystem::path, std::string> options_by_file;
  for (const std::string option : {"IN", "activations", "csv", "html", "write-bases"}) {
    std::error_code error;
    const std::string path = arguments.text(option);
    const auto file = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    if (!arguments.has(option) || error || std::filesystem::is_other(file, error)) continue;
    const auto [other, is_new] = options_by_file.emplace(file, option == "IN" ? option : "--" + option);
    if (!is_new && option != "activations") {
      throw Error(fmt::format("--{} {} would replace {}; name another file", option, path, other->second));
    }
  }
}

// Opened before the work, so that a bad path is reported at once.
class ReportFile {
 public:
  ReportFile(const Arguments& arguments, const std::string& option) {
    if (arguments.has(option)) file_.emplace(arguments.text(option));
  }

  void write(const analysis::Report& report, void (*form)(const analysis::Report&, const analysis::Writer&)) {
    if (file_) form(report, [&](std::string_view text) { file_->write(text); });
  }

  void commit() {
    if (file_) file_->commit();
  }

 private:
  std::optional<support::OutputFile> file_;
};

void write_bases(const Arguments& arguments, const analysis::Survey& survey) {
  const analysis::Result& result = survey.main_result();
  const int scale_bits = arguments.has("scale-bits") ? result.config.scale_bits : result.b_min();
  io::write_bases(arguments.text("write-bases"), survey.bases(scale_bits));
  fmt::print(stderr, "Wrote bases for {}-bit scales to {}. Blocks of this sample that they truncate: {}.\n",
             scale_bits, support::printable(arguments.text("write-bases")),
             support::grouped(result.truncated(scale_bits)));
}

int run(const Arguments& arguments) {
  survey_options(arguments, {});  // a bad option is reported before a long text is read
  check_outputs_are_distinct(arguments);
  ReportFile csv(arguments, "csv");
  ReportFile page(arguments, "html");
  const ReportFile bases_are_writable(arguments, "write-bases");
  std::vector<Source> sources = open_sources(arguments);
  analysis::SurveyOptions options = survey_options(arguments, starting_config(sources.front().selection));

  analysis::Report report;
  for (Source& source : sources) {
    options.is_activations = source.is_activations;
    report.surveys.push_back(analysis::survey(source.path, std::move(source.selection), options));
  }

  csv.write(report, analysis::write_csv);
  page.write(report, analysis::write_page);
  if (arguments.has("write-bases")) write_bases(arguments, report.surveys.back());
  csv.commit();
  page.commit();
  const auto print = arguments.has("json") ? analysis::write_json : analysis::write_text;
  print(report, [](std::string_view text) { fmt::print("{}", text); });
  return exit_done;
}

void declare(Command& command) {
  command.name = "analyze";
  command.summary = "Find how many scale bits a model's weights and activations need";
  command.example =
      "mxhw analyze gpt2/ --block-size 8,16,32 --errors --html report.html\n"
      "mxhw analyze gpt2/ --activations activations.safetensors --write-bases bases.json";
  command.run = run;
  command.positional("IN", "A checkpoint's file or folder, a .npy file, or rows of numbers as text")
      .required(false);
  command.option("activations", "FILE", "Activations too, such as capture_activations.py records");
  command.option("block-size", "K[,K...]", "Block sizes, each 1 to 256; by default 32");
  command.flag("errors", "Measure what each scale width from 1 to 8 costs");
  declare_selection_options(command);
  command.json();
  command.option("csv", "FILE", "Write a row for each tensor and block size");
  command.option("html", "FILE", "Write a self-contained page with plots");
  command.option("write-bases", "FILE", "Write bases for `encode --bases`: the activations', or else IN's");
  command.option("scale-bits", "BITS", "The scale width of those bases; by default b_min");
  command.config_options({"format", "format-b", "scale-rule", "scale-nan", "rounding", "anchor"});
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::analyze_command
