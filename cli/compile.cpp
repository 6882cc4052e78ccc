#include <fmt/format.h>

#include "cli/flow_options.hpp"
#include "cli/report_options.hpp"
#include "cli/system_options.hpp"
#include "compile/folder.hpp"
#include "support/file_guard.hpp"
#include "support/output_file.hpp"

namespace mxhw::cli::compile_command {
namespace {

namespace fs = std::filesystem;

// All that can be refused before torch is loaded.
void check_options(const Arguments& arguments, bool is_tuned) {
  const std::string model = arguments.text("MODEL");
  if (model.empty()) throw Error("MODEL needs a name");
  if (fs::exists(fs::path(model) / "compiled.json"))
    throw Error(fmt::format("{} is compiled already; give its float model, or a tuned folder", model));
  // Python reads these, out of the guard's sight.
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(model, no_folder)) {
    if (entry.path().extension() != ".html") support::note_input(entry.path());
  }
  if (is_tuned) arguments.refuse("with a tuned folder, which is calibrated already", {"text", "tokens"});
  if (!arguments.has("liberty")) arguments.refuse("without --liberty", {"add-liberty", "sram"});
  if (!arguments.has("output")) return;
  if (!is_tuned && !arguments.has("text"))
    throw Error("with -o, a float model is tuned on the way, so it needs --text, a file to calibrate on");
  if (fs::is_regular_file(model))
    throw Error(fmt::format("-o needs the model's weights, so give its folder, not {}", model));
  if (arguments.config().scale_adapter == ScaleAdapter::narrow)
    throw Error("--scale-adapter narrow cannot be tuned for; drop it to encode for the narrow scale");
  compile::check_folder(arguments.text("output"));
}

// A default gives way to the model's limit.
compile::Usage usage_for(const Arguments& arguments, compile::Usage usage, const compile::Trace& trace) {
  if (trace.limit == 0) return usage;
  if (!arguments.has("context")) usage.context = std::min(usage.context, trace.limit - 1);
  if (!arguments.has("prompt-tokens")) usage.prompt_tokens = std::min(usage.prompt_tokens, trace.limit);
  return usage;
}

int run(const Arguments& typed) {
  Arguments arguments = typed;
  const std::string model = arguments.text("MODEL");
  std::optional<compile::TunedModel> tuned;
  if (io::is_tuned_folder(model)) arguments.assume(tuned.emplace(model).options());
  check_options(arguments, tuned.has_value());
  const compile::Formats formats(arguments.config(), arguments.all("layer"));
  validate(Unit::engine, formats.engine());
  const compile::System system = read_system(arguments);
  const compile::TuningText text{arguments.text("text"),
                                 static_cast<int>(arguments.integer("tokens", 2, 1 << 30))};
  const int threads = read_jobs(arguments);
  compile::Usage usage = read_usage(arguments);
  usage.context = arguments.integer("context", 0, most_model_tokens - 1);
  std::optional<support::OutputFile> page;
  if (arguments.has("html")) page.emplace(arguments.text("html"));
  std::optional<synth::Flow> flow;
  if (arguments.has("liberty")) flow.emplace(read_flow(arguments));

  const compile::Trace trace(compile::trace_text(model, formats.patterns(), arguments.all("exclude")));
  usage = usage_for(arguments, usage, trace);
  // What does not fit is named before any tuning.
  std::optional<compile::Compilation> compilation;
  compilation.emplace(formats, trace, usage, tuned ? &*tuned : nullptr);
  std::optional<compile::HostParts> host;
  if (arguments.has("output")) {
    if (!tuned) tuned.emplace(compile::tune_for(formats, trace, arguments.all("exclude"), text, threads));
    tuned->attention = host.emplace(tuned->folder, trace).attention;
    compilation.emplace(formats, trace, usage, &*tuned, host->regions());
  }

  compile::Report report(*compilation, model, system, threads);
  if (flow) {
    synth::Study study;
    study.rates = true;
    report.measured = {synth::evaluate_alone(*flow, {{Unit::engine, formats.engine()}}, study),
                       synth::Provenance::of(*flow)};
  }
  if (host && tuned) compile::write_folder(arguments.text("output"), report, *tuned, *host);
  if (page) {
    page->write(report.page());
    page->commit();
  }
  fmt::print("{}", arguments.has("json") ? report.json() : report.terminal());
  if (host && !arguments.has("json"))
    fmt::print("Try it with: mxhw run {} --prompt TEXT\n", support::shell_quote(arguments.text("output")));
  return exit_done;
}

void declare(Command& command) {
  command.name = "compile";
  command.summary = "Plan a language model as an engine's jobs: its speed and energy, and its memory image";
  command.example =
      "mxhw compile config.json --preset engine-int4\n"
      "mxhw compile openai-community/gpt2 --preset engine-int4 --text other.txt -o compiled\n"
      "mxhw compile tuned --rows 8 --cols 4 --bus-bits 256 --liberty cells.lib --html report.html";
  command.run = run;
  command.positional(
      "MODEL",
      "A causal language model: a Hugging Face name, its folder, its config.json, or a tuned folder");
  command.option("output", "DIR", "Also write the image, the lists of jobs and the engine's package");
  command.option("text", "FILE", "With -o, the UTF-8 text to tune a float model on");
  command.option("tokens", "N", "How many of that text's tokens", "8192");
  command.option("context", "N", "The tokens before a new one, which the caches have room for", "512");
  add_system_options(command);
  command.option("layer", "PATTERN=OPTIONS",
                 "Give the products that match another of the engine's formats; may be repeated");
  command.option("exclude", "PATTERN", "Keep the products that match on the host; may be repeated");
  command.option("html", "FILE", "Write the report as a page, with plots").writes();
  add_flow_options(command);
  command.option("jobs", "N", "Threads; by default, one a core");
  command.json();
  command.config_options();
  command.put_first({"text", "context", "prompt-tokens", "liberty", "html"});
  for (const char* option : {"text", "tokens"}) command.only_with(option, "output");
  for (const char* option : {"memory-pj-per-bit", "host-gops"}) command.only_with(option, "liberty");
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::compile_command
