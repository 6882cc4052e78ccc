#include "synth/flow/tools.hpp"

#include <fmt/format.h>

#include <sstream>

#include "support/cache.hpp"
#include "support/output_file.hpp"
#include "support/process.hpp"
#include "support/tool_version.hpp"

namespace mxhw::synth {
namespace fs = std::filesystem;
namespace {

// Raise it when a reader changes what it remembers.
constexpr const char* cache_layout = "1";

std::string first_line(const std::vector<std::string>& arguments, std::chrono::seconds time_limit) {
  const std::string log = support::run_checked({.arguments = arguments, .time_limit = time_limit});
  return log.substr(0, log.find('\n'));
}

}  // namespace

Tools::Tools(Platform platform, std::chrono::seconds time_limit)
    : platform_(std::move(platform)),
      time_limit_(time_limit),
      yosys_version_(first_line({"yosys", "-V"}, time_limit)),
      sta_version_(fmt::format("OpenSTA {}", first_line({"sta", "-version"}, time_limit))) {
  support::require_version(support::least_yosys, yosys_version_);
  support::require_version(support::least_opensta, sta_version_);
}

std::string Tools::yosys(const Job& job, const Reader& read) const {
  return cached({"yosys", "-Q", "-s", "script"}, yosys_version_, job, read);
}

std::string Tools::sta(const Job& job, const Reader& read) const {
  return cached({"sta", "-no_init", "-no_splash", "-exit", "script"}, sta_version_, job, read);
}

std::string Tools::cached(const std::vector<std::string>& arguments, const std::string& version,
                          const Job& job, const Reader& read) const {
  std::vector<std::string_view> key = {cache_layout, version, library().hash, job.script};
  for (const auto& [name, text] : job.inputs) key.insert(key.end(), {name, text});
  return support::remembered("synth", key, [&] { return read(run(arguments, job)); });
}

Files Tools::run(const std::vector<std::string>& arguments, const Job& job) const {
  const support::ScratchFolder scratch;
  support::write_file(scratch.path() / "script", job.script);
  support::write_file(scratch.path() / fs::path(library_file).filename(), library().text);
  for (const auto& [name, text] : job.inputs) support::write_file(scratch.path() / name, text);

  const std::string log =
      support::run_checked({arguments, scratch.path(), time_limit_, {"TMPDIR=/proc/self/cwd"}});
  Files outputs = {{log_file, log}};
  for (const std::string& name : job.outputs) {
    if (!fs::exists(scratch.path() / name)) {
      throw support::ToolError(fmt::format("{} ended without writing {}", arguments[0], name), log);
    }
    outputs[name] = support::read_text(scratch.path() / name);
  }
  return outputs;
}

double number_after(const Files& outputs, const std::string& file, std::string_view label) {
  const std::string& text = outputs.at(file);
  const std::size_t at = label.empty() ? 0 : text.rfind(label);
  double number = 0;
  if (at == std::string::npos || !(std::istringstream(text.substr(at + label.size(), 40)) >> number)) {
    throw support::ToolError(fmt::format("a tool left no figure in {}", file), outputs.at(log_file));
  }
  return number;
}

}  // namespace mxhw::synth
