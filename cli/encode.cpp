#include "checkpoint/conversion/encode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <mxhw/error.hpp>

#include "checkpoint/conversion/compressed_tensors.hpp"
#include "checkpoint/conversion/encode_report.hpp"
#include "checkpoint/conversion/loaders.hpp"
#include "checkpoint/formats/file_version.hpp"
#include "cli/command.hpp"
#include "cli/selection_options.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/options.hpp"
#include "support/output_folder.hpp"

namespace mxhw::cli::encode_command {
namespace {

void check_calibrated_for(const Config& config, const Config& calibrated, const std::string& file) {
  if (calibrated.is_activations) {
    throw Error(
        fmt::format("{}: its bases are for rotated activations, and encode rotates its tensors as weights; "
                    "they are for eval",
                    file));
  }
  // These three move no scale code.
  for (const std::string_view name : io::encoding_options({"rounding", "overflow", "anchor"})) {
    if (get_option(config, name) == get_option(calibrated, name)) continue;
    throw Error(fmt::format("{}: its bases hold for --{} {}, not {}; drop the option, or calibrate again",
                            file, name, get_option(calibrated, name), get_option(config, name)));
  }
}

int typed_base(const Arguments& arguments, const Config& config) {
  switch (detail::scale_of(config).kind) {
    case detail::ScaleKind::e8m0:
      if (arguments.text("base") != "0")
        throw Error("--base needs --scale-bits below 8, as E8M0 has no base");
      break;
    case detail::ScaleKind::floating:
      throw Error(
          fmt::format("--base does not go with --format {}, which has no base; --global-scale sets its g",
                      config.format.name));
    case detail::ScaleKind::narrow:
    case detail::ScaleKind::mantissa:
      break;
  }
  return static_cast<int>(arguments.integer("base", 0, io::greatest_base(config)));
}

// Read as FP32 at once, so that it is rounded once.
float typed_global_scale(const Arguments& arguments, const Config& config) {
  if (!config.format.has_float_scale()) {
    throw Error(fmt::format("--global-scale does not go with --format {}: only nvfp4 and nvfp4_e5m3 have one",
                            config.format.name));
  }
  const std::string text = arguments.text("global-scale");
  float scale = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), scale);
  if (parsed.ptr == text.data() + text.size() && scale > 0 && std::isfinite(scale)) return scale;
  throw Error(fmt::format("--global-scale must be a positive number within FP32, not '{}'", text));
}

io::EncodeOptions scale_options(const Arguments& arguments, const Config& start) {
  io::EncodeOptions options;
  options.config = start;
  options.fewest_scale_bits = arguments.text("scale-bits") == "auto";
  if (int{options.fewest_scale_bits} + int{arguments.has("base")} + int{arguments.has("bases")} > 1) {
    throw Error("give only one of --base, --bases and --scale-bits auto");
  }
  if (arguments.has("bases")) {
    if (arguments.has("global-scale")) throw Error("give only one of --bases and --global-scale");
    options.bases = io::read_bases(*io::InputFile::open(arguments.text("bases")));
    options.config = options.bases->config;
  }
  detail::TypedOptions typed = arguments.config_text();
  if (options.fewest_scale_bits)
    std::erase_if(typed, [](const auto& option) { return option.first == "scale-bits"; });
  options.config = detail::configure(typed, options.config);
  if (options.fewest_scale_bits && options.config.format.has_float_scale())
    throw Error(
        fmt::format("--scale-bits auto does not go with --format {}, whose scale is always an {} byte",
                    options.config.format.name, detail::scale_of(options.config).name()));
  if (options.bases) check_calibrated_for(options.config, options.bases->config, arguments.text("bases"));
  if (arguments.has("base")) options.base = typed_base(arguments, options.config);
  if (arguments.has("global-scale")) options.global_scale = typed_global_scale(arguments, options.config);
  if (arguments.has("compressed-tensors")) {
    if (options.fewest_scale_bits)
      throw Error("--compressed-tensors does not go with --scale-bits auto: its scales are bytes");
    io::check_compressed_tensors_config(options.config);
    options.compressed_tensors_folder = arguments.text("compressed-tensors");
  }
  if (arguments.has("memh")) options.memh_folder = arguments.text("memh");
  if (arguments.has("output")) options.packed_file = arguments.text("output");
  return options;
}

// Tensors that are in blocks already keep their format, unless the user names one.
Config stored_format(const Arguments& arguments, const io::Selection& selection) {
  Config config;
  const auto stored = std::find_if(selection.taken.begin(), selection.taken.end(),
                                   [](const io::Tensor& tensor) { return tensor.encoding.has_value(); });
  if (arguments.has("format") || stored == selection.taken.end()) return config;
  if (stored->tuning) return detail::stored_operand(stored->encoding->config);
  config.rotate = stored->encoding->config.rotate;
  config.format = stored->encoding->config.format;
  config.block_size = stored->encoding->config.block_size;
  config.scale_mantissa = stored->encoding->config.scale_mantissa;
  return config;
}

void warn_of_idle_options(const Arguments& arguments, const Config& config) {
  for (const char* name : {"scale-nan", "anchor"}) {
    if (config.format.has_float_scale() && arguments.was_typed(name))
      fmt::print(stderr, "mxhw: warning: --{} has no effect with --format {}\n", name, config.format.name);
  }
}

// Tries each output now, rather than after a long read.
void try_outputs(const io::EncodeOptions& options) {
  std::optional<support::OutputFolder> images;
  if (options.memh_folder) images.emplace(*options.memh_folder);
  std::optional<support::OutputFolder> model;
  if (options.compressed_tensors_folder) {
    model.emplace(*options.compressed_tensors_folder);
    for (const char* name : io::compressed_tensors_files) model->check(io::compressed_tensors_set, name);
  }
  if (!options.packed_file) return;
  const std::filesystem::path& path = *options.packed_file;
  if (path.extension() == ".gguf" || path.extension() == ".npy" || path.extension() == ".json") {
    throw Error(
        fmt::format("-o {}: the packed file is safetensors; end its name in .safetensors", path.string()));
  }
  const support::OutputFile trial_file(path);
}

int run(const Arguments& arguments) {
  try_outputs(scale_options(arguments, {}));  // a bad option is reported before a long text is read
  const io::SelectionOptions choice = selection_options(arguments);

  const io::Input input = io::open_input(arguments.text("IN"));
  io::Selection selection = io::select_tensors(input, choice);
  const io::EncodeOptions options = scale_options(arguments, stored_format(arguments, selection));
  if (options.compressed_tensors_folder) io::fit_to_loaders(options.config.block_size, input, selection);
  const io::Encoded encoded = io::encode_input(input, selection, options);
  warn_of_idle_options(arguments, encoded.config);

  if (arguments.has("json")) {
    if (!selection.input_note.empty()) fmt::print(stderr, "{}\n", selection.input_note);
    io::print_encode_json(stdout, selection, encoded);
    return exit_done;
  }
  fmt::print("{}", io::encode_report(selection, encoded));
  if (options.packed_file) fmt::print("Wrote {}.\n", options.packed_file->string());
  if (options.memh_folder) fmt::print("Wrote $readmemh images into {}.\n", options.memh_folder->string());
  if (options.compressed_tensors_folder)
    fmt::print("Wrote the model, with its config.json and any tokenizer, into {}.\n",
               options.compressed_tensors_folder->string());
  if (!options.packed_file && !options.memh_folder && !options.compressed_tensors_folder)
    fmt::print("Nothing was written: -o, --memh or --json gives the result.\n");
  return exit_done;
}

void declare(Command& command) {
  command.name = "encode";
  command.summary = "Quantise tensors to MX or NVFP4, and pack them";
  command.example =
      "mxhw encode model.safetensors --format mxfp4 --scale-bits auto -o packed.safetensors\n"
      "mxhw encode model/ --format nvfp4 --compressed-tensors model-nvfp4/\n"
      "mxhw encode weights.npy --scale-bits 4 --memh images\n"
      "mxhw encode rows.csv --format mxfp8 --json";
  command.run = run;
  command.positional(
      "IN", "A .npy, .safetensors, .gguf or text file, a model's or a tuned folder, or - for standard input");
  command.option("output", "OUT", "The packed .safetensors file to write");
  command.option("memh", "DIR", "Write $readmemh images into this folder").writes();
  command
      .option("compressed-tensors", "DIR",
              "Write an MXFP4 or NVFP4 model that transformers loads into this folder")
      .writes();
  command.option("base", "N", "The base of every tensor's narrow scales, in place of its own");
  command.option("global-scale", "G", "NVFP4's global scale for every tensor, in place of its own");
  command.option("bases", "FILE", "Bases calibrated by `mxhw analyze`; the file also sets the configuration");
  declare_selection_options(command);
  command.json();
  command.config_options(io::encoding_options());
  command.put_first({"output", "compressed-tensors", "memh"});
  for (Parameter& parameter : command.parameters) {
    if (parameter.name == "scale-bits") parameter.help += "; auto is the fewest that truncate no block";
  }
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::encode_command
