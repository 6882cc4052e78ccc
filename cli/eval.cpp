// Torch runs the network, so this command hands its arguments to the Python package, which calls the model.
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <mxhw/error.hpp>
#include <string>
#include <system_error>
#include <vector>

#include "cli/command.hpp"

namespace mxhw::cli::eval_command {
namespace {

namespace fs = std::filesystem;

// In a build's folder, or in an installation.
fs::path find_script(const fs::path& program_folder) {
  for (const char* place : {"python/run_eval.py", "../lib/mxhw/python/run_eval.py"}) {
    if (fs::exists(program_folder / place)) return (program_folder / place).lexically_normal();
  }
  throw Error(
      fmt::format("eval needs its Python package, which is neither in {0}/python nor in {0}/../lib/mxhw; "
                  "run `make build`, or install mxhw with `cmake --install`",
                  program_folder.string()));
}

std::string find_python(const fs::path& program_folder) {
  const char* chosen = std::getenv("MXHW_PYTHON");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  const fs::path set_up = program_folder / "eval-env/bin/python";
  return fs::exists(set_up) ? set_up.string() : "python3";
}

void declare(Command& command);

// Only what was typed goes on, so the defaults are the package's.
void add_typed(const Arguments& arguments, std::vector<std::string>& words) {
  Command command;
  declare(command);
  for (const Parameter& parameter : command.parameters) {
    if (!arguments.has(parameter.name)) continue;
    if (parameter.kind == Parameter::Kind::flag) words.push_back("--" + parameter.name);
    if (parameter.kind != Parameter::Kind::option) continue;
    for (const std::string& value : arguments.all(parameter.name)) {
      words.push_back(fmt::format("--{}={}", parameter.name, value));
    }
  }
  words.insert(words.end(), {"--", arguments.text("MODEL")});
}

int run(const Arguments& arguments) {
  const fs::path program_folder = fs::read_symlink("/proc/self/exe").parent_path();
  std::vector<std::string> words{find_python(program_folder), find_script(program_folder).string()};
  add_typed(arguments, words);

  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  ::execvp(pointers.front(), pointers.data());
  const std::string cause = std::generic_category().message(errno);
  throw Error(
      fmt::format("eval cannot run {}: {}; run `make eval-setup` in the checkout, or set MXHW_PYTHON to a "
                  "Python that has torch and transformers",
                  words.front(), cause));
}

void declare(Command& command) {
  command.name = "eval";
  command.summary = "Measure a language model's quality under each arithmetic, bit for bit";
  command.example =
      "mxhw eval openai-community/gpt2 --text test.txt --config \"--format mxfp4\" --config \"--format "
      "nvfp4\"\n"
      "mxhw eval gpt2/ --text test.txt --config \"--scale-mantissa 4\" --bases bases.json --by-layer";
  command.run = run;
  command.positional("MODEL", "A causal language model: a Hugging Face name, or a folder");
  command.option("text", "FILE", "The UTF-8 text to predict").required();
  command.option("tokens", "N", "How many of its tokens; by default 2048");
  command.option("context", "N", "Tokens in a window; by default 512, or fewer if need be");
  command.option("config", "OPTIONS", "An arithmetic, as gen's options in quotes; may be repeated");
  command.flag("weights-only", "Leave activations as floats");
  command.flag("attention", "Quantise attention's two products too");
  command.option("bases", "FILE", "Give activations these calibrated bases; may be repeated");
  command.option("layer", "PATTERN=OPTIONS",
                 "Give the layers that match their own arithmetic; may be repeated");
  command.option("include", "PATTERN", "Quantise only the layers that match; may be repeated");
  command.option("exclude", "PATTERN", "Leave the layers that match in FP32; may be repeated");
  command.flag("by-layer", "Also find each layer's share of the loss");
  command.option("jobs", "N", "Threads; by default, one a core");
  command.json();
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::eval_command
