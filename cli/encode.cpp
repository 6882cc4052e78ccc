#include "checkpoint/encode.hpp"

#include <fmt/core.h>

#include <mxhw/error.hpp>

#include "checkpoint/encode_report.hpp"
#include "cli/command.hpp"
#include "cli/selection_options.hpp"
#include "support/output_file.hpp"

namespace mxhw::cli::encode_command {
namespace {

void check_calibrated_for(const Config& config, const Config& calibrated, const std::string& file) {
  for (const char* name : {"format", "block-size", "scale-bits", "scale-nan", "scale-rule"}) {
    if (get_option(config, name) == get_option(calibrated, name)) continue;
    throw Error(fmt::format("{}: its bases hold for --{} {}, not {}; drop the option, or calibrate again",
                            file, name, get_option(calibrated, name), get_option(config, name)));
  }
}

int typed_base(const Arguments& arguments, const Config& config) {
  if (!config.is_narrow() && arguments.text("base") != "0") {
    throw Error("--base needs --scale-bits below 8, as E8M0 has no base");
  }
  return static_cast<int>(arguments.integer("base", 0, io::greatest_base(config)));
}

io::EncodeOptions scale_options(const Arguments& arguments) {
  io::EncodeOptions options;
  options.fewest_scale_bits = arguments.text("scale-bits") == "auto";
  if (int{options.fewest_scale_bits} + int{arguments.has("base")} + int{arguments.has("bases")} > 1) {
    throw Error("give only one of --base, --bases and --scale-bits auto");
  }
  if (arguments.has("bases")) {
    options.bases = io::read_bases(*io::InputFile::open(arguments.text("bases")));
    options.config = options.bases->config;
  }
  for (const auto& [name, value] : arguments.config_text()) {
    if (name != "scale-bits" || !options.fewest_scale_bits) set_option(options.config, name, value);
  }
  validate(options.config);
  if (options.bases) check_calibrated_for(options.config, options.bases->config, arguments.text("bases"));
  if (arguments.has("base")) options.base = typed_base(arguments, options.config);
  return options;
}

// Tries each output now, rather than after a long read.
void add_outputs(const Arguments& arguments, io::EncodeOptions& options) {
  std::optional<support::OutputFolder> trial_folder;
  if (arguments.has("memh")) trial_folder.emplace(options.memh_folder.emplace(arguments.text("memh")));
  if (!arguments.has("output")) return;
  const std::filesystem::path& path = options.packed_file.emplace(arguments.text("output"));
  if (path.extension() == ".npy" || path.extension() == ".json") {
    throw Error(
        fmt::format("-o {}: the packed file is safetensors; end its name in .safetensors", path.string()));
  }
  const support::OutputFile trial_file(path);
}

int run(const Arguments& arguments) {
  io::EncodeOptions options = scale_options(arguments);
  const io::SelectionOptions choice = selection_options(arguments);
  add_outputs(arguments, options);

  const io::Input input = io::open_input(arguments.text("IN"));
  const io::Selection selection = io::select_tensors(input, choice);
  const io::Encoded encoded = io::encode_input(input, selection, options);

  if (arguments.has("json")) {
    if (!input.note.empty()) fmt::print(stderr, "{}\n", input.note);
    io::print_encode_json(stdout, selection, encoded);
    return exit_done;
  }
  fmt::print("{}", io::encode_report(selection, encoded));
  if (options.packed_file) fmt::print("Wrote {}.\n", options.packed_file->string());
  if (options.memh_folder) fmt::print("Wrote $readmemh images into {}.\n", options.memh_folder->string());
  if (!options.packed_file && !options.memh_folder)
    fmt::print("Nothing was written: -o, --memh or --json gives the result.\n");
  return exit_done;
}

void declare(Command& command) {
  command.name = "encode";
  command.summary = "Quantise tensors to MX, and pack them";
  command.example =
      "mxhw encode model.safetensors --format mxfp4 --scale-bits auto -o packed.safetensors\n"
      "mxhw encode weights.npy --scale-bits 4 --memh images\n"
      "mxhw encode rows.csv --format mxfp8 --json";
  command.run = run;
  command.positional("IN", "A .npy, .safetensors or text file, a model's folder, or - for standard input");
  command.option("output", "OUT", "The packed .safetensors file to write");
  command.option("memh", "DIR", "Write $readmemh images into this folder");
  command.option("base", "N", "The base of every tensor's narrow scales, in place of its own");
  command.option("bases", "FILE", "Bases calibrated by `mxhw analyze`; the file also sets the configuration");
  declare_selection_options(command);
  command.json();
  command.config_options({io::encoding_options.begin(), io::encoding_options.end()});
  for (Parameter& parameter : command.parameters) {
    if (parameter.name == "scale-bits") parameter.help += "; auto is the fewest that truncate no block";
  }
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::encode_command
