#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "checkpoint/analysis/report.hpp"
#include "checkpoint/formats/file_version.hpp"
#include "cli/comma_list.hpp"
#include "cli/command.hpp"
#include "cli/format_list.hpp"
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

// Tensors that are quantised already are analysed as the largest is stored, unless the user says otherwise.
Config stored_config(const io::Selection& selection) {
  const auto stored_values = [](const io::Tensor& tensor) { return tensor.encoding ? tensor.size() : 0; };
  const auto largest = std::ranges::max_element(selection.taken, {}, stored_values);
  Config config;
  if (largest == selection.taken.end() || !largest->encoding) return config;
  config.format = largest->encoding->config.format;
  config.block_size = largest->encoding->config.block_size;
  config.scale_mantissa = largest->encoding->config.scale_mantissa;
  return config;
}

std::vector<int> typed_block_sizes(const Arguments& arguments) {
  std::vector<int> sizes;
  for (const std::string& item : comma_list(arguments.all("block-size")))
    sizes.push_back(detail::configure({{"block-size", item}}).block_size);
  if (sizes.empty() && arguments.has("block-size"))
    throw Error("--block-size needs a number, or a list such as 16,32");
  return sizes;
}

// One set for each format.
std::vector<analysis::SurveyOptions> survey_options(const Arguments& arguments, Config stored) {
  const std::vector<std::string> formats =
      arguments.has("format") ? comma_list({arguments.text("format")}) : std::vector<std::string>{};
  if (formats.empty() && arguments.has("format"))
    throw Error("--format needs a name, or a list such as mxfp4,nvfp4");
  const std::vector<int> sizes = typed_block_sizes(arguments);
  if (arguments.has("write-bases") && (sizes.size() > 1 || formats.size() > 1)) {
    throw Error(fmt::format("--write-bases needs a single {}, since a base holds for one",
                            sizes.size() > 1 ? "--block-size" : "--format"));
  }
  if (arguments.was_typed("scale-bits") &&
      arguments.integer("scale-bits", 1, analysis::e8m0_bits) < analysis::e8m0_bits &&
      !arguments.has("write-bases")) {
    throw Error("--scale-bits only sets the width for --write-bases; --errors shows what every width costs");
  }

  detail::TypedOptions typed = arguments.config_text();
  std::erase_if(
      typed, [](const auto& option) { return option.first == "block-size" || option.first == "scale-bits"; });
  const int stored_mantissa = std::exchange(stored.scale_mantissa, 0);
  std::vector<analysis::SurveyOptions> all;
  for (Config config : listed_configs(formats, typed, stored)) {
    if (config.format == stored.format && !arguments.has("scale-mantissa"))
      config.scale_mantissa = stored_mantissa;
    all.push_back(
        {config, sizes.empty() ? std::vector{config.block_size} : sizes, false, arguments.has("errors")});
  }
  return all;
}

// The width for --write-bases, if one was typed. Throws Error if the operand's scale cannot have it.
std::optional<int> typed_width(const Arguments& arguments, const analysis::SurveyOptions& options) {
  if (!arguments.has("scale-bits")) return std::nullopt;
  return detail::configure({{"scale-bits", arguments.text("scale-bits")}}, options.operand()).scale_bits;
}

// Opened before the work, so that a bad path is reported at once.
class ReportFile {
 public:
  ReportFile(const Arguments& arguments, const std::string& option) {
    if (arguments.has(option)) file_.emplace(arguments.text(option));
  }

  void write(analysis::Reports reports, void (*form)(analysis::Reports, const analysis::Writer&)) {
    if (file_) form(reports, [&](std::string_view text) { file_->write(text); });
  }

  void commit() {
    if (file_) file_->commit();
  }

 private:
  std::optional<support::OutputFile> file_;
};

void write_bases(const std::string& path, const analysis::Survey& survey, std::optional<int> width) {
  const analysis::Result& result = survey.main_result();
  const io::Bases bases = survey.bases(width.value_or(result.fitted().scale_bits));
  io::write_bases(path, bases);
  std::string what = fmt::format("bases for {}-bit scales", bases.config.scale_bits);
  if (bases.config.scale_mantissa > 0)
    what = fmt::format("bases for {} scales", analysis::scale_name(bases.config));
  if (result.is_nvfp4()) what = "NVFP4's global scales";
  fmt::print(stderr, "Wrote {} to {}. Blocks of this sample that they truncate: {}.\n", what,
             support::printable(path), support::grouped(result.truncated(bases.config)));
}

int run(const Arguments& arguments) {
  survey_options(arguments, {});  // a bad option is reported before a long text is read
  ReportFile csv(arguments, "csv");
  ReportFile page(arguments, "html");
  const ReportFile bases_are_writable(arguments, "write-bases");
  std::vector<Source> sources = open_sources(arguments);
  std::vector<analysis::SurveyOptions> formats =
      survey_options(arguments, stored_config(sources.front().selection));
  formats.front().is_activations = sources.back().is_activations;
  const std::optional<int> width = typed_width(arguments, formats.front());

  std::vector<analysis::Report> reports;
  for (analysis::SurveyOptions& options : formats) {
    analysis::Report& report = reports.emplace_back();
    for (Source& source : sources) {
      options.is_activations = source.is_activations;
      io::Selection selection = &options == &formats.back() ? std::move(source.selection) : source.selection;
      report.surveys.push_back(analysis::survey(source.path, std::move(selection), options));
    }
  }

  csv.write(reports, analysis::write_csv);
  page.write(reports, analysis::write_page);
  if (arguments.has("write-bases"))
    write_bases(arguments.text("write-bases"), reports.front().surveys.back(), width);
  csv.commit();
  page.commit();
  const auto print = arguments.has("json") ? analysis::write_json : analysis::write_text;
  print(reports, [](std::string_view text) { fmt::print("{}", text); });
  return exit_done;
}

void declare(Command& command) {
  command.name = "analyze";
  command.summary = "Find how many scale bits a model's weights and activations need";
  command.example =
      "mxhw analyze gpt2/ --block-size 8,16,32 --errors --html report.html\n"
      "mxhw analyze gpt2/ --format mxfp4,mxfp6_e2m3,nvfp4 --errors\n"
      "mxhw analyze gpt2/ --activations activations.safetensors --write-bases bases.json";
  command.run = run;
  command.positional("IN", "A checkpoint's file or folder, a .npy file, or rows of numbers as text")
      .required(false);
  command.option("activations", "FILE", "Activations too, such as capture_activations.py records");
  command.option("format", "F[,F...]", "Formats to compare; by default the stored one, or else mxfp4");
  command.option("block-size", "K[,K...]", "Block sizes, each 1 to 256; by default 32, and 16 with nvfp4");
  command.flag("errors", "Measure each scale width, each split into exponent and fraction, and NVFP4");
  declare_selection_options(command);
  command.json();
  command.option("csv", "FILE", "Write a row for each format, block size and tensor").writes();
  command.option("html", "FILE", "Write a self-contained page with plots").writes();
  command
      .option("write-bases", "FILE", "Write bases, or NVFP4's g, for --bases: the activations', or else IN's")
      .writes();
  command.option("scale-bits", "BITS", "The scale width of those bases; by default b_min");
  std::vector<std::string_view> options =
      io::encoding_options({"format", "block-size", "scale-bits", "overflow"});
  options.insert(options.end(), {"format-b", "scale-mantissa-b"});
  command.config_options(options);
  command.put_first({"format", "block-size", "errors", "html", "activations"});
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::analyze_command
